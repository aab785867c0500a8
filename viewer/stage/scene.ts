import { Picture, type Series, type Sight } from '../../src/figure/screen.js';
import type { Window } from '../../src/figure/track.js';
import type { Trace } from '../../src/index.js';
import { memo } from '../dom.js';
import type { Evaluation } from '../live/evaluation.js';
import { shownRuns } from '../live/runs.js';
import type { Spot, State } from '../state/state.js';
import type { Run } from '../work/workspace.js';

/** What is on show, each part computed again only when what it rests on has changed. */
export class Scene {
  constructor(
    private readonly evaluation: Evaluation,
    private readonly current: () => State,
  ) {}

  private readonly candidates = memo(
    () => [this.evaluation.runs, this.evaluation.results, this.current().shown, this.spot()?.runs],
    (runs, results, shown, pointedAt = []) => {
      // Runs that a finding compares come first, so that they share a line of columns.
      const onShow = shownRuns(runs, { shown }).filter(({ id }) => results.get(id)?.trace);
      const isPointedAt = ({ id }: Run): boolean => new Set(pointedAt).size > 1 && pointedAt.includes(id);
      return [...onShow.filter(isPointedAt), ...onShow.filter((run) => !isPointedAt(run))];
    },
  );

  readonly runs: () => readonly Run[] = memo(this.candidates, (...runs) => runs);

  readonly traces: () => readonly Trace[] = memo(
    () =>
      this.runs().flatMap(({ id, name }) => [
        this.evaluation.results.get(id)?.trace,
        this.evaluation.titleOf(id, name),
      ]),
    (...parts) => this.runs().map((_, i) => (parts[2 * i] as Trace).with({ name: parts[2 * i + 1] as string })),
  );

  /** Without the evidence. */
  readonly plainPicture = memo(
    () => {
      const { filter, changing, all, group, compare } = this.current();
      return [this.traces(), filter, changing, all, group, compare];
    },
    (traces, filter, changing, all, group, compare) => {
      // A lone run has no title, unless there is a mark of change to show.
      const labels = traces.length === 1 && traces[0].name?.endsWith('*') ? [traces[0].name] : undefined;
      return Picture.of(traces, { filter, changing, all, group, compare, labels });
    },
  );

  readonly picture: () => Picture = memo(
    () => [this.plainPicture(), this.spot(), this.current().finding?.isWhole],
    (picture, spot, isWhole) => {
      const runs = spot?.runs.map((id) => this.positionOf(id)).filter((position) => position >= 0) ?? [];
      return spot ? picture.withEvidence({ ...spot, runs, isWhole }) : picture;
    },
  );

  span(): Window {
    return this.plainPicture().span;
  }

  /** The atoms and numbers that the timelines and curves show. */
  series(): readonly Series[] {
    return this.picture().series;
  }

  /** The part of the span that is in view. */
  window(): Window {
    const [span, wanted] = [this.span(), this.current().window];
    return wanted && wanted.from < span.to && wanted.to > span.from ? wanted : span;
  }

  sight(): Sight {
    const [{ time, chosen }, { from, to }] = [this.current(), this.span()];
    return {
      window: this.window(),
      cursor: time === undefined ? undefined : Math.max(from, Math.min(to, time)),
      chosen: chosen && { key: chosen.key, run: this.positionOf(chosen.run) },
    };
  }

  positionOf(run: string): number {
    return this.runs().findIndex(({ id }) => id === run);
  }

  private spot(): Spot | undefined {
    const { finding } = this.current();
    return finding?.spots[finding.index];
  }
}
