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
    return this.has(number) ? this.cuts[number | 0] : NaN;
  }

  endOf(number: number): Time {
    return this.has(number) ? this.cuts[(number | 0) + 1] : NaN;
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
    return !Number.isNaN(time) && this.has(number) ? number : NaN;
  }

  private has(number: number): boolean {
    return number >= 0 && number <= this.last && (number | 0) === number;
  }
}

/** The times of two or more lists, in order and each once. The shortest are merged first. */
export function mergeTimes(lists: readonly Float64Array[]): Float64Array {
  const queue = lists.map((list) => (isSorted(list) ? list : list.slice().sort())).sort((a, b) => a.length - b.length);
  for (let i = 0; i + 1 < queue.length; i += 2) queue.push(mergeTwo(queue[i], queue[i + 1]));
  return queue[queue.length - 1];
}

function isSorted(list: Float64Array): boolean {
  for (let i = 1; i < list.length; i++) if (list[i - 1] > list[i]) return false;
  return true;
}

function mergeTwo(a: Float64Array, b: Float64Array): Float64Array {
  const merged = new Float64Array(a.length + b.length);
  let length = 0;
  for (let i = 0, j = 0, last = -Infinity; i < a.length || j < b.length;) {
    const time = j === b.length || (i < a.length && a[i] <= b[j]) ? a[i++] : b[j++];
    if (time > last) merged[length++] = last = time;
  }
  return merged.subarray(0, length);
}
