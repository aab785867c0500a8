import { expect, test } from 'vitest';
import { formatDiagnostic } from '../../src/core/diagnostic.js';
import { simulate } from '../../src/engine/simulate.js';
import { Simulation } from '../../src/engine/simulation.js';
import { readTraces } from '../../src/load/traces.js';
import { classicModel, linesOf, model } from '../support/models.js';

function failureOf(load, limits = {}) {
  try {
    simulate(load(), { limits });
  } catch (problem) {
    return { code: problem.diagnostics[0].code, text: formatDiagnostic(problem.diagnostics[0]), problem };
  }
  throw new Error('The run went through.');
}

test.each([
  [
    'an open atom made true and false',
    'open state p\nstate q\ngiven p\ngiven q at 2\nrule undo: q ->> not p',
    'conflict',
    [/p is made both true and false at time 3/, /this fact makes it true/, /the rule undo makes it false/],
  ],
  [
    'two values',
    'state x: real\nstate q\ngiven x = 1\ngiven q at 2\nrule other: q ->> x = 2',
    'conflict',
    [/x is given two values at time 3/, /this fact gives it the value 1/, /the rule other gives it the value 2/],
  ],
  [
    'two persistent effects that start together',
    'persistent state x: real\nrule one every 2: x = 1\nrule two every 3: x = 2',
    'conflict',
    [/at time 6/, /the rule one/, /the rule two/],
  ],
  [
    'division by zero',
    'state x: real\nstate y: real\ngiven x = 2 initially\nrule fall: x = X ->> x = X - 1\nrule invert: x = X ->> y = 1 / X',
    'not-finite',
    [/division by zero, in the rule invert at time 3, with X = 0/],
  ],
  [
    'a cycle through negation',
    'sort S = a, b\nstate likes(S, S), wins(S)\ngiven likes(a, b)\ngiven likes(b, a) from 4\ndefine wins(X): likes(X, Y) and not wins(Y)',
    'instant-cycle',
    [/at time 4: wins\(.\) needs wins\(.\) needs wins\(.\)/],
  ],
  [
    'a computed e above f',
    'state d: real\nstate q\ngiven d = 3\nrule late: d = D ->>[D, 2, 1, 1] q',
    'bad-timing',
    [/e \(3\) is greater than the greatest delay f \(2\), in the rule late/],
  ],
  [
    'a computed period of zero',
    'state d: real\nstate q\ngiven d = 0\nrule spin every d: q',
    'bad-timing',
    [/the period is 0, in the rule spin/],
  ],
])('%s is refused', (_, text, code, parts) => {
  const failure = failureOf(() => model(text));
  expect(failure.code).toBe(code);
  for (const part of parts) expect(failure.text).toMatch(part);
});

test('a guard keeps a division from being tried, wherever it is written', () => {
  for (const condition of ['X != 0 and 1 / X > 0', '1 / X > 0 and X != 0', 'Y = 1 / X and X != 0']) {
    const text = `time 0 to 2\nstate x(real), q\ngiven x(0), x(2)\nrule: x(X) and ${condition} ->> q`;
    expect(linesOf(simulate(model(text)).intervals('q'))).toEqual(['q 1 2 true']);
  }
});

test.each([
  ['rounds', 'interval([], range(0, 1), n(0)). leadsto([i:integer], n(i), n(i+1), efgh(0,0,0,0)).'],
  ['atoms', 'interval([], range(0, 1), n(1)). leadsto([i:integer], n(i), and(n(2*i), n(2*i+1)), standard).'],
  ['expansion', 'leadsto([i:between(1, 90), j:between(1, 90)], i < j, p(i, j), standard).'],
  ['expansion', 'periodic(0, 1e-9, 2e-9, p).'],
])('passing the limit on %s names the line and the flag', (limit, text) => {
  const failure = failureOf(() => classicModel(text), { [limit]: 100 });
  expect(failure.code).toBe(`limit-${limit}`);
  expect(failure.text).toMatch(new RegExp(`model\\.lt:1:[^]*--max-${limit}`));
});

test("an aggregate's bindings count towards the limit", () => {
  const text = 'sort N = 1 to 30\nstate p(N), q\ngiven p(A)\nrule: count(A, B where p(A) and p(B)) > 0 ->> q';
  expect(failureOf(() => model(text), { expansion: 100 }).code).toBe('limit-expansion');
});

test('an input that no rule can read gets a warning, and one that is fed is refused', () => {
  const loaded = model('sort Unit = police, fire\nstate called(Unit)');
  const [input] = readTraces(
    'in.csv',
    'atom,start,end,value\ncalled(fire),0,1,true\ncalled(polcie),1,2,true\ncaled(fire),0,1,true',
  );
  const warnings = [];
  simulate(loaded, { inputs: [input], onWarning: (warning) => warnings.push(formatDiagnostic(warning)) });
  expect(warnings.sort()).toEqual([
    expect.stringMatching(/the input ends at 2, and the run at 100/),
    expect.stringMatching(/no state caled\/1[^]*Did you mean called\/1/),
    expect.stringMatching(/polcie is not of the sort Unit[^]*Did you mean police/),
  ]);
  expect(() => new Simulation(loaded).feed({ name: 'called', args: ['polcie'] })).toThrow(/not of the sort Unit/);
});

test('a run that goes wrong offers the trace so far', () => {
  const { problem } = failureOf(() => model('state x: real\ngiven x = 1 initially\nrule: x = X ->> x = log(X)'));
  expect(linesOf(problem.traceSoFar.intervals())).toEqual(['x(0) 1 2 true', 'x(1) 0 1 true']);
});

test("no text of a model reaches the engine's generated code", () => {
  const name = "'\");globalThis.hacked=1;//'";
  const text = `end_time(2). interval([], range(0, 1), ${name}(${name})). leadsto([], ${name}(${name}), q(${name}), standard).`;
  expect([...simulate(classicModel(text)).intervals()]).toHaveLength(2);
  expect(globalThis.hacked).toBeUndefined();
});
