import {
  allSeries,
  arrange,
  choosePanels,
  isTimePanel,
  parsePattern,
  spanOf,
  type DrawOptions,
  type Panel,
  type Pattern,
  type Selection,
  type Series,
  type Trace,
  type Window,
} from '../../src/internal.js';
import { memo } from '../dom.js';
import type { Evaluation } from '../live/evaluation.js';
import { shownRuns } from '../live/runs.js';
import type { State } from '../state/state.js';
import type { Run } from '../work/workspace.js';

/** The evidence for a verdict stays small enough to leave the other panels in sight. */
const MOST_EVIDENCE_ROWS = 10;

/** Text with a bracket is one or more patterns, once it reads as such. Other text is looked for in the atoms' names. */
function selectionOf(filter: string): Pick<Selection, 'only' | 'containing'> {
  const text = filter.trim();
  try {
    if (text.includes('(')) return { only: text.split(';').map((part) => parsePattern(part)) };
  } catch {
    // It is still being typed.
  }
  return { containing: text.replaceAll(', ', ',') || undefined };
}

function evidencePanel(traces: readonly Trace[], only: readonly Pattern[] = []): Panel[] {
  if (only.length === 0) return [];
  const series = seriesIn(choosePanels(traces, { only, group: 'state' })).slice(0, MOST_EVIDENCE_ROWS);
  return series.length > 0 ? [{ kind: 'timeline', title: 'Evidence', series }] : [];
}

function seriesIn(panels: readonly Panel[]): Series[] {
  const series = panels.filter(isTimePanel).flatMap((panel) => panel.series);
  return [...new Map(series.map((each) => [each.key, each])).values()];
}

/** What is on show, each part computed again only when what it rests on has changed. */
export class Scene {
  constructor(
    private readonly evaluation: Evaluation,
    private readonly current: () => State,
  ) {}

  private readonly candidates = memo(
    () => [this.evaluation.runs, this.evaluation.results, this.current().shown],
    (runs, results, shown) => shownRuns(runs, { shown }).filter(({ id }) => results.get(id)?.trace),
  );

  readonly runs: () => readonly Run[] = memo(this.candidates, (...runs) => runs);

  readonly traces: () => readonly Trace[] = memo(
    () => this.runs().map(({ id }) => this.evaluation.results.get(id)),
    (...results) =>
      this.runs().map(({ name }, i) =>
        (results[i]?.trace as Trace).with({ name: results[i]?.changed ? `${name}*` : name }),
      ),
  );

  readonly span: () => Window = memo(() => [this.traces()], spanOf);

  readonly options: () => DrawOptions & Selection = memo(
    () => {
      const { filter, changing, all, group, compare } = this.current();
      return [filter, changing, all, group, compare];
    },
    (filter, changing, all, group, compare) => ({ ...selectionOf(filter), changing, all, group, compare }),
  );

  private readonly chosenPanels = memo(() => [this.traces(), this.options()], choosePanels);

  private readonly panels = memo(
    () => {
      const { finding } = this.current();
      return [this.traces(), this.chosenPanels(), finding?.spots[finding.index]?.patterns];
    },
    (traces, panels, evidence) => [...evidencePanel(traces, evidence), ...panels],
  );

  readonly arranged = memo(() => [this.panels(), this.traces(), this.options()], arrange);

  /** The atoms and numbers that the timelines and curves show. */
  readonly series: () => readonly Series[] = memo(() => [this.chosenPanels()], seriesIn);

  readonly everySeries: () => readonly Series[] = memo(() => [this.traces()], allSeries);

  /** The part of the span that is in view. */
  window(): Window {
    const [span, wanted] = [this.span(), this.current().window];
    return wanted && wanted.from < span.to && wanted.to > span.from ? wanted : span;
  }
}
