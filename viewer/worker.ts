import type { Answer, Call } from './live/engine.js';
import { jobs } from './work/jobs.js';

onmessage = ({ data: { id, name, args } }: MessageEvent<Call>) => {
  try {
    const job = jobs[name] as (...given: typeof args) => unknown;
    postMessage({ id, value: job(...args) } satisfies Answer);
  } catch (thrown) {
    postMessage({ id, fault: thrown instanceof Error ? thrown.message : String(thrown) } satisfies Answer);
  }
};
