import { expect, test } from 'vitest';
import { LeadstoError } from '../../src/core/diagnostic.js';
import { simulate } from '../../src/engine/simulate.js';
import { Refusal } from '../reference/formulas.js';
import { referenceSimulate } from '../reference/simulate.js';
import { classicModel, exactLinesOf, model } from '../support/models.js';
import { randomClassicModel, randomModel } from './random-models.js';
import { solvingWhole } from './ways.js';

/** MORE_SEEDS=20 searches twenty times as far. */
const MORE = Number(process.env.MORE_SEEDS ?? 1);

function outcomeOf(run) {
  try {
    return exactLinesOf(run().intervals());
  } catch (problem) {
    if (problem instanceof Refusal) return problem.message;
    if (problem instanceof LeadstoError) return problem.diagnostics[0].code;
    throw problem;
  }
}

test.each([
  { notation: 'classic', size: 3, count: 100, write: randomClassicModel, load: classicModel },
  { notation: 'new', size: 3, count: 40, write: randomModel, load: model },
  { notation: 'new', size: 18, count: 2, write: randomModel, load: model },
])(
  'random models in the $notation notation, of size $size, agree with the reference',
  { timeout: 60_000 * MORE },
  ({ size, count, write, load }) => {
    let lively = 0;
    for (let seed = 0; seed < count * MORE; seed++) {
      const text = write(seed, size);
      const loaded = load(text);
      const expected = outcomeOf(() => referenceSimulate(loaded, { seed }));
      const run = (each, options) => outcomeOf(() => simulate(each, { seed, ...options }));
      const where = `seed ${seed}:\n${text}\n`;
      expect(run(loaded), where).toEqual(expected);
      expect(run(loaded, { onFiring() {}, onWarning() {} }), where).toEqual(expected);
      expect(run({ ...loaded, rules: loaded.rules.toReversed() }), where).toEqual(expected);
      for (const share of [0, 0.7])
        expect(
          solvingWhole(share, () => run(loaded)),
          where,
        ).toEqual(expected);
      if (Array.isArray(expected) && expected.length > 10) lively++;
    }
    expect(lively).toBeGreaterThan((count * MORE) / 2);
  },
);
