import { totalmem } from 'node:os';
import { getHeapStatistics } from 'node:v8';

/** Columns double as they grow, and writing a trace makes copies, so a run may take this share of the machine. */
const SHARE_OF_MACHINE = 0.3;
const SHARE_OF_HEAP = 0.7;

/** Says why a run must stop, if it must. A trace lies in typed arrays, which Node's limit on the heap does not count. */
export function memoryShortage(): string | undefined {
  const machine = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  const { used_heap_size: heap, external_memory: arrays, heap_size_limit: mostHeap } = getHeapStatistics();
  const megabytes = (bytes: number): string => `${Math.round(bytes / 1e6)} MB`;
  if (heap > SHARE_OF_HEAP * mostHeap) return `it takes ${megabytes(heap)} of Node's ${megabytes(mostHeap)} of memory`;
  if (heap + arrays <= SHARE_OF_MACHINE * machine) return undefined;
  return `it takes ${megabytes(heap + arrays)}, and could not go on and write its trace in ${megabytes(machine)} of memory`;
}
