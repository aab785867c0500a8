import type { Answer, Call } from './live/engine.js';
import { jobs } from './work/jobs.js';
import { buffersOf } from './work/revive.js';
import type { Workspace } from './work/workspace.js';

onmessage = ({ data: { id, name, args } }: MessageEvent<Call>) => {
  try {
    const job = jobs[name] as (...given: typeof args) => unknown;
    const value = job(...args);
    // The worker keeps none of the traces that it opens, so their columns are handed over rather than copied.
    const transfer = name === 'open' ? buffersOf((value as Workspace).traces.values()) : [];
    postMessage({ id, value } satisfies Answer, { transfer });
  } catch (thrown) {
    postMessage({ id, fault: thrown instanceof Error ? thrown.message : String(thrown) } satisfies Answer);
  }
};
