import type { Source } from '../core/diagnostic.js';

/** A SCREAM file loads only as part of a model, so to check it by itself it is given the least one. */
export function modelAround(name: string): Source {
  return { name: 'lint.leadsto', text: `sort Linted = agent\nuse ${JSON.stringify(name)} for Linted` };
}
