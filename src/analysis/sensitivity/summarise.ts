import { counted, listed } from '../../core/text.js';
import { brief } from '../../trace/text-digits.js';
import { finiteOrNull, percent, type Note } from '../notes.js';
import { intervalOf, morrisEffects, sobolIndices, spreadOf, type Bootstrapped, type Outputs } from './estimators.js';
import type { MeasureSpread, MorrisEffect, SensitivityResult, SobolIndex } from './result.js';

/** The runs of one sample: at its base point, with each factor changed, and for Sobol's method at the other point. */
export interface Sample {
  readonly numbers: readonly (Float64Array | undefined)[];
  /** How far each factor was changed, as a share of its range. */
  readonly steps: readonly number[];
}

export interface Design {
  readonly method: SensitivityResult['method'];
  /** The parameters. The seed is one more factor if `hasChance`. */
  readonly names: readonly string[];
  readonly hasChance: boolean;
  readonly seed: number;
}

export interface Summary {
  readonly spread: MeasureSpread;
  readonly indices: SobolIndex[];
  readonly effects: MorrisEffect[];
  readonly notes: Note[];
}

/** Two parameters whose difference is surely less than this share are equals, and need no order. */
const NEGLIGIBLE = 0.1;
/** With fewer samples than this, the bootstrap's own intervals cannot be trusted. */
const FEWEST = { sobol: 64, morris: 8 };

/** All that the samples say about the output at one position of the runs' numbers. */
export function summarise(
  measure: string,
  position: number,
  all: readonly Sample[],
  design: Design,
  resamples: number,
): Summary {
  const { method, names, hasChance, seed } = design;
  const samples = all.filter(({ numbers }) => numbers.every((run) => Number.isFinite(run?.[position])));
  const column = (run: number): number[] => samples.map(({ numbers }) => (numbers.at(run) as Float64Array)[position]);
  const factors = Array.from({ length: names.length + Number(hasChance) }, (_, j) => j);
  const outputs: Outputs = {
    base: column(0),
    other: method === 'sobol' ? column(-1) : [],
    changed: factors.map((j) => column(j + 1)),
  };
  const { mean, sd } = spreadOf(outputs);
  const isKnown = samples.length >= Math.max(2, all.length / 2);
  const steps = factors.map((j) => samples.map((sample) => sample.steps[j]));
  const sobol = isKnown && method === 'sobol' && sd > 0 ? sobolIndices(outputs, resamples, seed) : [];
  const morris = isKnown && method === 'morris' ? morrisEffects(outputs, steps, resamples, seed) : [];
  const sizes = [...sobol.map(({ total }) => total), ...morris.map(({ muStar }) => muStar)];
  const chance = sizes.length === 0 ? null : hasChance ? finiteOrNull(sizes[names.length].value) : 0;
  const unranked = sizes.length > 0 ? rankingNotes(measure, sizes.slice(0, names.length), samples.length, design) : [];
  const notes = [...unranked];
  const note = (code: string, message: string): unknown => notes.push({ code, message });
  if (samples.length < all.length) {
    const cause = `${measure} has no value in some run of ${all.length - samples.length} of the ${counted(all.length, 'sample')}`;
    const outcome = isKnown ? 'Those are left out, which can bias the result.' : 'That leaves too few to say anything.';
    note('no-value', `${cause}. ${outcome} Narrow the ranges, or give it a value with "otherwise".`);
  }
  if (isKnown && sd === 0)
    note('no-variance', `${measure} is ${brief(mean)} in every sample, so no parameter was seen to matter to it.`);
  if (chance && method === 'sobol') {
    const advice =
      chance > NEGLIGIBLE
        ? ' A total index includes how the parameter changes what chance does. --repeat averages chance away.'
        : '';
    note('chance', `${percent(chance)} of the variance of ${measure} is only chance.${advice}`);
  } else if (chance)
    note(
      'chance',
      `Chance alone gives ${measure} a mean effect of ${brief(chance, 3)}, so one of that size means nothing.`,
    );
  const rows = names.map((name) => ({ measure, name }));
  return {
    spread: {
      measure,
      n: samples.length,
      mean: finiteOrNull(mean),
      sd: finiteOrNull(sd),
      chance,
      ranked: sizes.length > 0 && unranked.length === 0,
    },
    indices: (method === 'sobol' ? rows : []).map((row, j) => {
      const [first, total] = [sobol[j]?.first, sobol[j]?.total];
      return {
        ...{ ...row, first: finiteOrNull(first?.value), total: finiteOrNull(total?.value) },
        ...{
          firstLow: finiteOrNull(first?.low),
          firstHigh: finiteOrNull(first?.high),
          totalLow: finiteOrNull(total?.low),
          totalHigh: finiteOrNull(total?.high),
        },
      };
    }),
    effects: (method === 'morris' ? rows : []).map((row, j) => {
      const { mu, sigma, muStar } = morris[j] ?? {};
      return {
        ...{ ...row, mu: finiteOrNull(mu), muStar: finiteOrNull(muStar?.value) },
        ...{ muStarLow: finiteOrNull(muStar?.low), muStarHigh: finiteOrNull(muStar?.high), sigma: finiteOrNull(sigma) },
      };
    }),
    notes,
  };
}

/** Neighbours in the order are told apart if their difference keeps its sign in 95% of the resamples. */
function rankingNotes(
  measure: string,
  sizes: readonly Bootstrapped[],
  count: number,
  { names, method }: Design,
): Note[] {
  const order = [...sizes.keys()].sort((a, b) => sizes[b].value - sizes[a].value);
  const negligible = NEGLIGIBLE * (method === 'sobol' ? 1 : 2 * sizes[order[0]].value);
  const pairs = order.slice(1).flatMap((lesser, k) => {
    const { low, high } = intervalOf(sizes[order[k]].resampled.map((value, i) => value - sizes[lesser].resampled[i]));
    return low > 0 || Math.max(-low, high) <= negligible ? [] : [`${names[order[k]]} from ${names[lesser]}`];
  });
  if (pairs.length === 0 && count >= FEWEST[method]) return [];
  const cause = pairs.length > 0 ? `: they do not tell ${listed(pairs, 4)}` : '';
  const more = Math.max(4 * 2 ** Math.ceil(Math.log2(count)), FEWEST[method]);
  const message = `${counted(count, 'sample')} are too few to rank the parameters for ${measure}${cause}. Try --samples ${more}.`;
  return [{ code: 'too-few-samples', message }];
}
