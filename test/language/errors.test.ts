import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { formatDiagnostic } from '../../src/core/diagnostic.js';
import { brief, errorsOf, load } from './support.js';

const MODEL = `sort Agent = ann, bo
param rate = 0.3 in 0 to 1, mode = on in on, off, n = 3
state mood(Agent): real, hears(Agent, Agent), busy(Agent), sings(Agent), at(0 to 9)
function towards(x, goal) = x + rate * (goal - x)
`;

it('says what is wrong with each of the usual mistakes, to the letter', async () => {
  const mistakes = readFileSync(new URL('mistakes.txt', import.meta.url), 'utf8')
    .trim()
    .split(/\r?\n/);
  const reports = mistakes.map((line) => {
    const text = MODEL + line.replaceAll('\\n', '\n');
    const errors = errorsOf(text);
    const diagnostics = errors.length > 0 ? errors : load(text).warnings;
    expect(diagnostics, line).not.toEqual([]);
    return diagnostics.map(formatDiagnostic).join('\n');
  });
  await expect(`${reports.join('\n\n')}\n`).toMatchFileSnapshot('mistakes.expected.txt');
});

it('reports the errors of a file and of those that it uses together, in order', () => {
  const files = { 'world.leadsto': 'sort Agent = ann, bo\nstate busy(Agnet), sings(Agent)' };
  const text = `use "world.leadsto"
property quiet: never sing(ann)
rule song: busy(A) -> sings(A)
given sings(anne), sings(bo, bo)`;
  expect(() => load(text, { files })).toThrow(`m.leadsto:2:23: error: There is no state named sing. [unknown-state]
    2 | property quiet: never sing(ann)
      |                       ^^^^^^^^^
  help: Did you mean sings?

m.leadsto:3:20: error: Expected "->>", but found "->". [syntax]
    3 | rule song: busy(A) -> sings(A)
      |                    ^^
  help: A rule is written with ->>, and an implication with implies.

m.leadsto:4:13: error: anne is not in the sort Agent. [wrong-sort]
    4 | given sings(anne), sings(bo, bo)
      |             ^^^^
  help: Did you mean ann?

m.leadsto:4:20: error: sings takes 1 argument, but here it has 2. [wrong-arity]
    4 | given sings(anne), sings(bo, bo)
      |                    ^^^^^^^^^^^^^
  help: It is declared as sings(Agent).

world.leadsto:2:12: error: There is no sort named Agnet. [unknown-sort]
    2 | state busy(Agnet), sings(Agent)
      |            ^^^^^
  help: Did you mean Agent?`);
});

it.each([
  ['a state', 'state late(Agent\ngiven late(ann)\nproperty p: never late(bo)'],
  ['a sort', 'sort Room = {hall, yard}\nstate lit(Room)\ngiven lit(hall)'],
  ['a parameter', 'param gain = 1 / 0\nparam twice = 2 * gain\ntime 0 to twice\ngiven mood(ann) = gain'],
  ['a function', 'function f(x) = x + rat\ngiven mood(ann) = f(1)\nproperty p: f(2) > 1'],
  ['a property', 'property p: never bsy(ann)\nproperty q: not p\nexperiment e:\n  expect p, q'],
])('says once that %s is wrong, however often it is used', (_, text) => {
  expect(errorsOf(MODEL + text).map(brief)).toHaveLength(1);
});
