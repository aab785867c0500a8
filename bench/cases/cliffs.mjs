import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { workload } from '../workloads.mjs';

const beside = (name) => fileURLToPath(new URL(`../${name}`, import.meta.url));
const [MODEL, REWORDED] = ['ordinary', 'reworded'].map((name) => beside(`cliffs/${name}.leadsto`));
const STEPS = 200_000;

const verdictOf = (stdout) => JSON.parse(stdout).results[0].verdict;
const namesIn = (file) => [...readFileSync(file, 'utf8').matchAll(/^property (\w+)/gm)].map(([, name]) => name);
const check = (file, property, ...traces) => ['leadsto', 'check', file, ...traces, '--property', property, '--json'];

/** Against `always skill >= 0` on the same trace. */
function againstPlain(file, property) {
  return {
    name: `check ${property}`,
    target: 5,
    prepare(folder) {
      const run = [beside('../dist/leadsto.cjs'), 'run', MODEL, '--until', String(STEPS), '-o', 'trace.jsonl'];
      execFileSync(process.execPath, run, { cwd: folder, stdio: 'ignore' });
      return {
        ours: check(file, property, 'trace.jsonl'),
        baseline: check(REWORDED, 'plain', 'trace.jsonl'),
        agree: (ours) => verdictOf(ours) === (property.endsWith('fails') ? 'fails' : 'holds'),
      };
    },
  };
}

/** The tests hold all the rewordings to a bound on their work. These are the dearest of each kind. */
const TIMED = [
  'worse_with_tolerance',
  'worse_by_variable',
  'best_settles',
  'best_fails',
  'between_by_duration',
  'between_long_enough',
  'since_fails',
  'since_nearly_fails',
];

/** Against the same property without its margin. */
function withMargin(property) {
  const { prepare } = againstPlain(REWORDED, property);
  return {
    name: `check --margins ${property}`,
    target: 3,
    prepare(folder) {
      const { ours } = prepare(folder);
      const agree = (stdout) => JSON.parse(stdout).results[0].margin >= 0;
      return { ours: [...ours, '--margins'], baseline: ours, agree };
    },
  };
}

const NOT_GRANTED_EARLIER = `denotes(not_granted_earlier, forall([t:interval, c:client, n:integer],
  implies(holds(state(trace1, time(t)), request(c, n), true),
    forall([u:interval < t], holds(state(trace1, time(u)), grant(c, n), false))))).`;

export default [
  ...namesIn(MODEL).map((property) => againstPlain(MODEL, property)),
  ...TIMED.map((property) => againstPlain(REWORDED, property)),
  ...['works_between', 'since'].map((property) => ({
    ...againstPlain(beside('cliffs/ordinary.fm'), property),
    name: `check ${property}, classic`,
  })),
  ...['plain', 'never_worse', 'has_a_best', 'worse_in_a_band', 'since_with_a_value'].map(withMargin),
  {
    name: 'check classic, with a second trace of another span',
    target: 1.5,
    prepare(folder) {
      const [sorts] = readFileSync(beside('requests.fm'), 'utf8').split('\n');
      writeFileSync(join(folder, 'p.fm'), `${sorts}\n${NOT_GRANTED_EARLIER}`);
      writeFileSync(join(folder, 'long.csv'), workload('requests', 40_000));
      writeFileSync(join(folder, 'short.csv'), workload('requests', 1000));
      return {
        ours: check('p.fm', 'not_granted_earlier', 'long.csv', 'short.csv'),
        baseline: check('p.fm', 'not_granted_earlier', 'long.csv'),
        agree: (ours, baseline) => verdictOf(ours) === verdictOf(baseline),
      };
    },
  },
];
