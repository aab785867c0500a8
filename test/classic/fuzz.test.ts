import { expect, test } from 'vitest';
import { convertClassic } from '../../src/classic/convert.js';
import { LeadstoError } from '../../src/core/diagnostic.js';
import { simulate } from '../../src/engine/simulate.js';
import { referenceSimulate } from '../reference/simulate.js';
import { classicModel, linesOf } from '../support/models.js';
import { randomModel } from './random-models.js';
import { conformanceFiles, dice, loadModel, loadProperties, readTraces, SCALE } from './support.js';

const limits = { expansion: 5000, atoms: 5000, rounds: 200 };

const TOKEN = /'(?:[^'\\\n]|\\.)*'|\w+(?:\.\d+)?|\s+|[^]/g;
const ODD = [
  ...`( ) [ ] , . | : ' " \\ % /* - _ X [] {} 0 -1 1e308 1e-320 0.5 and not forall(x) exists([],a) pxor([]) @nil mininf
  maxinf real interval 'TRACE' 'SUBSORT'(a) x:real between(1,x) constructor __proto__ toString '' qterm(a) a|b 1/0 sum([],1)`.split(
    /\s+/,
  ),
  '\0',
  '\ud800',
  '\n',
];

/** Swaps, drops and repeats tokens, or whole terms, which keeps many of the results readable. */
function mutate(text, { below, pick }) {
  const tokens = text.match(TOKEN);
  const termAt = (from) => {
    let to = from + 1;
    for (let open = 0; to < tokens.length && (open > 0 || tokens[to] === '('); to++)
      open += Number(tokens[to] === '(') - Number(tokens[to] === ')');
    return to - from;
  };
  const word = () => pick([...tokens.keys()].filter((i) => /^[\w']/.test(tokens[i])));
  for (let edits = 1 + below(2); edits > 0; edits--) {
    const [anywhere, here, there] = [below(tokens.length), word(), word()];
    const kind = below(8);
    if (kind === 0) tokens.splice(anywhere, 1 + below(3));
    else if (kind === 1) tokens.splice(anywhere, 0, pick(ODD));
    else if (kind < 4) tokens.splice(here, termAt(here), pick(ODD));
    else if (kind < 6) tokens[here] = tokens[there];
    else tokens.splice(here, termAt(here), ...tokens.slice(there, there + termAt(there)));
  }
  return tokens.join('');
}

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
    const files = conformanceFiles(extension).map(({ text }) => text);
    if (extension === '.lt') files.push(...random.times(6, randomModel));
    const outcomes = { read: 0, refused: 0 };
    for (let i = 0; i < 400 * SCALE; i++) {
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
    expect(Math.min(outcomes.read, outcomes.refused)).toBeGreaterThan(10);
  },
  60_000 * SCALE,
);

test(
  'random classic models agree with the reference evaluator',
  () => {
    for (let seed = 0; seed < 60 * SCALE; seed++) {
      const text = randomModel(seed);
      const model = classicModel(text);
      const expected = linesOf(referenceSimulate(model, { seed }).intervals());
      expect(linesOf(simulate(model, { seed }).intervals()), `seed ${seed}\n${text}`).toEqual(expected);
    }
  },
  60_000 * SCALE,
);
