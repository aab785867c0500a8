import { describe, expect, it } from 'vitest';
import { VALUE } from '../../src/core/hints.js';
import { joinPath } from '../../src/core/paths.js';
import { WILDCARD } from '../../src/core/pattern.js';
import { brief, errorsOf, history, load, modelOf } from './support.js';

describe('parameters', () => {
  const TEXT = `param half = rate / 2
param rate = 0.4 in 0 to 1, mode = on in on, off
param who = bo in Agent
sort Agent = ann, bo`;

  it('are computed in any order, and describe themselves', () => {
    expect(load(TEXT).parameters).toMatchObject([
      { name: 'half', value: 0.2 },
      { name: 'rate', value: 0.4, range: { low: 0, high: 1 } },
      { name: 'mode', value: 'on', choices: ['on', 'off'] },
      { name: 'who', value: 'bo', choices: ['ann', 'bo'] },
    ]);
  });

  it('follow the settings', () => {
    expect(modelOf(TEXT, { settings: { rate: 1, mode: 'off' } }).parameters).toEqual({
      half: 0.5,
      rate: 1,
      mode: 'off',
      who: 'bo',
    });
  });

  it('size sorts and the span', () => {
    const text = 'param n = 2\nsort K = 1 to n\ntime 0 to 10 * n step 1 / n\nstate p(K)\ngiven p(K)';
    expect(history(text, 'p')).toEqual(['p(1) 0 20', 'p(2) 0 20']);
    expect(modelOf(text, { settings: { n: 4 } })).toMatchObject({ end: 40, step: 0.25 });
    expect(modelOf(text, { until: 3 }).end).toBe(3);
  });

  it.each([
    [{ rat: 1 }, [undefined, 'There is no parameter named rat.', 'Did you mean rate?']],
    [
      { constructor: 1 },
      [undefined, 'There is no parameter named constructor.', 'The parameters are: half, rate, mode, who.'],
    ],
    [
      { rate: 2 },
      ['rate', 'The parameter rate is a number from 0 to 1, so it cannot be 2.', 'If this is meant, widen its range.'],
    ],
    [{ half: 'fast' }, ['half', 'The parameter half is a number, so it cannot be fast.']],
    [{ who: 'anne' }, ['who', 'The parameter who is in the sort Agent, so it cannot be anne.', 'Did you mean ann?']],
  ])('refuse %o', (settings, expected) => expect(errorsOf(TEXT, { settings }).map(brief)).toEqual([expected]));
});

describe('use', () => {
  it('reads each file once, relative to the one that names it', () => {
    const files = {
      'lib/a.leadsto': 'use "../base.leadsto"\nset rate = 2\ntime 0 to 5 step 0.5\nsort Agent += ann',
      'lib/b.leadsto': 'use "..\\base.leadsto"\nsort Agent += bo',
      'base.leadsto': 'sort Agent\nparam rate = 1, gain = 1\nstate p(Agent)\ngiven p(A)',
    };
    const { sources, models } = load('use "lib/a.leadsto", "./lib/b.leadsto"\nset gain = 3\ntime 0 to 7', { files });
    expect(sources.map(({ name }) => name)).toEqual(['m.leadsto', 'lib/a.leadsto', 'base.leadsto', 'lib/b.leadsto']);
    expect(models[0]).toMatchObject({ end: 7, step: 0.5, parameters: { rate: 2, gain: 3 } });
    expect(models[0].facts.map(({ variables }) => variables[0].sort.members)).toEqual([['ann', 'bo']]);
  });

  it('refuses a cycle, and names it', () => {
    const files = { 'a.leadsto': 'use "b.leadsto"', 'b.leadsto': 'use "a.leadsto"' };
    expect(errorsOf('use "a.leadsto"', { files }).map(({ message }) => message)).toEqual([
      'A file cannot use itself: a.leadsto, which uses b.leadsto, which uses a.leadsto.',
    ]);
  });

  it('does not go on about the names of a file that is missing', () => {
    expect(errorsOf('use "world"\nrule: p ->> q', { files: { 'world.leadsto': '' } }).map(brief)).toEqual([
      ['"world"', 'There is no file world.', 'Did you mean "world.leadsto"?'],
    ]);
  });

  it('points into a SCREAM file for what comes from it', () => {
    const files = { 'mind.scream': '\n\nc clown {}' };
    const { sources, models } = load('sort Agent = ann\nuse "mind.scream" for Agent', { files });
    expect(sources.map(({ name }) => name)).toEqual(['m.leadsto', 'mind.scream', 'std:scream']);
    expect(new Set(models[0].facts.map(({ span }) => span.source))).toEqual(new Set([sources[1]]));
    expect(errorsOf('use "mind.scream"', { files }).map(brief)).toEqual([
      ['"mind.scream"', 'Say whom this .scream file is for.', 'As in: use "mind.scream" for Agent'],
    ]);
    expect(errorsOf('sort Agent = ann\nuse "mind.scream" for Agnet', { files }).map(brief)).toEqual([
      ['Agnet', 'There is no sort named Agnet.', 'Did you mean Agent?'],
    ]);
  });

  it.each([
    ['a/m.leadsto', '../../x.csv', '../x.csv'],
    ['/a/m.leadsto', './b//x.csv', '/a/b/x.csv'],
    ['a/m.leadsto', '/x.csv', '/x.csv'],
    ['C:/a/m.leadsto', '..\\x.csv', 'C:/x.csv'],
    ['a/m.leadsto', 'D:\\x.csv', 'D:/x.csv'],
    ['//server/share/m.leadsto', 'x.csv', '//server/share/x.csv'],
  ])('from %s, %s is %s', (from, path, expected) => expect(joinPath(from, path)).toBe(expected));
});

it('reads an experiment', () => {
  const [experiment] = load(`param noise = 0, rate = 0.1, decay = 0.5, mode = on in on, off
state p
property safe: never p
property live: eventually p
experiment trials:
  set noise = 0.1
  input "weather.csv"
  variant calm: mode = off
  variant startled: mode = on, input "orders.csv"
  vary rate = 0 to 0.3 by 0.1, 2, 5, 2
  sample 50: decay in 0 to 1
  repeat 30
  seed 7
  until 200
  measure onset = first time p
  check live
  expect safe fails in startled where rate = 2
  claim safe in at least 90% of runs with 99.9% confidence`).experiments;
  expect(experiment).toMatchObject({
    name: 'trials',
    settings: { noise: 0.1 },
    inputs: [{ path: 'weather.csv', from: { name: 'm.leadsto' } }],
    variants: [
      { name: 'calm', settings: { mode: 'off' }, inputs: [] },
      { name: 'startled', settings: { mode: 'on' }, inputs: [{ path: 'orders.csv' }] },
    ],
    factors: [{ name: 'rate', values: [0, 0.1, 0.2, 0.3, 2, 5, 2] }],
    sample: { count: 50, ranges: [{ name: 'decay', low: 0, high: 1 }] },
    repeat: 30,
    seed: 7,
    until: 200,
    measures: [{ name: 'onset', value: { kind: 'measure', measure: 'first' } }],
    checks: ['live'],
    expectations: [{ property: 'safe', verdict: 'fails', variants: ['startled'], where: { rate: 2 } }],
    claims: [{ property: 'safe', bound: 'at least', share: 0.9, confidence: 0.999 }],
  });
});

it('reads hints, and marks the value to draw', () => {
  const { hints } = modelOf(`sort A = a
state x(A): real, link(A, A), pair(A, real)
draw title "T"
draw hide link(a, _), x(_) = -1
draw order time
draw curves "C" label "level": x(_), pair(a, _value)
draw plane: path "P" x(U), x(U) showing x(U)
draw graph: nodes x(B) edges link(B, C)`);
  const x = (key) => ({ name: 'x', args: [key, VALUE] });
  const [U, B, C] = [...'UBC'].map((variable) => ({ variable }));
  expect(hints).toEqual({
    title: 'T',
    hidden: [
      { name: 'link', args: ['a', WILDCARD] },
      { name: 'x', args: [WILDCARD, -1] },
    ],
    order: 'time',
    panels: [
      { kind: 'curves', title: 'C', axisLabel: 'level', patterns: [x(WILDCARD), { name: 'pair', args: ['a', VALUE] }] },
      { kind: 'plane', layers: [{ kind: 'path', label: 'P', patterns: [x(U), x(U)], showing: [x(U)] }] },
      { kind: 'graph', nodes: x(B), edges: { name: 'link', args: [B, C] } },
    ],
  });
});
