import { LeadstoError, warning, type Diagnostic } from '../core/diagnostic.js';
import { withSettings, type LoadedFile } from '../load/settings.js';
import type { Settings } from '../model/experiment.js';
import type { Property } from '../model/property.js';
import { withLowerLevels } from '../model/relation.js';
import type { Trace } from '../trace/trace.js';
import { check as checkProperties, isAcrossTraces, type CheckOptions as CheckerOptions } from '../ttl/check.js';
import { chosenProperties } from '../ttl/choose.js';
import { outlineOf } from '../ttl/outline.js';
import { junitReport } from '../ttl/report/junit.js';
import type { CheckOutcome, CheckResult } from '../ttl/result.js';

export interface CheckOptions extends Omit<CheckerOptions, 'fileFor' | 'settings'> {
  /** Check only the properties of these names. */
  readonly properties?: readonly string[];
  readonly onWarning?: (warning: Diagnostic) => void;
}

/** All that `leadsto check` has to say: the verdicts, the properties that it refused, and the errors and warnings. */
export interface CheckReport extends CheckOutcome {
  /** The name of the file of properties. */
  readonly file: string;
  readonly traces: readonly Trace[];
}

/** Checks a file's properties. One that cannot be decided is listed as refused, and the others are still checked. */
export function checkReport(
  file: LoadedFile,
  given: Trace | readonly Trace[],
  options: CheckOptions = {},
): CheckReport {
  const { settings } = file.options;
  const [properties, traces] = [chosenProperties(file, options.properties), [given].flat()];
  const outcome = checkProperties(properties, traces, {
    ...options,
    settings,
    limits: { ...file.options.limits, ...options.limits },
    fileFor: filesOfRuns(file),
  });
  const diagnostics = [...outcome.diagnostics, ...unreadTraces(properties, traces, options)];
  return { ...outcome, diagnostics, file: file.sources[0].name, traces };
}

/** The verdicts of a file's properties, by property and then by trace. It throws if one of them cannot be decided. */
export function check(file: LoadedFile, traces: Trace | readonly Trace[], options: CheckOptions = {}): CheckResult[] {
  const { results, diagnostics } = checkReport(file, traces, options);
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  if (errors.length > 0) throw new LeadstoError(errors);
  for (const found of diagnostics) options.onWarning?.(found);
  return [...results];
}

/** The text of a JUnit XML file, with a test case for each verdict. */
export function formatJUnit(report: CheckReport): string {
  return junitReport(report, report.traces, report.file);
}

/** The states that some properties mention, such as `mood/2`. They settle what a recorded table leaves open. */
export function checkedSignatures(file: LoadedFile, names?: readonly string[]): string[] {
  return [
    ...new Set(withLowerLevels(chosenProperties(file, names)).flatMap((property) => outlineOf(property).signatures)),
  ];
}

/** A simulated trace is held to the sorts and the rules of its own run, under the settings that the run had. */
export function filesOfRuns(file: LoadedFile): (trace: Trace) => LoadedFile {
  const loaded = new Map([['[]', file]]);
  const load = (recorded: Settings): LoadedFile => {
    try {
      return withSettings(file, { settings: { ...recorded, ...file.options.settings } });
    } catch (thrown) {
      // The trace may be of another model, whose parameter has values that this file does not allow.
      if (thrown instanceof LeadstoError) return file;
      throw thrown;
    }
  };
  return ({ data: { replay } }) => {
    const isKnown = ([name]: [string, unknown]): boolean => file.parameters.some((each) => each.name === name);
    const recorded = Object.entries({
      ...(file.models.length > 0 && replay?.settings),
      ...replay?.propertySettings,
    }).filter(isKnown);
    const key = JSON.stringify(recorded);
    const own = loaded.get(key) ?? load(Object.fromEntries(recorded));
    loaded.set(key, own);
    return own;
  };
}

/** Classic properties are checked once, so those about `trace1` say nothing of the other traces. */
function unreadTraces(properties: readonly Property[], traces: readonly Trace[], options: CheckOptions): Diagnostic[] {
  const isUnread = traces.length > 1 && properties.every((each) => each.dialect === 'classic' && !isAcrossTraces(each));
  if (!isUnread) return [];
  const first = options.labels?.[0] ?? traces[0].name ?? 'the first trace';
  return [
    warning('unread-traces', `These properties name only trace1, so only ${first} was checked.`, {
      suggestion: "Check the traces one at a time, or quantify over the sort 'TRACE'.",
    }),
  ];
}

export function hasProperties({ properties }: LoadedFile): boolean {
  return properties.some(({ parameters }) => parameters.length === 0);
}
