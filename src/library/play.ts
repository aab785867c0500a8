import { fail } from '../core/diagnostic.js';
import type { Atom } from '../core/term.js';
import type { Time } from '../core/time.js';
import type { Interval, Trace } from '../trace/trace.js';
import type { LoadedFile } from './load.js';
import { SimulationError, type RunOptions } from './simulate.js';
import { start, tracesOf, type Run } from './step.js';

/** What a player has made so, from a time on. Without `to` it still lasts. */
export interface Move {
  readonly atom: Atom;
  readonly from: Time;
  readonly to?: Time;
  readonly truth: boolean;
}

function within(moves: readonly Move[], from: Time, until: Time): Interval[] {
  return moves
    .map(({ atom, truth, ...move }): Interval => {
      const [start, end] = [Math.max(from, move.from), Math.min(until, move.to ?? until)];
      return { atom, start, end, truth: truth ? 'true' : 'false' };
    })
    .filter(({ start, end }) => start < end);
}

/** A run whose inputs are a player's moves. It goes on from where it was, and starts again if its past has changed. */
export class Playthrough {
  private run?: Run;
  private past = '';

  constructor(
    private readonly file: LoadedFile,
    private readonly options: RunOptions,
  ) {}

  /** The trace up to a time. It holds the moves as its inputs, so it can be made again and can say why. */
  traceUntil(moves: readonly Move[], time: Time): Trace {
    const pastOf = (now: Time): string => JSON.stringify(within(moves, -Infinity, now));
    const goesOn = this.run && this.run.now <= time && !this.run.done && pastOf(this.run.now) === this.past;
    const run = goesOn && this.run ? this.run : start(this.file, this.options);
    // A run that has gone wrong is not taken up again.
    this.run = undefined;
    const until = Math.min(run.end, Math.max(time, run.now));
    const withMoves = (trace: Trace): Trace => {
      const replay = trace.data.replay ?? fail('internal', 'The run has no record of its model.');
      const inputs = tracesOf(within(moves, trace.start, trace.end), trace).map((input) =>
        input.with({ name: 'that was played' }),
      );
      return trace.with({ replay: { ...replay, inputs, ...(until < run.end && { until }) } });
    };
    try {
      for (const { atom, start, end, truth } of within(moves, run.now, until))
        run.feed(atom, { from: start, to: end, truth: truth === 'true' });
      run.advance(until);
    } catch (thrown) {
      throw thrown instanceof SimulationError
        ? new SimulationError(thrown.diagnostics, withMoves(thrown.traceSoFar))
        : thrown;
    }
    [this.run, this.past] = [run, pastOf(run.now)];
    return withMoves(run.done ? run.finish() : run.trace());
  }
}
