import { parse } from 'csv-parse/sync';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { VARIANTS } from '../everyday-variants.mjs';

const here = (path) => fileURLToPath(new URL(`../everyday/${path}`, import.meta.url));
const rowsIn = (path) => parse(readFileSync(path), { columns: true });
const isNear = (result, expected) => Math.abs(result / Number(expected) - 1) < 1e-9;

function commandFor(model, folder) {
  if (model === 'outbreak') {
    return {
      ours: ['leadsto', 'experiment', 'model.leadsto', '--jobs', '1', '-o', 'out'],
      // A finished folder would be opened, and nothing run.
      beforeEach: () => rmSync(join(folder, 'out'), { recursive: true, force: true }),
      result: () => rowsIn(join(folder, 'out', 'runs.csv')).reduce((sum, row) => sum + Number(row.result), 0),
    };
  }
  return {
    ours: ['leadsto', 'run', 'model.leadsto', '--only', 'result(_)', '-o', 'out.csv'],
    result: () => Number(/\((.*)\)/.exec(rowsIn(join(folder, 'out.csv'))[0].atom)[1]),
  };
}

function everyday(model, remark = '', edit = (text) => text) {
  return {
    name: `${model}${remark && `, ${remark}`}`,
    target: 3,
    prepare(folder) {
      writeFileSync(join(folder, 'model.leadsto'), edit(readFileSync(here(`${model}.leadsto`), 'utf8')));
      const { result, ...command } = commandFor(model, folder);
      const baseline = ['node', here('baselines.mjs'), model];
      return { ...command, baseline, leastPairs: 3, agree: (_, expected) => isNear(result(), expected) };
    },
  };
}

export default Object.entries(VARIANTS).flatMap(([model, variants]) => [
  everyday(model),
  ...Object.entries(variants).map(([remark, edit]) => everyday(model, remark, edit)),
]);
