import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { script, WATCHED } from '../role-matrices.mjs';

const BASELINE = fileURLToPath(new URL('../role-matrices.mjs', import.meta.url));

function matrices(name, steps, only, target) {
  return {
    name,
    target,
    prepare(folder) {
      writeFileSync(join(folder, 'model.m'), script(steps));
      const last = () => {
        const rows = readFileSync(join(folder, 'out.csv'), 'utf8').trim().split('\n');
        return Number(rows.at(-1).split(',')[rows[0].trim().split(',').indexOf(`level(x${WATCHED})`)]);
      };
      return {
        ours: ['leadsto', 'run', 'model.m', '--only', only, '--layout', 'table', '-o', 'out.csv'],
        baseline: ['node', BASELINE, String(steps)],
        leastPairs: 3,
        agree: (_, expected) => Math.abs(last() / Number(expected) - 1) < 1e-9,
      };
    },
  };
}

export default [
  matrices('131 states, 1,000 steps, all levels written', 1000, 'level(_,_)'),
  matrices('131 states, 300,000 steps, one level written', 300_000, `level(x${WATCHED},_)`, 3),
];
