import { statSync } from 'node:fs';
import { fail, type Diagnostic } from '../../core/diagnostic.js';
import { DEFAULT_LIMITS } from '../../core/limits.js';
import { inputNames, runCount } from '../../experiment/design.js';
import { makePlan } from '../../experiment/make-plan.js';
import type { InputReading, Manifest, RunLimits } from '../../experiment/manifest.js';
import type { KeptTraces } from '../../experiment/plan.js';
import { reportingOf, type ReportingOptions } from '../../experiment/reporting.js';
import type { ExperimentRequest } from '../../experiment/request.js';
import { optionsOfInput, pathOfInput } from '../../trace/reading-flags.js';
import { readInput } from '../inputs.js';
import { readSource, readUsedFile } from '../sources.js';
import { USUAL_MEGABYTES } from '../workers/messages.js';
import { isOfThisBuild, manifestOf, readManifest } from './manifest.js';
import { isFinished, readProgress } from './progress.js';
import { experimentFolderOf } from './read-folder.js';

/** A larger experiment keeps no traces unless it is told to, lest it fill the disk. */
export const MOST_RUNS_WITH_TRACES = 500;

export interface OpenOptions extends Omit<ExperimentRequest, 'read' | 'check'>, ReportingOptions {
  /** The path of a further file of properties. */
  readonly check?: string;
  /** How to read the recorded inputs. */
  readonly reading?: InputReading;
  /** The folder for the tables, the traces and the journal. */
  readonly output?: string;
  /** Which traces the folder keeps. All for up to 500 runs, and otherwise none, unless given. */
  readonly traces?: KeptTraces;
  /** The seconds that one run may take. */
  readonly timeLimit?: number;
  /** The megabytes that one run may take. */
  readonly memoryLimit?: number;
}

export interface OpenExperiment {
  readonly manifest: Manifest;
  readonly folder?: string;
  /** The files' warnings, and the errors of unfinished classic properties, which are left out. */
  readonly diagnostics: readonly Diagnostic[];
  /** The file's other experiments. */
  readonly others: readonly string[];
}

/** The options that a folder's manifest has settled. */
const SETTLED = [
  ...['name', 'settings', 'vary', 'sample', 'repeat', 'seed', 'until', 'inputs'],
  ...['check', 'properties', 'measures', 'claims', 'output'],
] as (keyof OpenOptions)[];

/** The experiment in a file or a folder, under some options. All that can be refused is refused here, before any run. */
export function openExperiment(path: string, options: OpenOptions): OpenExperiment {
  const folder = experimentFolderOf(path);
  return folder === undefined ? openFile(path, options) : openStored(folder, options);
}

function openFile(path: string, options: OpenOptions): OpenExperiment {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    fail('not-an-experiment', `${path} is a folder, and holds no experiment's manifest.json.`, {
      suggestion: 'Name a .leadsto or .lt file, or a folder that -o has written.',
    });
  }
  const limits = limitsOf(options);
  const { plan, others, signatures, baseline, ...planned } = makePlan(readSource(path, limits), {
    ...options,
    limits,
    read: (used) => readUsedFile(used, limits),
    check: options.check === undefined ? undefined : readSource(options.check, limits),
  });
  const diagnostics = [...planned.diagnostics];
  const inputs = inputNames(plan.design);
  const reading = inputs.length > 0 ? { ...options.reading, signatures } : {};
  for (const input of inputs)
    readInput(pathOfInput(input), {
      ...optionsOfInput(input, reading),
      limits,
      onWarning: (found) => diagnostics.push(found),
    });
  const keepsAll = options.output !== undefined && runCount(plan.design) <= MOST_RUNS_WITH_TRACES;
  const { traces = keepsAll ? 'all' : 'none' } = options;
  const manifest = manifestOf(plan, reading, { traces, ...reportingOf(plan, options, {}, baseline), limits });
  return { manifest, folder: options.output, diagnostics, others };
}

/** It has its last options, except where these differ. */
function openStored(folder: string, options: OpenOptions): OpenExperiment {
  const settled = SETTLED.find((name) => options[name] !== undefined);
  if (settled) failSettled(`The option ${settled}`);
  const stored = readManifest(folder);
  const { traces = tracesOf(folder, stored) } = options;
  const reporting = reportingOf(stored.plan, options, stored.options);
  const limits = limitsOf(options, stored.options.limits);
  return { manifest: { ...stored, options: { traces, ...reporting, limits } }, folder, diagnostics: [], others: [] };
}

/** Another release's finished results are not given up just because the user has deleted some of their traces. */
function tracesOf(folder: string, stored: Manifest): KeptTraces {
  const isWhole = (traces: KeptTraces): boolean =>
    isFinished(readProgress(folder, { ...stored, options: { ...stored.options, traces } }));
  const { traces } = stored.options;
  return traces !== 'none' && !isOfThisBuild(stored) && !isWhole(traces) && isWhole('none') ? 'none' : traces;
}

export function failSettled(what: string): never {
  fail('bad-usage', `${what} does not go with a folder, whose manifest says what to run.`, {
    suggestion: 'To start another experiment, name its file.',
  });
}

function limitsOf({ limits, timeLimit: seconds, memoryLimit: megabytes }: OpenOptions, stored?: RunLimits): RunLimits {
  const given = Object.entries({ ...limits, megabytes, seconds }).filter(([, value]) => value !== undefined);
  for (const [name, value] of given)
    if (!(Number(value) > 0)) fail('bad-usage', `The limit on ${name} must be more than 0.`);
  const finite = given.map(([name, value]) => [name, Math.min(Number(value), Number.MAX_SAFE_INTEGER)]);
  return { ...DEFAULT_LIMITS, megabytes: USUAL_MEGABYTES, ...stored, ...Object.fromEntries(finite) };
}
