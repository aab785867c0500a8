import { describe, expect, test } from 'vitest';
import { simulate } from '../../src/engine/simulate.js';
import { loadSpecification } from '../../src/load/specification.js';
import { readUsedFile } from '../../src/node/sources.js';
import { linesOf } from '../support/models.js';

/** What the networks library might gain in a later release. */
const GAINED = `
sort Gear = low_gear, high_gear
param boost = 10
state echo(Gear): real
state reading: real
function amplified(x) = x * boost
given reading = 1
rule echoing: reading = R ->> echo(high_gear) = amplified(R)
`;
const read = (name) => `${readUsedFile(name)}${GAINED}`;

function linesUnder(text, settings) {
  const source = { name: 'm.leadsto', text: `use networks\ntime 0 to 2\nsort Node += a\n${text}` };
  const lines = linesOf(simulate(loadSpecification(source, { read, settings }).models[0]).intervals());
  return lines.map((line) => line.split(' ')[0]).filter((atom) => /echo|mine|reading/.test(atom));
}

describe('a name that a library gains', () => {
  test('serves a model that does not declare it', () => {
    const lines = linesUnder('set boost = 2\nstate mine: real\ngiven mine = amplified(3)');
    expect(lines).toEqual(['echo(high_gear,2)', 'mine(6)', 'reading(1)']);
  });

  test.each([
    ['function', 'function amplified(x) = x + 1\nstate mine: real\ngiven mine = amplified(3)', 'mine(4)'],
    ['parameter', 'param boost = 3\nstate mine: real\ngiven mine = boost', 'mine(3)'],
    ['sort', 'sort Gear = reverse\nstate mine(Gear)\ngiven mine(G)', 'mine(reverse)'],
    ['rule', 'state mine\nrule echoing: true ->> mine', 'mine'],
    ['member', 'sort Perk = boost\nstate mine(any)\ngiven mine(if 1 = 1 then boost else 0)', 'mine(boost)'],
    ['nested member', 'sort Act = amplified(1 to 2)\nstate mine(any)\ngiven mine(amplified(1))', 'mine(amplified(1))'],
  ])("gives way to the user's %s, and keeps its meaning in the library", (_, text, expected) => {
    expect(linesUnder(text)).toEqual(['echo(high_gear,10)', expected, 'reading(1)']);
  });

  test("gives way to the user's state, and the library's is recorded under the library's name", () => {
    expect(linesUnder('state reading: real\ngiven reading = 7')).toEqual([
      "'networks.reading'(1)",
      'echo(high_gear,10)',
      'reading(7)',
    ]);
  });

  test("gives way to the user's parameter where the library lists it as a member", () => {
    expect(linesUnder('param high_gear = 5\nstate mine: real\ngiven mine = high_gear')).toEqual([
      "echo('networks.high_gear',10)",
      'mine(5)',
      'reading(1)',
    ]);
  });

  test('is the same term where the user lists it in a sort of their own, and another in the same sort', () => {
    expect(linesUnder('sort Liked = high_gear')).toEqual(['echo(high_gear,10)', 'reading(1)']);
    expect(linesUnder('sort Gear += high_gear')).toEqual(["echo('networks.high_gear',10)", 'reading(1)']);
  });

  test('can still be set, under its private name', () => {
    const lines = linesUnder('param boost = 3\nstate mine: real\ngiven mine = boost', {
      boost: 4,
      'networks.boost': 2,
    });
    expect(lines).toEqual(['echo(high_gear,2)', 'mine(4)', 'reading(1)']);
  });
});

test.each([
  ['state floor(Node): real, round(Node): real, near(Node, Node), abs(Node): real', []],
  ['function sqrt(x) = mine(x)\nparam pi = 3', []],
  [
    'given mine(amount(5)), mine(source(a, 1)), mine(clipping)',
    ['mine(clipping)', 'mine(amount(5))', 'mine(source(a,1))'],
  ],
])('the built-ins and the terms that a library comes to use leave a model alone: %s', (text, expected) => {
  const declared = text.includes('sqrt') ? 'state mine(Node): real' : 'state mine(any)';
  expect(linesUnder(`${declared}\n${text}`).sort()).toEqual([...expected, 'echo(high_gear,10)', 'reading(1)'].sort());
});

test('a name of the first release stays shared, so that declaring it again is refused', () => {
  expect(() => linesUnder('param default_speed = 1')).toThrow('The parameter default_speed is declared twice.');
});
