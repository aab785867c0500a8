import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { decodeText } from '../../core/decode.js';
import { parseManifest } from '../../experiment/manifest.js';
import type { Plan } from '../../experiment/plan.js';
import { restorePropertySettings } from '../../experiment/property-settings.js';
import type { Trace } from '../../trace/trace.js';
import { attempt } from '../file-errors.js';
import { LAYOUT } from './layout.js';

/** A folder's traces are read one after another. */
let last: { key: string; plan?: Plan } | undefined;

/** The traces of a file, with what the manifest adds to them if the file lies in an experiment's folder. */
export function asKept(path: string, traces: Trace[]): Trace[] {
  const folder = dirname(resolve(path));
  const file = join(folder, '..', LAYOUT.manifest);
  const written = basename(folder) === LAYOUT.traces && statSync(file, { throwIfNoEntry: false })?.mtimeMs;
  if (!written) return traces;
  const key = `${written} ${file}`;
  // It may be some other program's manifest.
  if (last?.key !== key) last = { key, plan: attempt(() => parseManifest(decodeText(readFileSync(file)), file).plan) };
  const { plan } = last;
  return plan ? traces.map((trace) => restorePropertySettings(plan, basename(path), trace)) : traces;
}
