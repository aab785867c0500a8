// Settles what one model is fitted to, and refuses what is wrong with that, before the long work starts.
import { range } from 'd3';
import { diagnosticsOf, fail, LeadstoError } from '../../core/diagnostic.js';
import { didYouMean } from '../../core/suggest.js';
import { counted, listed } from '../../core/text.js';
import type { Time } from '../../core/time.js';
import { seedOf } from '../../experiment/design.js';
import type { Settings } from '../../model/experiment.js';
import type { Model } from '../../model/model.js';
import { brief } from '../../trace/text-digits.js';
import type { Trace } from '../../trace/trace.js';
import { Evaluator, type Scenario } from '../evaluator.js';
import { settingsAt, type FreeParameter } from '../free.js';
import { scattered } from '../optimise/minimise.js';
import type { Variable } from '../optimise/problem.js';
import { type Prepared } from '../prepare.js';
import { atOnce } from '../work.js';
import { drawsMatter, followsSmoothly } from './draw-trials.js';
import { noiseModelOf, type NoiseModel, type Observation } from './likelihood.js';
import type { Series } from './observations.js';
import type { FitOptions } from './options.js';
import { participantsOf, type Participant } from './participants.js';

/** What one run of the model is compared with: a participant's data, or the targets. */
export interface Unit {
  readonly participant?: string;
  /** Its position among all the units, which gives it seeds of its own. */
  readonly place: number;
  readonly scenario: number;
  readonly observations: readonly Observation[];
  /** The scenario that reads the same series at many times, for a figure. */
  readonly curves?: { readonly scenario: number; readonly series: readonly Pick<Series, 'label' | 'times'>[] };
}

export interface FitSetup {
  readonly variant?: string;
  readonly settings: Settings;
  readonly shared: readonly FreeParameter[];
  readonly own: readonly FreeParameter[];
  readonly units: readonly Unit[];
  readonly isRandom: boolean;
  readonly seed: number;
  /** How many runs each point is the mean of. */
  readonly repeat: number;
  readonly noise: NoiseModel;
}

/** A share of runs is a coarser thing than a mean, so truth values take more. */
const USUAL_REPEATS = { numbers: 20, truths: 100 };
const CURVE_POINTS = 300;
/** Where the start cannot be compared with the data, so many other points are tried before giving up. */
const TRIED_POINTS = 12;

export function variableOf({ start, low, high }: FreeParameter): Variable {
  return { low, high, size: Math.abs(start) || (Number.isFinite(high - low) ? (high - low) / 10 : 1) };
}

/** Adds its scenarios to `scenarios`. */
export function setUpFit(
  prepared: Prepared,
  data: readonly Trace[],
  options: FitOptions,
  scenarios: Scenario[],
): FitSetup {
  const { free, recipe, seed, file } = prepared;
  const [model] = file.models;
  const { each = [], targets = [] } = options;
  const { participants, until } = participantsOf(data, prepared, options);
  const plan = {
    ...recipe.plan,
    measures: [],
    addedMeasures: [],
    properties: [],
    until: options.until ?? prepared.declared?.until ?? until,
  };
  const first = scenarios.length;
  const add = (scenario: Scenario): number => scenarios.push(scenario) - 1;
  const units = participants.map((participant, place): Unit => {
    const { name, series, inputs, settings } = participant;
    requireWithin(participant, model.start, plan.until as Time);
    const own = { recipe: { ...recipe, plan, declared: [], settings: { ...recipe.settings, ...settings } }, inputs };
    const dense = series.map((one) => ({ ...one, times: curveTimes(model, one.times) }));
    const observations = series
      .flatMap(({ label, state, kind, times, values }) =>
        times.map((time, i) => ({ participant: name, label, state, kind, time, value: values[i] })),
      )
      .map((observation, position) => ({ ...observation, position }));
    return {
      participant: name,
      place,
      observations,
      scenario: add({ ...own, probes: series }),
      curves: { scenario: add({ ...own, probes: dense }), series: dense },
    };
  });
  if (targets.length > 0) {
    const outputs = [...recipe.plan.measures, ...recipe.plan.properties];
    const observations = targets.map(({ name, value }): Observation => ({
      label: name,
      state: name,
      kind: 'number',
      value,
      position: outputs.indexOf(name),
    }));
    const inputs = prepared.inputs.filter(
      (input) => input.name === undefined || !participants.some(({ name }) => name === input.name),
    );
    units.push({ place: units.length, observations, scenario: add({ recipe, inputs, probes: [] }) });
  }
  const [shared, own] = [false, true].map((isOwn) => free.filter(({ name }) => each.includes(name) === isOwn));
  const all = units.flatMap(({ observations }) => observations);
  const scales = scalesOf(all, options);
  const evaluator = new Evaluator(scenarios);
  const starts = units.map((unit, i) => comparableSettings(unit, free, seed, evaluator, i === 0 ? options : {}));
  const isRandom = drawsMatter(model, units[0].scenario, starts[0], prepared, evaluator);
  const usual =
    USUAL_REPEATS[all.some(({ kind }) => kind === 'truth') || recipe.plan.properties.length > 0 ? 'truths' : 'numbers'];
  const repeat = isRandom ? (prepared.repeat ?? usual) : 1;
  if (isRandom && !followsSmoothly(units[0].scenario, starts[0], prepared, evaluator)) {
    for (let i = first; i < scenarios.length; i++) scenarios[i] = { ...scenarios[i], hasCommonDraws: true };
  }
  const noise = noiseModelOf(all, scales, options.scales === 'auto', repeat);
  return { settings: recipe.settings, shared, own, units, isRandom, seed, repeat, noise };
}

/**
 * The seeds of a unit's runs, from the `first` on. The fit's own come first. No two units share one, or the error of
 * their means would not cancel.
 */
export function seedsFor({ seed, units }: FitSetup, { place }: Unit, first: number, count: number): number[] {
  return range(first, first + count).map((run) => seedOf(seed, run * units.length + place + 1));
}

export function requireEnough({ shared, own }: Pick<FitSetup, 'shared' | 'own'>, units: readonly Unit[]): void {
  const count = shared.length + own.length * units.length;
  const observations = units.reduce((sum, unit) => sum + unit.observations.length, 0);
  const suggestion = 'Fix some of the parameters, or give more data.';
  if (count > observations) {
    fail(
      'too-few-observations',
      `There are more parameters than observations: ${counted(count, 'parameter')} cannot be fitted to ${counted(observations, 'observation')}.`,
      { suggestion },
    );
  }
  const thin = units
    .filter((unit) => unit.observations.length < own.length)
    .map(({ participant }) => participant as string);
  if (thin.length === 0) return;
  const message = `Each participant has ${counted(own.length, 'parameter')} of their own, but there are fewer observations of ${listed(thin)}.`;
  fail('too-few-observations', message, {
    suggestion: `Leave them out, as in --hold-out ${thin[0]}, or share a parameter.`,
  });
}

function whose({ participant }: Pick<Observation, 'participant'>): string {
  return participant === undefined ? '' : ` of ${participant}`;
}

function requireWithin({ name, series }: Participant, start: Time, end: Time): void {
  for (const { label, times } of series) {
    const time = times.find((each) => each < start || each >= end);
    if (time === undefined) continue;
    fail(
      'no-value',
      `The data${whose({ participant: name })} have ${label} at time ${time}, but the model runs from ${start} up to ${end}.`,
      {
        suggestion:
          time < start
            ? `Start the model's time earlier, or leave those rows out with --span ${start}:`
            : `Leave out --until, or those rows with --span :${end}`,
      },
    );
  }
}

/** Evenly spaced on the model's steps, and the observed ones. */
function curveTimes({ start, step }: Model, observed: readonly Time[]): Time[] {
  const span = observed[observed.length - 1] - start;
  const pitch = step ? step * Math.max(1, Math.ceil(span / step / CURVE_POINTS)) : span / CURVE_POINTS || 1;
  const even = range(0, span, pitch).map((offset) => Number((start + offset).toPrecision(12)));
  return [...new Set([...even, ...observed])].sort((a, b) => a - b);
}

function scalesOf(
  all: readonly Observation[],
  { scales, weights = {}, targets = [] }: FitOptions,
): Map<string, number> {
  const states = [...new Set(all.flatMap(({ kind, state }) => (kind === 'number' ? [state] : [])))];
  const given = [
    ...Object.entries(scales === 'auto' ? {} : (scales ?? {})),
    ...Object.entries(weights).map(([state, weight]) => [state, weight ** -0.5] as const),
    ...targets.flatMap(({ name, error }) => (error === undefined ? [] : [[name, error] as const])),
  ];
  given.forEach(([state, scale], i) => {
    if (!states.includes(state)) {
      fail('unknown-state', `${state} has a scale or a weight, but is not among the numbers that are fitted.`, {
        suggestion: didYouMean(state, states) ?? (states.length > 0 ? `Those are ${listed(states)}.` : undefined),
      });
    }
    if (!(scale > 0 && scale < Infinity)) fail('bad-design', `The scale or weight of ${state} must be above 0.`);
    if (given.findIndex(([other]) => other === state) < i)
      fail('bad-design', `${state} has two scales or weights. Give it one.`);
  });
  return new Map(given);
}

/** Some settings at which the model has a value for each observation: the start, if it does there. */
function comparableSettings(
  unit: Unit,
  free: readonly FreeParameter[],
  seed: number,
  evaluator: Evaluator,
  { onWarning }: FitOptions,
): Settings {
  const start = free.map((parameter) => parameter.start);
  const problem = {
    variables: free.map(variableOf),
    shared: free.length,
    blocks: [{ own: 0, outputs: () => atOnce([]) }],
  };
  const points = [start, ...(free.length > 0 ? scattered(problem, start, TRIED_POINTS, seed) : [])];
  let refusal: unknown;
  for (const point of points) {
    const settings = settingsAt(free, point);
    try {
      const { numbers } = evaluator.runOrThrow(
        { scenario: unit.scenario, settings, seed },
        point === start ? onWarning : undefined,
      );
      unit.observations.forEach((observation) => requireValue(observation, numbers[observation.position]));
      return settings;
    } catch (thrown) {
      refusal ??= thrown;
    }
  }
  const note = { message: `This is at the starting values${whose(unit)}. ${TRIED_POINTS} other points did no better.` };
  throw new LeadstoError(diagnosticsOf(refusal).map((found) => ({ ...found, notes: [...(found.notes ?? []), note] })));
}

function requireValue(observation: Observation, output: number): void {
  const { label, time, kind } = observation;
  if (kind === 'chance' && (output < 0 || output > 1)) {
    fail('not-a-probability', `The model gives ${label} a probability of ${brief(output)} at time ${time}.`, {
      suggestion: 'Keep it from 0 to 1, as with clamp.',
    });
  }
  if (Number.isFinite(output)) return;
  if (time === undefined)
    fail('no-value', `The measure ${label} has no value to compare with its target.`, {
      suggestion: 'Give it one with "otherwise".',
    });
  fail(
    'no-value',
    `The model has no value for ${label} at time ${time}, where the data${whose(observation)} have one.`,
    {
      suggestion:
        'Give the state a value from the start, and see that every input it needs lasts from the start too. To see where it is lost, use leadsto why.',
    },
  );
}
