import { parse } from 'csv-parse/sync';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { aggregateNetwork } from '../aggregate-network.mjs';
import { COMMAND, median } from '../timing.mjs';
import { workload } from '../workloads.mjs';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const atomsIn = (folder, file) => parse(readFileSync(join(folder, file)), { columns: true }).map(({ atom }) => atom);
const sumOfValues = (atoms) => atoms.reduce((sum, atom) => sum + Number(/,([^,]+)\)$/.exec(atom)[1]), 0);

const KINDS = {
  network: { file: 'model.lt', only: 'final(_,_)', resultOf: sumOfValues, megabytes: 400 },
  epidemic: { file: 'model.lt', only: 'final(_)', resultOf: (atoms) => atoms.length, megabytes: 600 },
  aggregate: { file: 'model.leadsto', only: 'final(_,_)', resultOf: sumOfValues, megabytes: 400 },
};

function againstHandWritten(kind, sizes, remark = '', edit = (text) => text, scale = 1) {
  const { file, only, resultOf, megabytes } = KINDS[kind];
  return {
    name: `${kind} ${sizes.join(' ')}${remark && `, ${remark}`}`,
    target: 3,
    megabytes: megabytes * scale,
    prepare(folder) {
      const text = kind === 'aggregate' ? aggregateNetwork(...sizes) : workload(kind, ...sizes);
      if (remark && scale === 1 && edit(text) === text) throw new Error('the edit changed nothing');
      writeFileSync(join(folder, file), edit(text));
      const script = kind === 'aggregate' ? [here('../aggregate-network.mjs')] : [here('../baselines.mjs'), kind];
      return {
        ours: ['leadsto', 'run', file, '--only', only, '-o', 'out.csv'],
        baseline: ['node', ...script, ...sizes.map(String)],
        leastPairs: scale > 1 ? 1 : undefined,
        agree: (_, expected) => Math.abs(resultOf(atomsIn(folder, 'out.csv')) / Number(expected) - 1) < 1e-9,
      };
    },
  };
}

const renamed = (text) =>
  text.replace(/\b(level|wired|drive|sick|meets|immune)\(/g, (_, name) => `z${[...name].reverse().join('')}(`);

const reordered = (text) =>
  text
    .replace(
      'and(wired(i, j, k, a, b), level(i, x), level(j, y), level(k, z), drive(s))',
      'and(level(k, z), level(j, y), drive(s), level(i, x), wired(i, j, k, a, b))',
    )
    .replace(
      'and(sick(i), meets(i, j), not(sick(j)), not(immune(j)))',
      'and(not(immune(j)), not(sick(j)), meets(i, j), sick(i))',
    );

const adding = (rule) => (text) => `${text}${rule}\n`;
const WATCHER = 'leadsto([i:integer], exists([x:real], and(level(i, x), x > 0.3)), high(i), efgh(0.3, 0.3, 2.5, 1.7)).';
// A rule whose effect nothing reads or records is left out, so this one reads it.
const HEEDER = 'leadsto([i:integer], and(done, high(i), i < 0), final(i, 0), efgh(0, 0, 1, 1)).';
const CARER = 'leadsto([i:between(0, 999)], sick(i), tended(i), efgh(0.3, 0.3, 2.5, 1.7)).';

const relay = {
  name: 'relay 100000, against whole-number timing',
  target: 2,
  prepare(folder) {
    const fine = workload('relay', 100_000);
    writeFileSync(join(folder, 'fine.lt'), fine);
    writeFileSync(join(folder, 'whole.lt'), fine.replaceAll('9.998', '9').replaceAll('0.001', '1'));
    const run = (name) => ['leadsto', 'run', `${name}.lt`, '-o', `${name}.csv`];
    // A hop takes 9.999 in the one and 10 in the other.
    const agree = () =>
      atomsIn(folder, 'fine.csv').length === 100_011 && atomsIn(folder, 'whole.csv').length === 100_000;
    return { ours: run('fine'), baseline: run('whole'), agree };
  },
};

const trial = {
  name: 'one SAM-trap trial, within a process',
  async measure() {
    const library = (name) => import(pathToFileURL(join(COMMAND, `../library/${name}.js`)));
    const [{ simulate }, { loadFile }] = await Promise.all([library('index'), library('node')]);
    const file = loadFile(here('../../specs/sam-trap/model.leadsto'));
    const times = Array.from({ length: 41 }, () => {
      const began = performance.now();
      simulate(file);
      return (performance.now() - began) / 1000;
    });
    return { seconds: median(times), note: `the first took ${times[0].toFixed(3)} s` };
  },
};

export default [
  againstHandWritten('network', [1000, 10_000]),
  againstHandWritten('network', [1000, 10_000], 'renamed', renamed),
  againstHandWritten('network', [1000, 10_000], 'reordered', reordered),
  againstHandWritten('network', [1000, 10_000], 'one more rule', adding(`${WATCHER}\n${HEEDER}`)),
  againstHandWritten('network', [10_000, 10_000], 'tenfold', undefined, 10),
  againstHandWritten('epidemic', [10_000, 2000]),
  againstHandWritten('epidemic', [10_000, 2000], 'renamed', renamed),
  againstHandWritten('epidemic', [10_000, 2000], 'reordered', reordered),
  againstHandWritten('epidemic', [10_000, 2000], 'one more rule', adding(CARER)),
  againstHandWritten('epidemic', [100_000, 2000], 'tenfold', undefined, 10),
  againstHandWritten('aggregate', [1000, 10_000]),
  relay,
  trial,
];
