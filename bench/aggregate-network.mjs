// A network in which each node sums ten weighted inputs: the model's text, and the same written by hand.
//   node aggregate-network.mjs NODES STEPS     prints the sum of the last levels
import { pathToFileURL } from 'node:url';
import { generator } from './workloads.mjs';

const INPUTS = 10;

function inputsOf(nodes) {
  const below = generator(4);
  return Array.from({ length: nodes }, () => {
    const sources = new Set();
    while (sources.size < INPUTS) sources.add(below(nodes));
    return [...sources].sort((a, b) => a - b).map((from) => ({ from, weight: (1 + below(12)) / 100 }));
  });
}

export const aggregateNetwork = (nodes, steps) => `time 0 to ${steps + 1}
sort Node = 0 to ${nodes - 1}
state level(Node): real
state weight(Node, Node): real
state final(Node): real
state drive: real
state done

given level(I) = 0.1 initially
given drive = 1 during 0 to 7 every 20
given drive = 0 during 7 to 20 every 20
given done at ${steps - 1}

rule update:
  level(I) = X and drive = S and Input = sum(W * level(J) for J, W where weight(J, I) = W)
  ->> level(I) = X + 0.2 * (1 / (1 + exp(4 * (0.7 - Input - 0.5 * S))) - X)

rule report:
  done and level(I) = X ->> final(I) = X

${inputsOf(nodes)
  .map((inputs, to) => `given ${inputs.map(({ from, weight }) => `weight(${from}, ${to}) = ${weight}`).join(', ')}`)
  .join('\n')}
`;

function byHand(nodes, steps) {
  const inputs = inputsOf(nodes).flat();
  const from = Int32Array.from(inputs, (input) => input.from);
  const weight = Float64Array.from(inputs, (input) => input.weight);
  const level = new Float64Array(nodes * steps).fill(0.1, 0, nodes);
  for (let t = 0, now = 0; t < steps - 1; t++, now += nodes) {
    const s = t % 20 < 7 ? 1 : 0;
    for (let i = 0; i < nodes; i++) {
      let input = 0;
      for (let k = i * INPUTS; k < (i + 1) * INPUTS; k++) input += weight[k] * level[now + from[k]];
      const x = level[now + i];
      level[now + nodes + i] = x + 0.2 * (1 / (1 + Math.exp(4 * (0.7 - input - 0.5 * s))) - x);
    }
  }
  return level.subarray(nodes * (steps - 1)).reduce((sum, x) => sum + x, 0);
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) console.log(byHand(...process.argv.slice(2).map(Number)));
