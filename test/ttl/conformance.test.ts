import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadFile } from '../../src/node/sources.js';
import { readTraceFile } from '../../src/node/traces.js';
import { check } from '../../src/ttl/check.js';

const FOLDER = join(import.meta.dirname, '../conformance/checking');
const VERDICTS = readFileSync(join(FOLDER, 'verdicts.csv'), 'utf8')
  .trim()
  .split(/\r?\n/)
  .slice(1)
  .map((line) => line.split(','));

test('there are 44 verdicts of the original checker', () => expect(VERDICTS).toHaveLength(44));

test.each(VERDICTS)('%s: %s on %s %s', (file, name, paths, verdict) => {
  const properties = loadFile(join(FOLDER, file)).properties.filter((property) => property.name === name);
  const traces = paths.split(' ').flatMap((path) => readTraceFile(join(FOLDER, path)));
  for (const evidence of [true, false]) {
    expect(check(properties, traces, { evidence }).results).toMatchObject([
      { verdict, vacuous: name === 'jam_is_vacuous_on_ferry' },
    ]);
  }
});
