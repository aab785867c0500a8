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

/** Lists that are merged in one pass, which spares the memory for partial results. */
const AT_ONCE = 6;

/** The times of the lists, in order and each once. */
export function mergeTimes(lists: readonly Float64Array[]): Float64Array {
  const queue = lists.map((list) => (isSorted(list) ? list : list.slice().sort()));
  let done = 0;
  for (; queue.length - done > AT_ONCE; done += AT_ONCE) queue.push(mergeSorted(queue.slice(done, done + AT_ONCE)));
  return mergeSorted(queue.slice(done));
}

function isSorted(list: Float64Array): boolean {
  for (let i = 1; i < list.length; i++) if (list[i - 1] > list[i]) return false;
  return true;
}

function mergeSorted(lists: readonly Float64Array[]): Float64Array {
  const merged = new Float64Array(lists.reduce((sum, { length }) => sum + length, 0));
  const heads = Float64Array.from(lists, (list) => list[0] ?? Infinity);
  const places = new Int32Array(lists.length);
  let length = 0;
  for (let time = Math.min(...heads); time < Infinity;) {
    merged[length++] = time;
    let least = Infinity;
    for (let i = 0; i < heads.length; i++) {
      while (heads[i] === time) heads[i] = ++places[i] < lists[i].length ? lists[i][places[i]] : Infinity;
      if (heads[i] < least) least = heads[i];
    }
    time = least;
  }
  return merged.subarray(0, length);
}
