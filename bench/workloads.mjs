// Writes a benchmark input to standard output.
//   node workloads.mjs network NODES STEPS      a classic model: a recurrent numeric network
//   node workloads.mjs epidemic PEOPLE STEPS    a classic model: joins, negation and mixed timing
//   node workloads.mjs relay HOPS               a classic model: few events over a long, finely divided time
//   node workloads.mjs requests EVENTS          an interval CSV for requests.fm, with three planted faults
import { pathToFileURL } from 'node:url';

export function generator(seed) {
  let state = seed;
  return (n) => Math.floor((((state = Math.imul(state, 1664525) + 1013904223) >>> 8) / 2 ** 24) * n);
}

export function wiring(nodes) {
  const below = generator(1);
  return Array.from({ length: nodes }, () => ({
    left: below(nodes),
    right: below(nodes),
    a: (10 + below(40)) / 100,
    b: (10 + below(40)) / 100,
  }));
}

export function contacts(people) {
  const below = generator(2);
  return Array.from({ length: people }, (_, i) =>
    [...new Set([(i + 1) % people, below(people), below(people)])].filter((j) => j !== i),
  );
}

const network = (nodes, steps) => [
  `end_time(${steps + 1}).`,
  'cwa(_).',
  ...wiring(nodes).map(
    (w, i) => `interval([], range(0, ${steps}), wired(${i}, ${w.left}, ${w.right}, ${w.a}, ${w.b})).`,
  ),
  `interval([i:between(0, ${nodes - 1})], range(0, 1), level(i, 0.1)).`,
  'periodic([], range(0, 7), 20, drive(1.0)).',
  'periodic([], range(7, 20), 20, drive(0.0)).',
  `interval([], range(${steps - 1}, ${steps}), done).`,
  'leadsto([i:integer, j:integer, k:integer, a:real, b:real, x:real, y:real, z:real, s:real],',
  '  and(wired(i, j, k, a, b), level(i, x), level(j, y), level(k, z), drive(s)),',
  '  level(i, x+0.2*(1/(1+exp(4*(0.7-a*y-b*z-0.5*s)))-x)), efgh(0, 0, 1, 1)).',
  'leadsto([i:integer, x:real], and(done, level(i, x)), final(i, x), efgh(0, 0, 1, 1)).',
];

const epidemic = (people, steps) => [
  `end_time(${steps + 1}).`,
  'cwa(_).',
  ...contacts(people).flatMap((list, i) => list.map((j) => `interval([], range(0, ${steps}), meets(${i}, ${j})).`)),
  'periodic([], range(0, 5), 50, sick(0)).',
  `interval([], range(${steps - 1}, ${steps}), done).`,
  'leadsto([i:integer, j:integer], and(sick(i), meets(i, j), not(sick(j)), not(immune(j))), sick(j), efgh(1, 1, 2, 5)).',
  'leadsto([i:integer], sick(i), immune(i), efgh(0, 0, 3, 6)).',
  'leadsto([i:integer], and(done, sick(i)), final(i), efgh(0, 0, 1, 1)).',
];

const relay = (hops) => [
  `end_time(${hops * 10}).`,
  'cwa(_).',
  'interval([], range(0, 0.001), baton(0)).',
  'leadsto([n:integer], baton(n), baton(n+1), efgh(9.998, 9.998, 0.001, 0.001)).',
];

// Request `id` is granted 1 to 10 later. Three are not: one is late, one never granted, one granted to another client.
function requests(events) {
  const below = generator(3);
  const pairs = events / 2;
  const rows = [];
  for (let id = 0; id < pairs; id++) {
    const fault = [0.25, 0.5, 0.75].map((at) => Math.floor(pairs * at)).indexOf(id);
    const [time, client, wait] = [2 * id, below(100), 1 + below(10)];
    rows.push([time, `request(c${client},${id})`]);
    if (fault !== 1)
      rows.push([time + (fault === 0 ? 11 : wait), `grant(c${fault === 2 ? client + 1 : client},${id})`]);
  }
  rows.sort((a, b) => a[0] - b[0]);
  return ['atom,start,end,value', ...rows.map(([time, atom]) => `"${atom}",${time},${time + 1},true`)];
}

export const workload = (name, ...sizes) => `${{ network, epidemic, relay, requests }[name](...sizes).join('\n')}\n`;

if (import.meta.url === pathToFileURL(process.argv[1]).href) {
  process.stdout.write(workload(process.argv[2], ...process.argv.slice(3).map(Number)));
}
