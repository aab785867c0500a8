import { parse } from 'csv-parse/sync';
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseTerm } from '../../src/core/parse-term.js';
import { simulate } from '../../src/engine/simulate.js';
import { referenceSimulate } from '../reference/simulate.js';
import { classicModel, linesOf } from '../support/models.js';

const folder = new URL('../conformance/simulation/', import.meta.url);
const read = (name) => readFileSync(new URL(name, folder), 'utf8');
const cases = readdirSync(folder).filter((name) => name.endsWith('.lt'));

test('all 24 cases are here', () => expect(cases).toHaveLength(24));

test.each(cases)('%s', (name) => {
  const expected = linesOf(
    parse(read(name.replace(/lt$/, 'csv')), { columns: true }).map((row) => ({
      atom: parseTerm(row.atom),
      start: Number(row.start),
      end: Number(row.end),
      truth: row.value,
    })),
  );
  const model = classicModel(read(name));
  expect(linesOf(simulate(model).intervals())).toEqual(expected);
  expect(linesOf(simulate(model, { onFiring() {} }).intervals())).toEqual(expected);
  expect(linesOf(referenceSimulate(model).intervals())).toEqual(expected);
});
