import { formatTerm } from '../core/term.js';
import type { Settings } from '../model/experiment.js';
import { runAt, runCount } from './design.js';
import type { Condition, Design, ScheduledRun } from './plan.js';

function describeSettings(settings: Settings): string[] {
  return Object.entries(settings).map(([name, value]) => `${name}=${formatTerm(value)}`);
}

/** `startled, rate=0.1`. It is empty where there is one condition and nothing is varied. */
export function conditionName({ variant, member, point }: Condition): string {
  return [variant, member, ...describeSettings(point)].filter(Boolean).join(', ');
}

/** `startled, rate=0.1, repeat 3`: the name of the run's trace. */
export function runName(design: Design, { condition, repeat, number }: ScheduledRun): string {
  const parts = [conditionName(condition), design.repeat > 1 && `repeat ${repeat}`];
  return parts.filter(Boolean).join(', ') || `run ${number}`;
}

const PORTABLE_NAME = /^(?!(con|prn|aux|nul|com\d|lpt\d)$)[\p{L}\p{N}][\p{L}\p{N}_-]{0,59}$/iu;

/** `calm` or `calm-03` where variants alone tell the conditions apart, on any file system. Otherwise `run-007`. */
export function traceFileNamer(design: Design): (run: ScheduledRun) => string {
  const { variants, factors, points, family, repeat } = design;
  const names = new Set(variants.map(({ name }) => name.normalize().toLowerCase()));
  const byVariant =
    variants.length > 0 &&
    factors.length + points.length === 0 &&
    !family &&
    names.size === variants.length &&
    variants.every(({ name }) => PORTABLE_NAME.test(name));
  const total = runCount(design);
  return (run) => {
    if (!byVariant) return `run-${padded(run.number, total)}.jsonl`;
    return `${run.condition.variant}${repeat > 1 ? `-${padded(run.repeat, repeat)}` : ''}.jsonl`;
  };
}

/** The run whose trace `traceFileNamer` gives this name. */
export function runOfTraceFile(design: Design, name: string): ScheduledRun | undefined {
  const number = Number(/-(\d+)\.jsonl$/.exec(name)?.[1] ?? 1);
  const ofVariants = design.variants.map((_, index) => index * design.repeat + (design.repeat > 1 ? number : 1));
  const nameOf = traceFileNamer(design);
  return [number, ...ofVariants]
    .filter((each) => each >= 1 && each <= runCount(design))
    .map((each) => runAt(design, each))
    .find((run) => nameOf(run) === name);
}

function padded(number: number, highest: number): string {
  return String(number).padStart(String(highest).length, '0');
}
