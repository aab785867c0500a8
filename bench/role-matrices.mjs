// A random adaptive network as role matrices, and the loop that one would write by hand for it.
// `node role-matrices.mjs STEPS` prints the last level of the last state that learns.
import { fileURLToPath } from 'node:url';

const [STATES, WIDTH, DT] = [131, 8, 0.1];
const [ID, LOGISTIC, HEBB, STIMULUS, EUCLIDEAN] = [0, 1, 2, 3, 4];
const NUMBERS = [21, 2, 3, 35, 1];
const PARAMETERS = [[NaN, NaN], [5, 0.3], [0.95, NaN], [40, 20], [2, 3]]; // prettier-ignore
export const WATCHED = 127;

function network() {
  let seed = 7;
  const random = () => (seed = (seed * 16807) % 2147483647) / 2147483647;
  const rounded = (low, high) => Number((low + (high - low) * random()).toFixed(2));
  return Array.from({ length: STATES }, (_, j) => {
    const kind = j < 12 ? STIMULUS : j % 9 === 0 ? HEBB : j % 7 === 0 ? ID : j % 11 === 0 ? EUCLIDEAN : LOGISTIC;
    const count = kind === LOGISTIC || kind === EUCLIDEAN ? 1 + Math.floor(WIDTH * random() * random()) : 1;
    const sources = new Set(kind === HEBB ? [j - 1, j, j + 1] : []);
    while (sources.size < count) sources.add(1 + Math.floor(random() * STATES));
    const weights = [...sources].map(() => (kind === LOGISTIC ? rounded(0.05, 0.6) : 1));
    const adaptive = kind === LOGISTIC && j % 9 === 1 ? [j] : [];
    return { kind, sources: [...sources], weights, adaptive, speed: rounded(0.1, 0.6), initial: rounded(0, 1) };
  });
}

export function script(steps) {
  const states = network();
  const matrix = (rowOf) => `[${states.map((state) => rowOf(state).join('\t')).join('\n')}]`;
  const padded = (row) => [...row, ...Array(WIDTH - row.length).fill(NaN)];
  const pages = PARAMETERS.map((values, m) => matrix(({ kind }) => (kind === m ? values : [NaN, NaN])));
  return `mcf = [${NUMBERS.join(' ')}]
mb = ${matrix(({ sources }) => padded(sources))}
mcwv = ${matrix(({ weights }) => padded(weights))}
mcwa = ${matrix(({ adaptive }) => padded(adaptive))}
msv = ${matrix(({ speed }) => [speed])}
mcfwv = ${matrix(({ kind }) => NUMBERS.map((_, m) => (m === kind ? 1 : NaN)))}
mcfpv = cat(3, ${pages.join(', ')})
iv = ${matrix(({ initial }) => [initial])}
endtimeofsimulation = ${steps / 10};
dt = ${DT};
`;
}

function byHand(steps) {
  const states = network();
  const first = Int32Array.from([0, ...states.map((_, j) => states.slice(0, j + 1).flatMap((s) => s.sources).length)]);
  const from = Int32Array.from(states.flatMap(({ sources }) => sources.map((source) => source - 1)));
  const weight = Float64Array.from(states.flatMap(({ weights }) => weights));
  const adapted = states.flatMap(({ adaptive }, j) => adaptive.map((source) => [first[j], source - 1]));
  const [kinds, speed] = [Int32Array.from(states, (s) => s.kind), Float64Array.from(states, (s) => s.speed)];
  let [level, next] = [Float64Array.from(states, (s) => s.initial), new Float64Array(STATES)];
  const [offset, scale] = [1 / (1 + Math.exp(5 * 0.3)), 1 + Math.exp(-5 * 0.3)];
  for (let k = 1; k <= steps; k++) {
    for (const [link, source] of adapted) weight[link] = level[source];
    for (let j = 0; j < STATES; j++) {
      const [at, kind] = [first[j], kinds[j]];
      let target = 0;
      if (kind === STIMULUS) target = (k * DT) % 40 < 20 ? 0 : 1;
      else if (kind === HEBB) target = level[from[at]] * level[from[at + 1]] * (1 - level[j]) + 0.95 * level[j];
      else {
        for (let link = at; link < first[j + 1]; link++) {
          const impact = weight[link] * level[from[link]];
          target += kind === EUCLIDEAN ? impact * impact : impact;
        }
        if (kind === LOGISTIC) target = (1 / (1 + Math.exp(-5 * (target - 0.3))) - offset) * scale;
        if (kind === EUCLIDEAN) target = Math.sqrt(target / 3);
      }
      next[j] = level[j] + speed[j] * (target - level[j]) * DT;
    }
    [level, next] = [next, level];
  }
  return level[WATCHED - 1];
}

if (process.argv[1] === fileURLToPath(import.meta.url)) console.log(byHand(Number(process.argv[2])));
