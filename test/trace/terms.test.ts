import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeText } from '../../src/core/decode.js';
import { parsePattern, parseTerm } from '../../src/core/parse-term.js';
import { formatPattern } from '../../src/core/pattern.js';
import { formatTerm } from '../../src/core/term.js';
import { SEEDED, terms } from './arbitrary.js';
import { faultOf } from './support.js';

test.each([false, true])('every term reads back from its text, with loose %s', (loose) => {
  fc.assert(
    fc.property(terms, (term) => void expect(parseTerm(formatTerm(term), { loose })).toEqual(term)),
    { ...SEEDED, numRuns: SEEDED.numRuns * 10 },
  );
});

test.each([
  [' mood ( Kim , 0.70 ) ', "mood('Kim',0.7)"],
  ['mood(kim) = −.5', 'mood(kim,-0.5)'],
  ['says(a, ‘x,y’, "z")', "says(a,'x,y',z)"],
  ["'it''s'", "'it\\'s'"],
  ['input(a) | seen(b) | c', 'input(a)|seen(b)|c'],
  ["'-'(1, '-'(2, 3))", '1-(2-3)'],
  ['f(1 - 2 * 3, -4, [a, []])', 'f(1-2*3,-4,[a,[]])'],
  ['f(1e-009, 2.0, -0)', 'f(1e-9,2,0)'],
])('%s is %s', (text, canonical) => {
  expect(formatTerm(parseTerm(text))).toBe(canonical);
});

test.each([
  ['final(_, X)', 'final(_,X)'],
  ['mood/2', 'mood(_,_)'],
  ["mood('Kim') = V", "mood('Kim',V)"],
])('the pattern %s is %s', (text, canonical) => {
  expect(formatPattern(parsePattern(text))).toBe(canonical);
});

test.each([
  ['f(a', /a \) is missing/],
  ['[a', /a ] is missing/],
  ['f(a))', /closes nothing/],
  ['two words', /is not a name/],
  ['3(a)', /number cannot take arguments/],
  ["'open", /closing ' is missing/],
  ['1e999', /too large/],
  [`${'a+'.repeat(100_000)}a`, /nested more than 300/],
  ['('.repeat(100_000), /nested more than 300/],
])('refuses text %#', (text, message) => {
  for (const loose of text.includes(' ') ? [false] : [false, true])
    expect(faultOf(() => parseTerm(text, { loose })).message).toMatch(message);
});

test.each([
  ['UTF-8', Buffer.from('zoë “€”\r\nb\rc')],
  ['UTF-8 with a mark', Buffer.from('\ufeffzoë “€”\nb\nc')],
  ['UTF-16', Buffer.from('\ufeffzoë “€”\r\nb\r\nc', 'utf16le')],
  ['UTF-16 without a mark', Buffer.from('zoë “€”\nb\nc', 'utf16le').swap16()],
  ['Windows-1252', Buffer.from('zo\xeb \x93\x80\x94\r\r\nb\nc', 'latin1')],
])('decodes %s', (_, bytes) => {
  expect(decodeText(bytes)).toBe('zoë “€”\nb\nc');
});
