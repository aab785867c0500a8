// Finds out by a few runs what part chance has in a fit.
import type { Settings } from '../../model/experiment.js';
import type { Model } from '../../model/model.js';
import { mayDraw } from '../chance.js';
import type { Evaluator } from '../evaluator.js';
import { settingsAt, settingsAtShares } from '../free.js';
import { seedsOf, type Prepared } from '../prepare.js';
import { sobolPoints } from '../sobol-sequence.js';

/** The given settings, and a few from across the ranges. */
function trialSettings(comparable: Settings, { free, seed }: Prepared): Settings[] {
  const ranged = free.filter(({ low, high }) => Number.isFinite(high - low));
  const others = sobolPoints(4, ranged.length, seed).map((shares) => settingsAtShares(ranged, shares));
  return [comparable, ...others.map((settings) => ({ ...comparable, ...settings }))];
}

/** A model that could draw need not: its noise may be set to 0, or reach nothing that is observed. */
export function drawsMatter(
  model: Model,
  scenario: number,
  comparable: Settings,
  prepared: Prepared,
  evaluator: Evaluator,
): boolean {
  const all = trialSettings(comparable, prepared);
  const outcomesUnder = (settings: Settings): string[] =>
    seedsOf(prepared.seed, 6).map((seed) => String(evaluator.run({ scenario, settings, seed })));
  return mayDraw(model, all[1]) && all.some((settings) => new Set(outcomesUnder(settings)).size > 1);
}

const NUDGE = 1e-10;
/** Even a chaotic model seldom magnifies the nudge as much as this. */
const LEAP = 1e-4;

/**
 * Whether the model's own draws stay put while the parameters change, so that the outputs follow smoothly. They do not
 * where a rule that draws binds a value that the parameters move.
 */
export function followsSmoothly(
  scenario: number,
  comparable: Settings,
  prepared: Prepared,
  evaluator: Evaluator,
): boolean {
  const { free, seed } = prepared;
  const changes = trialSettings(comparable, prepared).flatMap((given) => {
    const nudged = settingsAt(
      free,
      free.map(({ name }) => (given[name] as number) * (1 + NUDGE)),
    );
    const [one, other] = [given, nudged].map((settings) => evaluator.run({ scenario, settings, seed }));
    if (typeof one === 'string' || typeof other === 'string') return [];
    return [...one].map((value, i) => Math.abs(1 - other[i] / value));
  });
  return changes.some((change) => change > 0) && !changes.some((change) => change > LEAP);
}
