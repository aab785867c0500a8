// The file that a worker thread starts. Compiling a worker's bundle afresh takes 80 ms.
import { join } from 'node:path';
import { workerData } from 'node:worker_threads';
import { loadWithCache } from '../code-cache.js';

const { name } = workerData as { name: string };

// A worker is terminated, and never exits, so its cache is written at once.
loadWithCache(join(__dirname, `${name}.cjs`), name, (writeCache) => writeCache());
