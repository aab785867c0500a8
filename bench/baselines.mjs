// Each workload written by hand for that one job: the floor that a general engine is measured against.
//   node baselines.mjs network NODES STEPS     prints the sum of the levels in final(_, _)
//   node baselines.mjs epidemic PEOPLE STEPS   prints the number of final(_) atoms
//   node baselines.mjs answered FILE.csv       prints the number of requests not granted within 10
//   node baselines.mjs asked_first FILE.csv    prints the number of grants with no earlier request
import { readFileSync } from 'node:fs';
import { contacts, wiring } from './workloads.mjs';

function network(nodes, steps) {
  const wires = wiring(nodes);
  const [left, right] = ['left', 'right'].map((k) => Int32Array.from(wires, (w) => w[k]));
  const [a, b] = ['a', 'b'].map((k) => Float64Array.from(wires, (w) => w[k]));
  const level = new Float64Array(nodes * steps).fill(0.1, 0, nodes);
  for (let t = 0, now = 0; t < steps - 1; t++, now += nodes) {
    const s = t % 20 < 7 ? 1 : 0;
    for (let i = 0; i < nodes; i++) {
      const x = level[now + i];
      level[now + nodes + i] =
        x +
        0.2 *
          (1 / (1 + Math.exp(4 * (0.7 - a[i] * level[now + left[i]] - b[i] * level[now + right[i]] - 0.5 * s))) - x);
    }
  }
  return level.subarray(nodes * (steps - 1)).reduce((sum, x) => sum + x, 0);
}

function epidemic(people, steps) {
  const pairs = contacts(people).flatMap((list, i) => list.map((j) => [i, j]));
  const [from, to] = [0, 1].map((k) => Int32Array.from(pairs, (p) => p[k]));
  const [sick, immune] = [0, 1].map(() => new Uint8Array(people * (steps + 10)));
  const exposed = new Int32Array(pairs.length);
  const ill = new Int32Array(people);
  for (let t = 0, now = 0; t < steps; t++, now += people) {
    if (t % 50 < 5) sick[now] = 1;
    for (let p = 0; p < pairs.length; p++) {
      exposed[p] = sick[now + from[p]] && !sick[now + to[p]] && !immune[now + to[p]] ? exposed[p] + 1 : 0;
      if (exposed[p] >= 2) for (let k = 2; k < 7; k++) sick[now + k * people + to[p]] = 1;
    }
    for (let i = 0; i < people; i++) {
      ill[i] = sick[now + i] ? ill[i] + 1 : 0;
      if (ill[i] >= 3) for (let k = 1; k < 7; k++) immune[now + k * people + i] = 1;
    }
  }
  return sick.subarray(people * (steps - 1), people * steps).reduce((sum, x) => sum + x, 0);
}

function eachEvent(file, visit) {
  const text = readFileSync(file, 'latin1');
  for (let at = text.indexOf('\n') + 1; at < text.length; at = text.indexOf('\n', at) + 1) {
    const open = text.indexOf('(', at);
    const close = text.indexOf('"', open);
    visit(text[at + 1] === 'r', text.slice(open, close), Number(text.slice(close + 2, text.indexOf(',', close + 2))));
  }
}

function answered(file) {
  const waiting = new Map();
  eachEvent(file, (isRequest, key, time) => {
    if (isRequest) waiting.set(key, time);
    else if (time - waiting.get(key) <= 10) waiting.delete(key);
  });
  return waiting.size;
}

function asked_first(file) {
  const asked = new Set();
  let faults = 0;
  eachEvent(file, (isRequest, key) => (isRequest ? asked.add(key) : (faults += asked.has(key) ? 0 : 1)));
  return faults;
}

const [name, ...args] = process.argv.slice(2);
console.log({ network, epidemic, answered, asked_first }[name](...args.map((a) => (/^\d+$/.test(a) ? Number(a) : a))));
