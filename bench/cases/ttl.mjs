import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { learners, PROPERTY } from '../all-pairs.mjs';
import { workload } from '../workloads.mjs';

const beside = (name) => fileURLToPath(new URL(`../${name}`, import.meta.url));
const EVENTS = 1_000_000;

const resultOf = (stdout) => JSON.parse(stdout).results[0];
const sameCount = (ours, baseline) => resultOf(ours).violations === Number(baseline);

function onRequests({ name, file, property, baseline = property, target, agree = sameCount }) {
  return {
    name,
    target,
    megabytes: 500,
    prepare(folder) {
      writeFileSync(join(folder, 'requests.csv'), workload('requests', EVENTS));
      return {
        ours: ['leadsto', 'check', beside(file), 'requests.csv', '--property', property, '--json'],
        baseline: ['node', beside('baselines.mjs'), baseline, 'requests.csv'],
        agree,
      };
    },
  };
}

export default [
  onRequests({ name: 'check answered', file: 'requests.fm', property: 'answered', target: 2 }),
  onRequests({ name: 'check asked_first', file: 'requests.fm', property: 'asked_first', target: 3 }),
  onRequests({
    name: 'check numbered',
    file: 'requests.fm',
    property: 'numbered',
    baseline: 'answered',
    target: 2,
    agree: (ours) => resultOf(ours).verdict === 'holds' && resultOf(ours).applied === EVENTS / 2,
  }),
  onRequests({ name: 'check answered, real time', file: 'requests.leadsto', property: 'answered', target: 2 }),
  onRequests({ name: 'check asked_first, real time', file: 'requests.leadsto', property: 'asked_first', target: 3 }),
  onRequests({
    name: 'check answered, real time, reordered',
    file: 'requests.leadsto',
    property: 'answered_in_other_words',
    baseline: 'answered',
    target: 2,
  }),
  {
    name: 'check --margins answered, against its verdict',
    target: 3,
    prepare(folder) {
      const { ours } = onRequests({ file: 'requests.leadsto', property: 'answered' }).prepare(folder);
      const agree = (stdout) => resultOf(stdout).timeMargin !== undefined;
      return { ours: [...ours, '--margins'], baseline: ours, agree };
    },
  },
  {
    name: 'check all pairs of 100 traces',
    prepare(folder) {
      writeFileSync(join(folder, 'learners.csv'), learners(100, 1000));
      writeFileSync(join(folder, 'learners.leadsto'), PROPERTY);
      return {
        ours: ['leadsto', 'check', 'learners.leadsto', 'learners.csv', '--json'],
        baseline: ['node', beside('all-pairs.mjs'), 'learners.csv'],
        agree: sameCount,
      };
    },
  },
];
