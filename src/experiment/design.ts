import { castDraft, produce } from 'immer';
import { DrawKey } from '../core/random.js';
import type { Term } from '../core/term.js';
import type { SampleRange, Settings } from '../model/experiment.js';
import type { Condition, Configuration, Design, ScheduledRun } from './plan.js';

export function cellCount({ variants, factors, points }: Design): number {
  return factors.reduce((count, { values }) => count * values.length, (variants.length || 1) * (points.length || 1));
}

export function conditionCount(design: Design): number {
  return design.family?.length ?? cellCount(design);
}

export function runCount(design: Design): number {
  return conditionCount(design) * design.repeat;
}

/** Conditions are made when they are asked for, so that a large design takes no room. */
export function conditionAt(design: Design, index: number): Condition {
  const { cell, member } = design.family?.[index] ?? { cell: index };
  const { variants, factors, points } = design;
  // A sweep asks this several times for each run, so it makes no list on the way.
  const point: Record<string, Term> = {};
  let place = cellCount(design) / (variants.length || 1);
  const variant: Design['variants'][number] | undefined = variants[Math.floor(cell / place)];
  for (const { name, values } of factors)
    point[name] = values[Math.floor(cell / (place /= values.length)) % values.length];
  if (points.length > 0) Object.assign(point, points[cell % points.length]);
  const { settings, inputs } = variant ? configurationOf(design, variant) : design.base;
  return { settings: Object.assign({}, settings, point), inputs, index, variant: variant?.name, member, point };
}

const CONFIGURATIONS = new WeakMap<Configuration, Configuration>();

function configurationOf({ base }: Design, variant: Configuration): Configuration {
  if (!CONFIGURATIONS.has(variant)) CONFIGURATIONS.set(variant, edit(base, variant));
  return CONFIGURATIONS.get(variant) as Configuration;
}

/** A new configuration, which shares what it does not change with the one that it comes from. */
export function edit(configuration: Configuration, changes: Configuration): Configuration {
  return produce(configuration, (draft) => {
    for (const [name, value] of Object.entries(changes.settings)) draft.settings[name] = castDraft(value);
    draft.inputs.push(...changes.inputs);
  });
}

/** The runs of one condition follow each other. */
export function runNumber(design: Design, condition: number, repeat: number): number {
  return condition * design.repeat + repeat;
}

export function conditionOfRun(design: Design, number: number): number {
  return Math.floor((number - 1) / design.repeat);
}

export function runAt(design: Design, number: number): ScheduledRun {
  return runFinder(design)(number);
}

/** `runAt` for many runs. Those of one condition that follow each other share its object. */
export function runFinder(design: Design): (number: number) => ScheduledRun {
  let condition: Condition | undefined;
  return (number) => {
    const index = conditionOfRun(design, number);
    if (condition?.index !== index) condition = conditionAt(design, index);
    const repeat = number - index * design.repeat;
    return { number, repeat, seed: seedOf(design.seed, repeat), condition };
  };
}

const SEEDS = 2 ** 31;

/**
 * The first repeat has the experiment's own seed. The others count on from a hash of it: they never meet each other,
 * and experiments with neighbouring seeds share no runs, as they would if the repeats counted on from the seed itself.
 */
export function seedOf(seed: number, repeat: number): number {
  if (repeat === 1) return seed;
  return (Math.floor(DrawKey.ofSeed(seed).withText('repeats').uniform() * SEEDS) + repeat) % SEEDS;
}

/** The names whose value differs between conditions, in the order of the tables' columns. */
export function variedNames({ variants, factors, points }: Design): string[] {
  const byVariants = variants.flatMap(({ settings }) => Object.keys(settings));
  return [...new Set([...byVariants, ...factors.map(({ name }) => name), ...Object.keys(points[0] ?? {})])];
}

export function inputNames({ base, variants }: Design): string[] {
  return [...new Set([base, ...variants].flatMap(({ inputs }) => inputs))];
}

/** Each range is cut into `count` equal strata, and each stratum holds one point. */
export function latinHypercube(ranges: readonly SampleRange[], count: number, seed: number): Settings[] {
  const columns = ranges.map(({ name, low, high }) => {
    const key = DrawKey.ofSeed(seed).withText('sample').withText(name);
    const strata = Array.from({ length: count }, (_, stratum) => {
      const within = key.withNumber(stratum).withNumber(0).uniform();
      const value = low + ((stratum + within) / count) * (high - low);
      return { value, place: key.withNumber(stratum).withNumber(1).uniform() };
    });
    return strata.sort((a, b) => a.place - b.place).map(({ value }) => value);
  });
  return Array.from({ length: count }, (_, row) =>
    Object.fromEntries(ranges.map(({ name }, column) => [name, columns[column][row]])),
  );
}
