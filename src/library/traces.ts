import * as formats from '../load/traces.js';
import type { TraceReadOptions, TraceWriteOptions } from '../trace/options.js';
import type { Trace } from '../trace/trace.js';
import { toPattern } from './text.js';

/** The traces in a file's content. The extension of its name picks the format. */
export function readTraces(name: string, content: string | Uint8Array, options: TraceReadOptions = {}): Trace[] {
  return formats.readTraces(name, content, withPatterns(options));
}

/** The text of a file of this name. */
export function writeTraces(name: string, traces: Trace | readonly Trace[], options?: TraceWriteOptions): string {
  return [...formats.writeTraces(name, [traces].flat(), options)].join('');
}

export function withPatterns(options: TraceReadOptions): TraceReadOptions {
  const files = options.files && Object.entries(options.files).map(([name, own]) => [name, withPatterns(own)]);
  return {
    ...options,
    ...(options.openAtoms && { openAtoms: options.openAtoms.map(toPattern) }),
    ...(files && { files: Object.fromEntries(files) }),
  };
}
