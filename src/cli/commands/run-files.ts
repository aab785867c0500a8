import { resolve } from 'node:path';
import { fail } from '../../core/diagnostic.js';
import { modelSignatures } from '../../library/signatures.js';
import type { Specification } from '../../model/specification.js';
import { readInput } from '../../node/inputs.js';
import { checkTraceOutput, writeTraceOutput } from '../../node/traces.js';
import type { Trace } from '../../trace/trace.js';
import { inform } from '../output.js';
import { traceOptionsOf } from '../trace-options.js';
import { describeRun } from './run-summary.js';

export interface FileFlags {
  readonly input?: readonly string[];
  readonly output?: string;
  readonly partial?: string;
  readonly layout?: string;
}

/** Refuses, before the run, a file that could not be written after it. */
export function checkOutputs({ sources }: Specification, flags: FileFlags): void {
  const inputs = [...sources.map(({ name }) => name), ...(flags.input ?? [])];
  for (const path of [flags.output, flags.partial]) {
    if (path !== undefined) checkTraceOutput(path, traceOptionsOf(flags), inputs);
  }
  if (flags.partial !== undefined && flags.output !== undefined && resolve(flags.partial) === resolve(flags.output)) {
    fail('bad-usage', '--partial must name another file than --output, which only a whole trace replaces.');
  }
}

export function readInputs(file: Specification, flags: FileFlags): Trace[] {
  const signatures = modelSignatures(file);
  return (flags.input ?? []).flatMap((path) => readInput(path, { ...traceOptionsOf(flags), signatures }));
}

export async function writeOutput(path: string, traces: readonly Trace[], flags: FileFlags): Promise<void> {
  await writeTraceOutput(path, traces, traceOptionsOf(flags));
  inform(`Wrote ${path}: ${traces.length === 1 ? describeRun(traces[0]) : `${traces.length} runs`}.`);
}
