import { groups, sort } from 'd3';
import type { GraphHint, Hints, PanelHint, PlaneHint, TimePanelHint } from '../core/hints.js';
import { isGround, isPatternVariable, type Pattern } from '../core/pattern.js';
import { argsOf, nameOf, signature, type Atom } from '../core/term.js';
import type { Trace } from '../trace/trace.js';
import type { Range } from './axis-options.js';
import { absentSeries, allSeries, firstHolds, gatherSeries, neverChanges, type Series } from './series.js';
import { matchTracks, splitByAtom } from './split.js';
import { labelOf, selects, withoutValue } from './track.js';

export interface TimePanel {
  readonly kind: 'timeline' | 'curves';
  readonly title?: string;
  readonly axisLabel?: string;
  /** The ends of the axis of values, if they are not left to the values. */
  readonly axisRange?: Range;
  /** For bands that overlap, which need more height to be told apart. */
  readonly isTall?: boolean;
  readonly series: readonly Series[];
}

export type Panel = TimePanel | PlaneHint | GraphHint;

export interface Selection {
  /** Draw only the atoms that match, whether or not the hints show them. */
  readonly only?: readonly Pattern[];
  /** Leave out the atoms that match. */
  readonly hide?: readonly Pattern[];
  /** Leave out the atoms that never change. */
  readonly changing?: boolean;
  /** Also draw the atoms that the hints hide or do not mention. */
  readonly all?: boolean;
  /** Follow the model's hints, or set them aside and give each state, or each first argument, a panel of rows. */
  readonly group?: 'hints' | 'state' | 'argument';
  /** Draw only the atoms that pass this test, whether or not the hints show them. */
  readonly wanted?: (series: Series) => boolean;
}

export function isTimePanel(panel: Panel): panel is TimePanel {
  return panel.kind === 'timeline' || panel.kind === 'curves';
}

export function hintsOf(traces: readonly Trace[]): Hints {
  const all = traces.map((trace) => trace.data.hints ?? {});
  return all.find((hints) => hints.panels?.length) ?? all.find((hints) => Object.keys(hints).length > 0) ?? {};
}

const MOST_BESIDE_GRAPH = 100;

/** The panels that show some runs: those that the hints ask for, and plain ones for what is wanted besides. */
export function choosePanels(traces: readonly Trace[], selection: Selection = {}): Panel[] {
  const hints = hintsOf(traces);
  const chooser = new Chooser(traces, hints, selection);
  const { group = 'hints', only, all, wanted } = selection;
  if (group !== 'hints') return groupedPanels(chooser.remaining(), group);
  const hinted = chooser.hinted();
  const wantsRest = only?.length || all || wanted || !hints.panels?.some((panel) => 'patterns' in panel);
  const panels = wantsRest ? [...hinted, ...plainPanels(chooser.remaining())] : hinted;
  return panels.filter((panel) => !isTimePanel(panel) || panel.series.length > 0);
}

function selectedBy(patterns: readonly Pattern[] | undefined, series: Series): boolean {
  return patterns?.some((pattern) => selects(pattern, series.atom)) ?? false;
}

function mentions(patterns: readonly Pattern[], name: string): boolean {
  return patterns.some((each) =>
    typeof each === 'object' ? isPatternVariable(each) || each.name === name : each === name,
  );
}

class Chooser {
  private readonly shown = new Set<string>();

  constructor(
    private readonly traces: readonly Trace[],
    private readonly hints: Hints,
    private readonly selection: Selection,
  ) {}

  hinted(): Panel[] {
    const hints = this.hints.panels ?? [];
    // Curves go first, so that a timeline of every atom leaves out the numbers that are drawn as curves.
    const curves = hints.map((hint) => (hint.kind === 'curves' ? this.curves(hint) : undefined));
    const asCurves = new Set(this.shown);
    return hints.flatMap((hint, i): Panel[] => {
      if (hint.kind === 'graph') this.leaveToGraph([hint.nodes, hint.edges]);
      if (hint.kind === 'plane' || hint.kind === 'graph') return this.wantsSpace(hint) ? [hint] : [];
      return [curves[i] ?? this.timeline(hint, asCurves)];
    });
  }

  /** What is wanted and in no panel yet. */
  remaining(): Series[] {
    const { only } = this.selection;
    const series = only?.length ? only.flatMap((pattern) => this.matching(pattern)) : allSeries(this.traces);
    return this.take(this.ordered(series).filter((each) => !this.shown.has(each.key)));
  }

  private curves(hint: TimePanelHint): TimePanel {
    const series = hint.patterns.flatMap((pattern) => this.bound(pattern)).filter((each) => each.numeric);
    return { ...hint, series: this.take(series) };
  }

  private timeline(hint: TimePanelHint, asCurves: ReadonlySet<string>): TimePanel {
    const series = hint.patterns.flatMap((pattern) => {
      const found = this.ordered(this.matching(pattern));
      // That an atom which is asked for by name never holds is worth seeing.
      return found.length === 0 && isGround(pattern) && typeof pattern !== 'number'
        ? [absentSeries(this.traces, pattern as Atom)]
        : found;
    });
    return { ...hint, series: this.take(series.filter((each) => !asCurves.has(each.key))) };
  }

  /** A row for each tie of a large network would bury its graph. */
  private leaveToGraph(patterns: readonly Pattern[]): void {
    const { only, all, wanted } = this.selection;
    const series = only?.length || all || wanted ? [] : patterns.flatMap((pattern) => this.bound(pattern));
    if (series.length > MOST_BESIDE_GRAPH) for (const { key } of series) this.shown.add(key);
  }

  private wantsSpace(hint: Exclude<PanelHint, TimePanelHint>): boolean {
    const patterns = hint.kind === 'graph' ? [hint.nodes, hint.edges] : hint.layers.flatMap((layer) => layer.patterns);
    const { only, wanted } = this.selection;
    const series = patterns.flatMap((pattern) => this.bound(pattern));
    if (wanted) return series.some((each) => this.isWanted(each));
    // With `only`, a plane or graph stays if all that places it was asked for.
    return series.length > 0 && (!only?.length || series.every((each) => selectedBy(only, each)));
  }

  private bound(pattern: Pattern): Series[] {
    return gatherSeries(this.traces, (trace) => matchTracks(trace, pattern).map(({ track }) => track));
  }

  private matching(pattern: Pattern): Series[] {
    const named = ({ name }: { name: string }): boolean => mentions([pattern], name);
    const series = allSeries(this.traces, named).filter((each) => selects(pattern, each.atom));
    if (series.length > 0) return series;
    // A pattern that names one value of a number, such as `level(3)`, asks for that atom's row.
    return gatherSeries(this.traces, (trace) =>
      trace.data.tables
        .filter(named)
        .flatMap((table) => splitByAtom(trace, table).tracks.filter((track) => selects(pattern, track.atom))),
    );
  }

  private ordered(series: Series[]): Series[] {
    return this.hints.order === 'time' ? sort(series, firstHolds) : series;
  }

  private take(series: readonly Series[]): Series[] {
    const distinct = new Map(series.filter((each) => this.isWanted(each)).map((each) => [each.key, each]));
    for (const key of distinct.keys()) this.shown.add(key);
    return [...distinct.values()];
  }

  private isWanted(series: Series): boolean {
    const { only, hide, changing, all, wanted } = this.selection;
    if (selectedBy(hide, series) || (changing && neverChanges(series))) return false;
    if (wanted) return wanted(series);
    if (only?.length) return selectedBy(only, series);
    return all === true || !selectedBy(this.hints.hidden, series);
  }
}

function stateOf({ atom }: Series): string {
  return signature(nameOf(atom), argsOf(atom).length);
}

/** One timeline of atoms and constants, and curves for each numeric state. */
function plainPanels(series: readonly Series[]): TimePanel[] {
  const curves = groups(
    series.filter((each) => each.numeric),
    stateOf,
  ).map(([, members]) => members);
  const isFixed = (members: Series[]): boolean => members.every(neverChanges);
  const rows = [...series.filter((each) => !each.numeric), ...curves.filter(isFixed).flat()];
  return [
    { kind: 'timeline', series: rows },
    ...curves
      .filter((members) => !isFixed(members))
      .map((members): TimePanel => {
        const title = members.length === 1 ? members[0].label : labelOf(nameOf(members[0].atom));
        return { kind: 'curves', title, series: members };
      }),
  ];
}

function groupedPanels(series: readonly Series[], by: 'state' | 'argument'): TimePanel[] {
  const titleOf = ({ atom }: Series): string => {
    const first = by === 'state' ? nameOf(atom) : argsOf(withoutValue(atom))[0];
    return first === undefined ? 'Without arguments' : labelOf(first);
  };
  return groups(series, titleOf).map(([title, members]) => ({ kind: 'timeline', title, series: members }));
}
