import type { Term } from '../core/term.js';
import { prepareRuns } from '../engine/check-model.js';
import { withSettings, type LoadedFile, type Setting } from '../load/settings.js';
import type { Trace } from '../trace/trace.js';
import type { CheckResult } from '../ttl/result.js';
import { check, type CheckOptions } from './check.js';
import { measure, type MeasureOptions } from './measure.js';
import { simulate, simulateFamily, type RunOptions } from './simulate.js';
import { start, type Run } from './step.js';

/** A file that is ready to run and to check many times, with other settings, seeds and inputs. */
export interface CompiledFile {
  readonly file: LoadedFile;
  run(options?: RunOptions): Trace;
  /** One trace for each run of a classic `model(...)` family. Any other model gives one. */
  runFamily(options?: RunOptions): Trace[];
  /** Begins a run that the caller advances. */
  start(options?: RunOptions): Run;
  check(traces: Trace | readonly Trace[], options?: CheckOptions & Pick<Setting, 'settings'>): CheckResult[];
  measure(trace: Trace, expression: string, options?: MeasureOptions): Term | undefined;
}

export function compile(file: LoadedFile): CompiledFile {
  for (const model of file.models) prepareRuns(model, { limits: file.options.limits });
  return {
    file,
    run: (options) => simulate(file, options),
    runFamily: (options) => simulateFamily(file, options),
    start: (options) => start(file, options),
    check: (traces, options = {}) => check(withSettings(file, { settings: options.settings }), traces, options),
    measure: (trace, expression, options) => measure(file, trace, expression, options),
  };
}
