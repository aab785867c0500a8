import { expect, test } from 'vitest';
import { convertClassic } from '../../src/classic/convert.js';
import { LeadstoError } from '../../src/core/diagnostic.js';
import { simulate } from '../../src/engine/simulate.js';
import { referenceSimulate } from '../reference/simulate.js';
import { classicModel, linesOf } from '../support/models.js';
import { mutate } from './mutate.js';
import { randomModel } from './random-models.js';
import { conformanceFiles, dice, loadModel, loadProperties, readTraces, SCALE } from './support.js';

const limits = { expansion: 5000, atoms: 5000, rounds: 200 };

function runBriefly(text) {
  for (const model of loadModel(text, { limits }).models.slice(0, 2))
    simulate({ ...model, end: Math.min(model.end, model.start + 5) }, { limits });
}

test.each([
  ['.lt', runBriefly],
  ['.fm', (text) => loadProperties(text, { limits })],
  ['.tr', (text) => readTraces(text, limits)],
])(
  'a mutated %s file gives a result or a diagnostic',
  (extension, read) => {
    const random = dice(extension.charCodeAt(1));
    const files = conformanceFiles(extension).map(({ text }) =>
      extension === '.fm' ? text.split('\n', 5).join('\n') : text,
    );
    if (extension === '.lt') files.push(...random.times(3, randomModel));
    const outcomes = { read: 0, refused: 0 };
    for (let i = 0; i < 200 * SCALE; i++) {
      const text = mutate(random.pick(files), random);
      try {
        read(text);
        if (extension !== '.tr') convertClassic({ name: `mutant${extension}`, text }, limits);
        outcomes.read++;
      } catch (thrown) {
        if (!(thrown instanceof LeadstoError)) throw new Error(`A crash on:\n${text}`, { cause: thrown });
        expect(thrown.diagnostics.length, text).toBeGreaterThan(0);
        outcomes.refused++;
      }
    }
    expect(Math.min(outcomes.read, outcomes.refused)).toBeGreaterThan(5);
  },
  120_000 * SCALE,
);

test(
  'random classic models agree with the reference evaluator',
  () => {
    for (let seed = 0; seed < 25 * SCALE; seed++) {
      const text = randomModel(seed);
      const model = classicModel(text);
      const expected = linesOf(referenceSimulate(model, { seed }).intervals());
      expect(linesOf(simulate(model, { seed }).intervals()), `seed ${seed}\n${text}`).toEqual(expected);
    }
  },
  120_000 * SCALE,
);
