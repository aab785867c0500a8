// The network's levels as a hand-written program would keep them: a JSON array on each line, one for each step.
//   node formats-baseline.mjs write FILE NODES STEPS
//   node formats-baseline.mjs read FILE                  prints the sum of the last step's levels
import { openSync, readFileSync, writeSync } from 'node:fs';
import { wiring } from './workloads.mjs';

function write(file, nodes, steps) {
  const wires = wiring(nodes);
  const descriptor = openSync(file, 'w');
  let level = new Array(nodes).fill(0.1);
  for (let step = 0; step < steps; step++) {
    writeSync(descriptor, `${JSON.stringify(level)}\n`);
    const drive = step % 20 < 7 ? 1 : 0;
    const next = new Array(nodes).fill(0.1);
    for (let i = 0; i < nodes; i++) {
      const { left, right, a, b } = wires[i];
      const goal = 1 / (1 + Math.exp(4 * (0.7 - a * level[left] - b * level[right] - 0.5 * drive)));
      next[i] = level[i] + 0.2 * (goal - level[i]);
    }
    level = next;
  }
}

function read(file) {
  const bytes = readFileSync(file);
  const steps = [];
  for (let at = 0, end; (end = bytes.indexOf(10, at)) >= 0; at = end + 1) {
    steps.push(JSON.parse(bytes.toString('latin1', at, end)));
  }
  console.log(steps.at(-1).reduce((sum, level) => sum + level, 0));
}

const [job, file, ...sizes] = process.argv.slice(2);
({ write, read })[job](file, ...sizes.map(Number));
