import { LeadstoError, type Diagnostic } from '../core/diagnostic.js';
import type { Trace } from '../trace/trace.js';
import { check as checkProperties, type CheckOptions as CheckerOptions, type CheckResult } from '../ttl/check.js';
import { adapterFor, chosenProperties } from '../ttl/choose.js';
import { withSettings, type LoadedFile } from '../load/settings.js';

export interface CheckOptions extends Pick<CheckerOptions, 'evidence' | 'examples' | 'labels' | 'limits'> {
  /** Check only the properties of these names. */
  readonly properties?: readonly string[];
  readonly onWarning?: (warning: Diagnostic) => void;
}

/** The verdicts of a file's properties, by property and then by trace. It throws if one of them cannot be decided. */
export function check(file: LoadedFile, traces: Trace | readonly Trace[], options: CheckOptions = {}): CheckResult[] {
  const { settings } = file.options;
  const { results, diagnostics } = checkProperties(chosenProperties(file, options.properties), [traces].flat(), {
    ...options,
    settings,
    limits: { ...file.options.limits, ...options.limits },
    adapt: adapterFor(file, (recorded) => withSettings(file, { settings: { ...recorded, ...settings } })),
  });
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  if (errors.length > 0) throw new LeadstoError(errors);
  for (const warning of diagnostics) options.onWarning?.(warning);
  return [...results];
}
