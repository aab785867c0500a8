// A property over all pairs of traces, with its input and its hand-written baseline.
//   node all-pairs.mjs FILE.csv     prints the number of stretches in which a faster learner is behind a slower one
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';

export const PROPERTY = `property never_behind:
  forall traces g, h, forall t:
    (initial rate in g) >= (initial rate in h) implies (skill at t in g) >= (skill at t in h)
`;

/** Each trace learns at a rate of its own. One has a lapse, which puts it behind all slower ones. */
export function learners(traces, steps) {
  const rows = ['trace,atom,start,end,value'];
  for (let k = 1; k <= traces; k++) {
    rows.push(`run${k},rate(${k}),0,${steps},true`);
    for (let t = 0; t < steps; t++) {
      const skill = k === traces >> 1 && t === steps >> 1 ? 0 : 1 - Math.exp((-k * (t + 1)) / (traces * steps));
      rows.push(`run${k},skill(${skill}),${t},${t + 1},true`);
    }
  }
  return `${rows.join('\n')}\n`;
}

function stretchesBehind(file) {
  const runs = new Map();
  for (const line of readFileSync(file, 'latin1').trimEnd().split('\n').slice(1)) {
    const [name, atom] = line.split(',', 2);
    if (!runs.has(name)) runs.set(name, { rate: 0, skills: [] });
    const value = Number(atom.slice(atom.indexOf('(') + 1, -1));
    if (atom[0] === 'r') runs.get(name).rate = value;
    else runs.get(name).skills.push(value);
  }
  let stretches = 0;
  for (const g of runs.values()) {
    for (const h of runs.values()) {
      if (g.rate < h.rate) continue;
      for (let t = 0, wasBehind = false; t < g.skills.length; t++) {
        const isBehind = g.skills[t] < h.skills[t];
        if (isBehind && !wasBehind) stretches++;
        wasBehind = isBehind;
      }
    }
  }
  return stretches;
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) console.log(stretchesBehind(process.argv[2]));
