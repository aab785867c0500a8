import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TermTable } from '../../src/core/term-table.js';
import { compareTerms, equalTerms } from '../../src/core/term.js';
import { Translator } from '../../src/core/translator.js';
import { SEEDED, terms } from './arbitrary.js';

const forLists = (check) => fc.assert(fc.property(fc.array(terms, { maxLength: 12 }), check), SEEDED);

test('codes decode to their terms, and are equal and ordered as they are', () => {
  forLists((list) => {
    const table = new TermTable();
    const codes = list.map((term) => table.encode(term));
    expect(codes.map((code) => table.decode(code))).toEqual(list);
    const overPairs = (items, judge) => items.flatMap((a) => items.map((b) => judge(a, b)));
    expect(overPairs(codes, (a, b) => a === b)).toEqual(overPairs(list, equalTerms));
    expect(overPairs(codes, (a, b) => Math.sign(table.compare(a, b)))).toEqual(
      overPairs(list, (a, b) => Math.sign(compareTerms(a, b))),
    );
  });
});

test.each([
  ['a copy', (table) => table.copy()],
  ['a table from another thread', structuredClone],
])('%s keeps its codes, and takes new terms without touching the original', (_, pass) => {
  forLists((list) => {
    const table = new TermTable();
    const codes = list.map((term) => table.encode(term));
    const copy = TermTable.from(pass(table));
    const added = { name: 'added', args: [1, ...list] };
    expect(copy.find(added)).toBeUndefined();
    expect(copy.decode(copy.encode(added))).toEqual(added);
    expect(list.map((term) => copy.find(term))).toEqual(codes);
    expect(table.find(added)).toBeUndefined();
  });
});

test('a translated code stands for the same term', () => {
  forLists((list) => {
    const [from, into] = [new TermTable(), new TermTable()];
    const expected = list.toReversed().map((term) => into.encode(term));
    const codes = list.map((term) => from.encode(term));
    const translator = new Translator(from, into);
    expect(codes.map((code) => translator.translate(code))).toEqual(expected.toReversed());
  });
});

test('minus zero inside a compound is zero, however large the table has grown', () => {
  const table = new TermTable();
  const zero = table.compound([table.encode('f'), -0]);
  for (let i = 1; i < 5000; i++) table.encode({ name: 'f', args: [i / 7] });
  expect(table.encode({ name: 'f', args: [0] })).toBe(zero);
  expect(table.decode(zero)).toEqual({ name: 'f', args: [0] });
  expect(table.size).toBe(5001);
});
