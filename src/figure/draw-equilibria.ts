import { extent, least, line } from 'd3';
import type { EquilibriaResult, Equilibrium } from '../analysis/equilibria/result.js';
import { fail } from '../core/diagnostic.js';
import type { Range } from './axis-options.js';
import { frame } from './frame.js';
import { heading, lineSwatch, SWATCH_WIDTH } from './heading.js';
import { CHART_WIDTH, drawSheet, PAGE_WIDTH, sideBySide, themeOf, titled, type SheetOptions } from './sheet.js';
import { element, path, type Attributes } from './svg.js';
import type { Theme } from './theme.js';

export interface EquilibriaFigureOptions extends SheetOptions {
  /** The states to draw. Unless given, those whose equilibria differ most. */
  readonly states?: readonly string[];
  readonly xLabel?: string;
  readonly yLabel?: string;
  readonly xRange?: Range;
  readonly yRange?: Range;
}

const MOST_PANELS = 9;
/** Two neighbouring points that lie further apart than this share of all values are on different branches. */
const LONGEST_JOIN = 0.3;

function strokeOf(stable: boolean, theme: Theme): Attributes & { stroke: string } {
  return stable
    ? { stroke: theme.series[0], 'stroke-width': 1.6 }
    : { stroke: theme.series[1], 'stroke-width': 1.2, 'stroke-dasharray': '4 3' };
}

/** Filled if stable, and square in a continuum. */
function point(
  x: number,
  y: number,
  { stable, continuum }: Pick<Equilibrium, 'stable' | 'continuum'>,
  theme: Theme,
): string {
  const { stroke } = strokeOf(stable, theme);
  const paint = { stroke, 'stroke-width': 0.9, fill: stable ? stroke : theme.paper };
  return continuum
    ? element('rect', { x: x - 2, y: y - 2, width: 4, height: 4, ...paint })
    : element('circle', { cx: x, cy: y, r: 1.7, ...paint });
}

/** Each state's equilibria against the parameter that was varied, as an SVG document. */
export function drawEquilibria(result: EquilibriaResult, options: EquilibriaFigureOptions = {}): string {
  const { vary, equilibria } = result;
  if (!vary)
    fail('nothing-varied', 'Equilibria are drawn against a parameter.', { suggestion: 'Name one with --vary.' });
  const theme = themeOf(options);
  const rangeOf = (state: string): Range => {
    const [low = 0, high = 1] = extent(equilibria, ({ values }) => Number(values[state]?.toPrecision(9)));
    return [low, high];
  };
  const widths = new Map(Object.keys(result.run).map((state) => [state, rangeOf(state)[1] - rangeOf(state)[0]]));
  const states = options.states ?? mostTelling(widths);
  const placeOf = ({ settings }: Equilibrium): number => settings![vary.name] as number;
  const branches = branchesOf(
    equilibria,
    placeOf,
    [...vary.values].sort((a, b) => a - b),
    widths,
  );
  const legend = [
    ...[true, false].map((stable) => ({
      label: stable ? 'stable' : equilibria.some(({ marginal }) => marginal) ? 'unstable or marginal' : 'unstable',
      swatch: lineSwatch(strokeOf(stable, theme)) + point(SWATCH_WIDTH / 2, 0, { stable }, theme),
    })),
    ...equilibria
      .filter(({ continuum }) => continuum)
      .slice(0, 1)
      .map((each) => ({ label: 'one point of a continuum', swatch: point(SWATCH_WIDTH / 2, 0, each, theme) })),
  ];
  const xRange = options.xRange ?? (extent(vary.values) as [number, number]);
  return drawSheet(options, states.length > 1 ? PAGE_WIDTH : CHART_WIDTH, (width, stretch) => {
    const panels = sideBySide(states, width, 210, (state, room) => {
      const labels = { xLabel: options.xLabel ?? vary.name, yLabel: options.yLabel ?? state };
      const size = { width: room, height: Math.min(240, 0.6 * room) * stretch, left: 44 };
      return frame({ ...size, ...labels, theme, xRange, values: rangeOf(state), yRange: options.yRange }, (x, y) => {
        const isShown = (each: Equilibrium): boolean =>
          state in each.values && placeOf(each) >= xRange[0] && placeOf(each) <= xRange[1];
        const draw = line<Equilibrium>(
          (each) => x(placeOf(each)),
          ({ values }) => y(values[state]),
        )
          .defined(isShown)
          .digits(2);
        const isSparse = room / vary.values.length > 9;
        const marked = branches.flatMap((branch) => (isSparse || branch.length === 1 ? branch : [])).filter(isShown);
        return (
          branches.map((branch) => path(draw(branch) ?? '', strokeOf(branch[0].stable, theme))).join('') +
          marked.map((each) => point(x(placeOf(each)), y(each.values[state]), each, theme)).join('')
        );
      });
    });
    return titled(heading('Equilibria', legend, width, 44), panels);
  });
}

function mostTelling(widths: ReadonlyMap<string, number>): string[] {
  const all = [...widths.keys()];
  const moving = all.filter((state) => widths.get(state)! > 1e-9);
  const widest = (moving.length > 0 ? moving : all)
    .toSorted((a, b) => widths.get(b)! - widths.get(a)!)
    .slice(0, MOST_PANELS);
  return all.filter((state) => widest.includes(state));
}

/** Joins the equilibria of neighbouring values that are each other's nearest, and alike in stability. */
function branchesOf(
  equilibria: readonly Equilibrium[],
  placeOf: (equilibrium: Equilibrium) => number,
  places: readonly number[],
  widths: ReadonlyMap<string, number>,
): Equilibrium[][] {
  const gap = (a: Equilibrium, b: Equilibrium): number =>
    Math.max(
      ...[...widths].map(
        ([state, width]) => (width > 1e-9 && Math.abs(a.values[state] - b.values[state]) / width) || 0,
      ),
    );
  const nearest = (to: Equilibrium, among: readonly Equilibrium[]): Equilibrium | undefined =>
    least(
      among.filter(({ stable, continuum }) => stable === to.stable && !continuum),
      (each) => gap(to, each),
    );
  const branches = new Map<Equilibrium, Equilibrium[]>();
  let before: Equilibrium[] = [];
  for (const place of places) {
    const here = equilibria.filter((each) => placeOf(each) === place);
    for (const each of here) {
      const last = nearest(each, before);
      const longest = Math.max(LONGEST_JOIN, 2 / places.length);
      const isJoined = last && nearest(last, here) === each && gap(last, each) < longest;
      const branch = isJoined ? branches.get(last)! : [];
      branch.push(each);
      branches.set(each, branch);
    }
    before = here;
  }
  return [...new Set(branches.values())];
}
