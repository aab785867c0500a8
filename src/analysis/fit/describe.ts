// A fit as its result, with what the reader must be told about it in words.
import { deviation, groups, max, min, pairs, sum } from 'd3';
import { counted, listed } from '../../core/text.js';
import { brief } from '../../trace/text-digits.js';
import { admitted } from '../free.js';
import { finiteOrNull, type Note } from '../notes.js';
import type { Fitting, Unknown } from './fitting.js';
import { errorOf, logLikelihoodOf, scaleOf, type Compared } from './likelihood.js';
import type { FittedParameter, ModelFit } from './result.js';
import type { Doubt } from './uncertainty.js';

const DOUBTS: Record<Doubt, { readonly code: string; readonly reason: string; readonly advice: string }> = {
  'no-effect': {
    code: 'not-identified',
    reason: 'not identified: it has no effect on what was observed',
    advice: 'The estimate is only the start.',
  },
  trades: {
    code: 'not-identified',
    reason: 'not identified: other parameters can make up for it',
    advice: 'Only their combination is known. Fix one, or observe more states.',
  },
  unbounded: {
    code: 'not-identified',
    reason: 'not identified: values far from the estimate fit about as well',
    advice: 'Fix it, or collect data that it matters to.',
  },
  'on-bound': {
    code: 'on-bound',
    reason: 'on a bound of its range',
    advice: 'The data would take it further. Widen the range, unless the bound is a real one.',
  },
  stepped: {
    code: 'stepped',
    reason: 'the fit changes in steps',
    advice: 'A standard error would mean nothing, so report the profile interval.',
  },
  noisy: {
    code: 'noisy',
    reason: 'chance in the model makes the surface rough',
    advice: 'Raise --repeat, or measure the precision with --recover.',
  },
  erratic: {
    code: 'not-identified',
    reason: 'not identified: its effect is no more than chance',
    advice:
      'The fit compares the mean of the runs, which the size of a noise does not change. Fit that to a --target for a measure of spread. For any other parameter, raise --repeat.',
  },
  'no-noise': {
    code: 'no-noise',
    reason: 'nothing tells how large the noise is',
    advice: 'That takes more observations than parameters, or targets with their errors.',
  },
  'not-converged': {
    code: 'not-converged',
    reason: 'the fit did not converge',
    advice: 'Try other starting values, narrower ranges, or --starts.',
  },
};

export function fittedParameters({ unknowns, estimates, uncertainty }: Fitting): FittedParameter[] {
  return unknowns.map(({ parameter, participant }, j) => {
    const { se = null, ends = [], doubt } = uncertainty?.variables[j] ?? {};
    const isDiscrete = parameter.whole || parameter.choices;
    const [low = null, high = null] = ends.map(({ value, inside }) =>
      finiteOrNull(isDiscrete && Number.isFinite(value) ? admitted(parameter, inside) : value),
    );
    const reason = doubt ? DOUBTS[doubt].reason : uncertainty ? undefined : 'the fit was interrupted';
    return {
      name: parameter.name,
      ...(participant !== undefined && { participant }),
      estimate: estimates[j],
      se,
      low,
      high,
      ...(reason && { reason }),
    };
  });
}

/** `heldOut` are the observations that the fit did not see. */
export function describeFit(fitting: Fitting, heldOut: readonly Compared[]): Omit<ModelFit, 'curves'> {
  const { setup, noise, compared, unknowns, minimum, uncertainty } = fitting;
  const likelihood = logLikelihoodOf(compared, fitting.best?.cost ?? NaN, noise, setup.noise);
  const criterion = (penalty: number): number | null =>
    finiteOrNull(penalty * (unknowns.length + likelihood.parameters) - 2 * likelihood.value);
  const predicted = heldOut.filter(({ output }) => Number.isFinite(output));
  const isFree = (name: string): boolean => unknowns.some(({ parameter }) => parameter.name === name);
  return {
    ...(setup.variant !== undefined && { variant: setup.variant }),
    ...errorOf(compared, noise),
    converged: uncertainty !== undefined && !!minimum?.converged,
    method: minimum?.isGlobal ? 'global' : 'local',
    repeat: setup.repeat,
    ...{ logLikelihood: finiteOrNull(likelihood.value), aic: criterion(2), bic: criterion(Math.log(compared.length)) },
    parameters: fittedParameters(fitting),
    settings: Object.fromEntries(Object.entries(setup.settings).filter(([name]) => !isFree(name))),
    correlations: (uncertainty?.correlations ?? []).map(({ first, second, value }) => {
      const { parameter, participant } = unknowns[second];
      return {
        first: unknowns[first].parameter.name,
        second: parameter.name,
        ...(participant !== undefined && { participant }),
        correlation: value,
      };
    }),
    states: groups(compared, ({ state }) => state).map(([state, some]) => ({
      state,
      scale: some[0].kind === 'number' ? scaleOf(some[0], noise) : null,
      ...errorOf(some),
    })),
    participants: groups(compared, ({ participant }) => participant).flatMap(([participant, some]) =>
      participant === undefined ? [] : [{ participant, ...errorOf(some, noise) }],
    ),
    ...(predicted.length > 0 && { heldOut: errorOf(predicted, noise) }),
    observations: [...compared, ...heldOut].map(({ participant, label, time, value, output }, i) => ({
      ...{ ...(participant !== undefined && { participant }), state: label, time, observed: value },
      ...{ fitted: finiteOrNull(output), residual: finiteOrNull(value - output), heldOut: i >= compared.length },
    })),
    notes: [
      ...methodNotes(fitting),
      ...parameterNotes(fitting),
      ...startNotes(fitting),
      ...residualNotes(fitting),
      ...unpredictedNotes(heldOut),
    ],
  };
}

export function unpredictedNotes(heldOut: readonly Compared[]): Note[] {
  const count = heldOut.filter(({ output }) => !Number.isFinite(output)).length;
  return count > 0
    ? [
        {
          code: 'no-value',
          message: `The fitted model has no value for ${counted(count, 'held-out observation')}, which the error leaves out.`,
        },
      ]
    : [];
}

/** `rate`, or `rate (ann and bo)` */
function namesOf(unknowns: readonly Unknown[]): string[] {
  return groups(unknowns, ({ parameter }) => parameter.name).map(([name, all]) => {
    const participants = all.flatMap(({ participant }) => participant ?? []);
    return participants.length > 0 ? `${name} (${listed(participants, 5)})` : name;
  });
}

function methodNotes({ setup, minimum, absences }: Fitting): Note[] {
  const notes: Note[] = [];
  if (minimum?.isGlobal)
    notes.push({
      code: 'global',
      message: 'The surface is flat, stepped or rough in places, so a global search without derivatives was made.',
    });
  if (setup.isRandom) {
    const means = `the mean of ${counted(setup.repeat, 'run')}, on the same seeds throughout`;
    notes.push({
      code: 'random',
      message: `The model draws at random, so the data are compared with ${means}. Another --seed shows how much the estimates owe to those.`,
    });
  }
  if (absences > 0)
    notes.push({
      code: 'no-value',
      message: `At ${counted(absences, 'point')} the model had no value for some observation. The fit avoided those.`,
    });
  return notes;
}

function parameterNotes({ unknowns, uncertainty }: Fitting): Note[] {
  if (!uncertainty) return [];
  const doubted = unknowns.flatMap((unknown, j) => {
    const { doubt } = uncertainty.variables[j];
    return doubt ? [{ ...unknown, doubt }] : [];
  });
  const notes = groups(doubted, ({ doubt }) => doubt).map(([doubt, some]): Note => {
    const { code, reason, advice } = DOUBTS[doubt];
    return { code, message: `${listed(namesOf(some))}: ${reason}. ${advice}` };
  });
  const cut = unknowns.filter(
    (_, j) => !uncertainty.variables[j].doubt && uncertainty.variables[j].ends?.some(({ isBound }) => isBound),
  );
  if (cut.length > 0)
    notes.push({
      code: 'interval-cut',
      message: `${listed(namesOf(cut))}: the interval ends at a bound of the range, and the data would allow more.`,
    });
  return notes;
}

/** Starts that end within this share of the best have found the same minimum. */
const AGREEMENT = 1e-4;

function startNotes({ minimum, best, units, setup }: Fitting): Note[] {
  const tolerance =
    AGREEMENT * (best?.cost ?? 0) +
    1e-12 * sum(units, ({ observations }) => sum(observations, ({ value }) => value ** 2));
  const split = (minimum?.ends ?? []).flatMap(({ block, costs: all }) => {
    const costs = all.filter(Number.isFinite);
    const lowest =
      block === undefined && setup.own.length === 0 ? Math.min(best?.cost ?? Infinity, ...costs) : Math.min(...costs);
    const agreeing = costs.filter((cost) => cost <= lowest + tolerance).length;
    return all.length > 1 && agreeing < costs.length ? [{ block, agreeing, count: costs.length }] : [];
  });
  const whole = split.find(({ block }) => block === undefined);
  const participants = split.flatMap(({ block }) => units[block ?? -1]?.participant ?? []);
  if (!whole && participants.length === 0) return [];
  const detail = whole ? `: ${whole.agreeing} of ${whole.count} reached the best fit` : ` for ${listed(participants)}`;
  return [
    {
      code: 'starts-disagree',
      message: `The starts disagree${detail}. There are several local minima, and more --starts may find a better one.`,
    },
  ];
}

/** States whose spreads differ by more than this factor cannot be weighed alike. */
const UNEQUAL = 10;
/** From this correlation of successive residuals on, a standard error is too small by a third or more. */
const DEPENDENT = 0.4;

function residualNotes({ compared, noise, setup, uncertainty }: Fitting): Note[] {
  const notes: Note[] = [];
  const numbers = compared.filter(({ kind }) => kind === 'number');
  const sizes = groups(numbers, ({ state }) => state).map(([state, some]) => ({
    state,
    size: deviation(some, ({ value }) => value) || Math.abs(some[0].value),
  }));
  const isExact =
    sum(compared, ({ value, output }) => (value - output) ** 2) <= 1e-12 * sum(compared, ({ value }) => value ** 2);
  const [least = 0, most = 0] = [min(sizes, ({ size }) => size || undefined), max(sizes, ({ size }) => size)];
  if (!isExact && most > UNEQUAL * least && least > 0 && [...noise.values()].every((scale) => scale === 1)) {
    const [large, small] = [most, least].map((size) => sizes.find((each) => each.size === size)?.state);
    const message = `${large} is some ${brief(most / least, 2)} times as large as ${small}, so it decides the fit almost alone. Add --scale auto, or give each a --scale.`;
    notes.push({ code: 'unequal-sizes', message });
  }
  const series = groups(
    compared.filter(({ time }) => time !== undefined),
    ({ participant, label }) => `${participant} ${label}`,
  );
  const residuals = series.map(([, some]) => some.map((each) => (each.value - each.output) / scaleOf(each, noise)));
  const products = residuals.flatMap((values) => pairs(values, (a, b) => a * b));
  const correlation = sum(products) / sum(residuals.flat(), (value) => value ** 2);
  const hasBars = uncertainty?.variables.some(({ ends }) => ends) && setup.noise.variance !== 'none';
  if (hasBars && !isExact && !setup.isRandom && correlation > Math.max(DEPENDENT, 2 / Math.sqrt(products.length))) {
    const message = `Successive residuals are alike (their correlation is ${correlation.toFixed(2)}). The intervals assume independent ones, and so are too narrow.`;
    notes.push({ code: 'dependent-residuals', message });
  }
  return notes;
}
