import type { Answer, Call } from './live/engine.js';
import { assistance } from './work/assist.js';
import { jobs } from './work/jobs.js';
import { buffersOf } from './work/revive.js';
import type { Workspace } from './work/workspace.js';

/** The worker keeps nothing that it inflates or opens, so that memory is handed over rather than copied. */
function handedOver(name: Call['name'], value: unknown): Transferable[] {
  if (name === 'inflate') return [value as ArrayBuffer];
  return name === 'open' ? buffersOf((value as Workspace).traces.values()) : [];
}

onmessage = async ({ data: { id, name, args } }: MessageEvent<Call>) => {
  try {
    const job = { ...jobs, ...assistance }[name] as (...given: typeof args) => unknown;
    const value = await job(...args);
    postMessage({ id, value } satisfies Answer, { transfer: handedOver(name, value) });
  } catch (thrown) {
    postMessage({ id, fault: thrown instanceof Error ? thrown.message : String(thrown) } satisfies Answer);
  }
};
