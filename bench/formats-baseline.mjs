// The levels of cases/formats.mjs as a hand-written program would keep them: a JSON array on each line, one for each step.
//   node formats-baseline.mjs write FILE NODES STEPS
//   node formats-baseline.mjs read FILE                  prints the sum of the last step's levels
//   node formats-baseline.mjs classic FILE NODES STEPS   writes them as the lines of a .tr file, unsorted
import { openSync, readFileSync, writeSync } from 'node:fs';

function write(file, nodes, steps) {
  const descriptor = openSync(file, 'w');
  let levels = Array.from({ length: nodes }, (_, i) => (i + 1) / (3 * nodes));
  for (let step = 0; step < steps; step++) {
    writeSync(descriptor, `${JSON.stringify(levels)}\n`);
    levels = levels.map((x) => 3.9 * x * (1 - x));
  }
}

function classic(file, nodes, steps) {
  const descriptor = openSync(file, 'w');
  let levels = Array.from({ length: nodes }, (_, i) => (i + 1) / (3 * nodes));
  for (let step = 0; step < steps; step++) {
    const after = step + 1 < steps ? `range(${step + 1}, ${steps}, false), ` : '';
    const ranges = `${after}range(${step}, ${step + 1}, true)${step > 0 ? `, range(0, ${step}, false)` : ''}`;
    const atoms = levels.map((x, i) => `level(${i},${x})`);
    writeSync(descriptor, atoms.map((atom) => `atom_trace('${atom}', ${atom}, [${ranges}]).\n`).join(''));
    levels = levels.map((x) => 3.9 * x * (1 - x));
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
({ write, classic, read })[job](file, ...sizes.map(Number));
