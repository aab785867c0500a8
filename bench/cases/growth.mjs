// Work that should grow only as its output does. Each case is timed against a smaller one of its own kind.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { timeProcess } from '../timing.mjs';

const closure = (nodes) => `sort Node = 1 to ${nodes}
time 0 to ${nodes}
state link(Node, Node), reach(Node, Node), result: real, done
given forall I: 1 to ${nodes - 1}: link(I, I + 1) from I
given done from ${nodes - 0.5}
define reach(A, B): link(A, B)
define reach(A, C): reach(A, B) and link(B, C)
rule when done: result = count(A, B where reach(A, B)) after 0.1`;

const MIND = 'c seen {X} S Noticed {X} {seen {{X} 1}} set capacity 7';

// Later things are more active, which is the worst order for a count that stops early.
const capacity = (things) => `sort Agent = ann
use "mind.scream" for Agent
time 0 to 10 step 0.2
state result: real, done
given forall K: 1 to ${things}: raw(ann, seen(K)) = 0.5 + K / ${2 * things}
given done from 9
rule when done: result = count(X where over_capacity(ann, X))`;

const COUNTER = `time 0 to 1000000
state x: real
given x = 0 initially
rule up: x = X ->> x = X + 1`;

/** The larger model has `target` times the output of the smaller. */
function grows(name, target, modelOf, [small, large], resultOf) {
  const run = (size) => ['leadsto', 'run', `${size}.leadsto`, '--only', 'result'];
  return {
    name,
    target,
    prepare(folder) {
      writeFileSync(join(folder, 'mind.scream'), MIND);
      for (const size of [small, large]) writeFileSync(join(folder, `${size}.leadsto`), modelOf(size));
      const agree = (ours, baseline) => ours.includes(resultOf(large)) && baseline.includes(resultOf(small));
      return { ours: run(large), baseline: run(small), agree };
    },
  };
}

export default [
  grows('closure, with 4 times the pairs', 4, closure, [700, 1400], (nodes) => (nodes * (nodes - 1)) / 2),
  grows("SCREAM's capacity, with 4 times the instances", 4, capacity, [1000, 4000], (things) => things - 7),
  {
    name: 'why at 5 of a million steps, against reading',
    target: 1.5,
    prepare(folder) {
      writeFileSync(join(folder, 'counter.leadsto'), COUNTER);
      timeProcess(['leadsto', 'run', 'counter.leadsto', '-o', 'trace.jsonl'], folder);
      return {
        ours: ['leadsto', 'why', 'trace.jsonl', 'x = 5', '--at', '5'],
        baseline: ['leadsto', 'lint', 'trace.jsonl'],
        agree: (ours) => ours.includes('by the rule up with X = 4'),
      };
    },
  },
];
