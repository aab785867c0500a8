import type { Time } from '../../core/time.js';
import { countBelow } from '../../trace/rows.js';

/** Numbered times, which a classic variable counts. */
export interface Grid {
  /** NaN for a number that the grid lacks. */
  timeOf(number: number): Time;
  firstFrom(time: Time): number;
}

export const WHOLE_TIMES: Grid = { timeOf: (number) => number, firstFrom: (time) => Math.ceil(time) + 0 };

/** The classic sort `interval`: the pieces between the times at which something changes. */
export class Pieces implements Grid {
  readonly last: number;
  private hint = 0;

  constructor(private readonly cuts: Float64Array) {
    this.last = cuts.length - 2;
  }

  timeOf(number: number): Time {
    const piece = number | 0;
    return piece === number && piece >= 0 && piece <= this.last ? this.cuts[piece] : NaN;
  }

  endOf(number: number): Time {
    return Number.isNaN(this.timeOf(number)) ? NaN : this.cuts[(number | 0) + 1];
  }

  /** Searches tend to move on through time in small steps, so each starts where the last one ended. */
  firstFrom(time: Time): number {
    const { cuts } = this;
    let at = this.hint;
    for (let steps = 0; steps < 16; steps++) {
      if (at > 0 && cuts[at - 1] >= time) at--;
      else if (at < cuts.length && cuts[at] < time) at++;
      else return (this.hint = at);
    }
    return (this.hint = countBelow(cuts, cuts.length, time));
  }

  holding(time: Time): number {
    const first = this.firstFrom(time);
    const number = this.cuts[first] === time ? first : first - 1;
    return time >= this.timeOf(number) ? number : NaN;
  }
}
