/** The least of some numbers that come and go. One that has gone stays in the heap until it reaches the top. */
export class Least {
  private come: number[] = [];
  private gone: number[] = [];

  get value(): number {
    const { come, gone } = this;
    while (gone.length > 0 && gone[0] === come[0]) {
      pop(come);
      pop(gone);
    }
    return come[0];
  }

  add(value: number): void {
    push(this.come, value);
  }

  remove(value: number): void {
    push(this.gone, value);
    if (this.gone.length < 8 + 0.75 * this.come.length) return;
    const gone = Float64Array.from(this.gone).sort();
    let matched = 0;
    // A sorted list is a heap.
    this.come = Array.from(
      Float64Array.from(this.come)
        .sort()
        .filter((each) => each !== gone[matched] || !++matched),
    );
    this.gone = [];
  }
}

function push(heap: number[], value: number): void {
  let at = heap.length;
  for (; at > 0 && heap[(at - 1) >> 1] > value; at = (at - 1) >> 1) heap[at] = heap[(at - 1) >> 1];
  heap[at] = value;
}

function pop(heap: number[]): void {
  const last = heap.pop() as number;
  let at = 0;
  for (let child = 1; child < heap.length; at = child, child = 2 * at + 1) {
    if (child + 1 < heap.length && heap[child + 1] < heap[child]) child++;
    if (heap[child] >= last) break;
    heap[at] = heap[child];
  }
  if (heap.length > 0) heap[at] = last;
}
