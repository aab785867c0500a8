import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const [PEOPLE, TIES_EACH] = [10_000, 10];

// Moods drift, since a model that has come to rest takes no more steps.
const RULES = `
state tie(Person, Person): real, mood(Person): real, result: real
given mood(A) = (A mod 10) / 10 initially
rule: mood(A) = M ->> mood(A) = M + 0.001 + 0.05 * sum(W * (mood(B) - M) for B, W where tie(A, B) = W)
define result = sum(mood(A) * mood(A) for A)
`;

/** One network of 100,000 edges, as two tables and as facts that are computed. */
function writeModels(folder, steps) {
  const people = Array.from({ length: PEOPLE }, (_, i) => i);
  const ties = people.flatMap((i) =>
    Array.from({ length: TIES_EACH }, (_, k) => `${i},${(i + 37 * (k + 1) * (k + 1)) % PEOPLE},${(k + 1) / 10}\n`),
  );
  const files = {
    'people.csv': `id\n${people.join('\n')}\n`,
    'ties.csv': `source,target,weight\n${ties.join('')}`,
    'tables.leadsto': `time 0 to ${steps}
use "people.csv" as people, "ties.csv" as ties
sort Person = people.id
given forall R in ties: tie(R.source, R.target) = R.weight${RULES}`,
    'computed.leadsto': `time 0 to ${steps}
sort Person = 0 to ${PEOPLE - 1}
given forall A: Person, K: 1 to ${TIES_EACH}: tie(A, (A + 37 * K * K) mod ${PEOPLE}) = K / 10${RULES}`,
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
}

function comparison(name, steps, target) {
  const run = (model) => ['leadsto', 'run', `${model}.leadsto`, '--only', 'result(_)', '-o', `${model}.csv`];
  return {
    name,
    target,
    prepare(folder) {
      writeModels(folder, steps);
      const resultOf = (model) => readFileSync(join(folder, `${model}.csv`), 'utf8');
      return {
        ours: run('tables'),
        baseline: run('computed'),
        agree: () => resultOf('tables') === resultOf('computed'),
      };
    },
  };
}

export default [
  comparison('table of 100,000 edges: load', 1, 2),
  comparison('table of 100,000 edges: 2,000 steps', 2000, 1.3),
];
