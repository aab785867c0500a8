import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatDiagnostic, LeadstoError, textOf } from '../../src/core/diagnostic.js';
import { simulate } from '../../src/engine/simulate.js';
import * as paper from './paper.js';
import { load } from './support.js';

function faultsOf(...args) {
  try {
    load(...args);
  } catch (thrown) {
    if (thrown instanceof LeadstoError) return thrown.diagnostics;
    throw thrown;
  }
  return [];
}

test('a message shows the place, the cause and the way out', () => {
  const [fault] = faultsOf('c morning {}\nS Early {} {\n  mornign {{} 1}\n}');
  expect(formatDiagnostic(fault)).toBe(
    [
      'mind.scream:3:3: error: There is no concept mornign. [scream-unknown-name]',
      '    3 |   mornign {{} 1}',
      '      |   ^^^^^^^',
      '  help: Did you mean morning? If not, declare it: c mornign {}',
    ].join('\n'),
  );
});

test.each([
  ['xq Fed {} {}', 'xq', 'Did you mean XQ?'],
  ['c eats (A B)', '(A', 'go in braces'],
  ['c eats {A B', '{', 'never closed'],
  ['c eats {A B}}', '}', 'closes nothing'],
  ['c eats', '', 'the end of the file'],
  ['// note', '//', 'starts with #'],
  ['include "more', '"more', 'never closed'],
  ['c a {} S X {} {a {{} 0,5}}', ',', 'with a point'],
  ['c a {X} S Y {} {a {{0,5} 1}}', ',', 'with a point'],
  ['c a {} S X {} {a {{} –1}}', '–1', 'Write numbers like'],
  ['c a {} S X {} {a {{} 1e999}}', '1e999', 'too large'],
  ['c a {} S X {} {a 1}', '1', 'The form is: S Breakfasts'],
  ['c a {} S X {} {a {{} 1}} {bias 1}', 'bias', 'The one option here is ii'],
  ['c a {} S X {} {a {{} 1}} {ii -1}', '-1', '0 or more'],
  ['c a {} cee a 2 fear 1 1', '2', 'announces 2 emotions, and lists 1'],
  ['c a {} cee a 1 fear 1 1 anger 1 1', '1', 'announces 1 emotions, and lists 2'],
  ['c a {} cee a 1 fear -1 1', '-1', '0 or more'],
  ['c a {} cee a 1 fear 1 1 cee a 1 fear 2 1', 'fear', 'The effect of a on fear is given twice'],
  ['c a {} cee a 1 fear 1 1 S X {} {fear::Hihg {{} 1}}', 'fear::Hihg', 'Did you mean fear::High?'],
  ['c a {} cee a 1 anger 1 1 decay angre 5', 'angre', 'Did you mean anger?'],
  ['c eats {A B} S X {A} {eats {{A} 1}}', 'eats', 'eats has 2 slots, and is used here with 1 slot'],
  ['c eats {A B} raw eats 1', 'eats', 'used here with no slots'],
  ['c eats {A B} S X {A} {eats {{A Food} 1}}', 'Food', 'make the pattern an XQ'],
  ['c a {} S X {Who} {a {{} 1}}', 'Who', 'No cue fills'],
  ['c a {} S X {} {a {{} 1}} XQ X {} {a {{} 1}}', 'X', 'two patterns'],
  ['c eats {A A}', 'A', 'names two slots'],
  ['c a {} ca a {} {go {{Home} 1}}', 'Home', 'double quotes'],
  ['c a {} ca a {} {none {{} 1}}', 'none', 'stands for no action'],
  ['c a {} ca a {} {go {{} 0}}', '0', 'above 0'],
  ['set capacty 3', 'capacty', 'Did you mean capacity?'],
  ['set capacity 2.5', '2.5', 'whole number'],
  ['set activation tanh', 'tanh', 'min or atan'],
  ['fuzzy fear {Low 0} {width 0}', 'fuzzy fear', 'need a width'],
  ['profile timid {c a {}}', 'c', 'in a profile starts with one of: cee, raw'],
  ['include "missing.scream"', '"missing.scream"', 'missing.scream'],
])('%s', (text, marked, words) => {
  const [fault] = faultsOf(text);
  expect([fault.span.source.name, textOf(fault.span)]).toEqual(['mind.scream', marked]);
  expect(`${fault.message} ${fault.suggestion}`).toContain(words);
});

test("the paper's examples load together, with a warning for each concept that it leaves undeclared", () => {
  const warned = load(paper.EVERY_EXAMPLE).warnings.map(({ span }) => textOf(span));
  expect(warned.sort()).toEqual(['Task-some-other-loc-cmd', 'clown', 'rcv-move-command', 'self-at']);
});

test('a fault in an included file is placed there, and files may include each other', () => {
  const [fault] = faultsOf('c clown {} include "more.scream"', '', {
    'more.scream': 'include "mind.scream" raw clwon 1',
  });
  expect([fault.span.source.name, textOf(fault.span)]).toEqual(['more.scream', 'clwon']);
});

test.each(['raw(ann, clwon) = 1', 'raw(ann, clown(1)) = 1', 'profile(ann, timd)', "tuning(ann, 'capacty') = 1"])(
  'the using model cannot say %s',
  (fact) => {
    const [fault] = faultsOf('c clown {} profile timid {}', `given ${fact}`);
    expect(fault.span.source.name).toBe('model.leadsto');
  },
);

test('a pattern whose cues combine in too many ways is refused', () => {
  const slots = Array.from({ length: 12 }, (_, i) => `X${i}`);
  const cues = slots.map((slot) => `a {{${slot}} 1} b {{${slot}} 1}`);
  expect(faultsOf(`c a {X} c b {X} S Wide {${slots.join(' ')}} {${cues.join(' ')}}`)[0].code).toBe('scream-too-wide');
});

test('a damaged file runs, or is refused with a place in that file', () => {
  const additions = `c clown {} raw clown 1 raw morning 1 decay eats 3 set capacity 2 profile timid {raw noon 1}
    fuzzy fear {Low 0 High 1} {width 0.3} ca Breakfasts {ID} {greet {{ID "hello"} 1}}`;
  const pieces = (paper.EVERY_EXAMPLE + additions).match(/[{}]|[^\s{}]+/g);
  const odd = ['', '-0', '1e-7', '1e21', 'none', 'constructor', '__proto__', "'", '"\'\\"', '#', 'A', '_', 'fear'];
  const piece = fc.oneof(
    fc.constantFrom(...pieces),
    fc.constantFrom(...odd),
    fc.string({ unit: 'binary', maxLength: 3 }),
  );
  const edits = fc.array(fc.tuple(fc.nat(pieces.length - 1), piece), { minLength: 1, maxLength: 2 });
  let ran = 0;
  fc.assert(
    fc.property(edits, (changes) => {
      const text = changes.reduce((changed, [at, by]) => changed.with(at, by), pieces).join(' ');
      const faults = faultsOf(text);
      for (const { code, span } of faults) {
        expect(code).toMatch(/^scream-/);
        expect(span.source.text).toBe(text);
        expect(span.from <= span.to && span.to <= text.length).toBe(true);
      }
      if (faults.length === 0 && ran++ < 12) simulate({ ...load(text).models[0], end: 2 });
    }),
    { seed: 8, numRuns: 300 },
  );
  expect(ran).toBeGreaterThan(10);
});
