/** Lists that are merged in one pass, which spares the memory for partial results. */
const AT_ONCE = 6;

/** Whole times are marked rather than merged, if the span has no more of them than this for each one given. */
const SPARSEST = 8;

/** The times of the lists, which lie from `start` to `end`, in order and each once. */
export function mergeTimes(lists: readonly Float64Array[], start: number, end: number): Float64Array {
  const total = lists.reduce((sum, { length }) => sum + length, 0);
  if (Number.isInteger(start) && end - start < SPARSEST * total) {
    const marks = new Uint8Array(Math.ceil(end - start) + 1);
    if (lists.every((list) => markWhole(list, start, marks))) return marked(marks, start, total);
  }
  const queue = lists.map((list) => (isSorted(list) ? list : list.slice().sort()));
  let done = 0;
  for (; queue.length - done > AT_ONCE; done += AT_ONCE) queue.push(mergeSorted(queue.slice(done, done + AT_ONCE)));
  return mergeSorted(queue.slice(done));
}

/** Gives up at the first time that is not whole. */
function markWhole(list: Float64Array, start: number, marks: Uint8Array): boolean {
  for (let i = 0; i < list.length; i++) {
    if (Math.floor(list[i]) !== list[i]) return false;
    marks[(list[i] - start) | 0] = 1;
  }
  return true;
}

function marked(marks: Uint8Array, start: number, most: number): Float64Array {
  const times = new Float64Array(Math.min(most, marks.length) + 1);
  let length = 0;
  for (let i = 0; i < marks.length; i++) {
    times[length] = start + i;
    length += marks[i];
  }
  return times.subarray(0, length);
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
