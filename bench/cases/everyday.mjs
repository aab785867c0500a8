import { parse } from 'csv-parse/sync';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { TENFOLD, VARIANTS } from '../everyday-variants.mjs';
import { LIFE } from '../life.mjs';
import { timeProcess, weighProcess } from '../timing.mjs';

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

const asItIs = (text) => text;

/** `edits` has one for the model, and may have one for the baselines. */
function everyday(model, remark = '', [edit = asItIs, editBaselines = asItIs] = [], leastPairs = 3) {
  return {
    name: `${model}${remark && `, ${remark}`}`,
    target: 3,
    prepare(folder) {
      writeFileSync(join(folder, 'model.leadsto'), edit(readFileSync(here(`${model}.leadsto`), 'utf8')));
      writeFileSync(join(folder, 'baselines.mjs'), editBaselines(readFileSync(here('baselines.mjs'), 'utf8')));
      const { result, ...command } = commandFor(model, folder);
      const baseline = ['node', 'baselines.mjs', model];
      return { ...command, baseline, leastPairs, agree: (_, expected) => isNear(result(), expected) };
    },
  };
}

/** A plain `leadsto run`, which keeps every atom and prints a timeline. */
function wholeTrace(model) {
  return {
    name: `${model}, whole trace`,
    measure(folder) {
      const { seconds, megabytes } = weighProcess(['leadsto', 'run', here(`${model}.leadsto`)], folder);
      const baselineSeconds = timeProcess(['node', here('baselines.mjs'), model], folder).seconds;
      return { seconds, megabytes, baselineSeconds };
    },
  };
}

const life = {
  name: 'life',
  target: 3,
  prepare(folder) {
    writeFileSync(join(folder, 'model.leadsto'), LIFE);
    const { ours, result } = commandFor('life', folder);
    return { ours, baseline: ['node', here('../life.mjs')], agree: (_, expected) => isNear(result(), expected) };
  },
};

export default [
  ...Object.entries(VARIANTS).flatMap(([model, variants]) => [
    everyday(model),
    ...Object.entries(variants).map(([remark, edit]) => everyday(model, remark, [edit])),
    everyday(model, 'tenfold', TENFOLD[model], 1),
    ...(model === 'outbreak' ? [] : [wholeTrace(model)]),
  ]),
  life,
];
