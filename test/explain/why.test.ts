import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { formatTerm } from '../../src/core/term.js';
import { simulate } from '../../src/engine/simulate.js';
import { createExplainer } from '../../src/explain/explain.js';
import { formatExplanation } from '../../src/explain/format.js';
import { Lookup } from '../../src/explain/lookup.js';
import { Snapshot } from '../../src/explain/snapshot.js';
import { conditionOf } from '../../src/model/walk.js';
import { randomClassicModel, randomModel } from '../engine/random-models.js';
import { leadsto, scratch } from '../support/cli.js';
import { classicModel, model } from '../support/models.js';
import { ask } from './support.js';

const SONG = model(`time 0 to 30
lambda 0.5
sort Agent = ann, bo
state cheerful(Agent), busy(Agent), sings(Agent), idle(Agent)
given cheerful(ann) during 2 to 20
given busy(ann) during 6 to 19.5
rule song: cheerful(A) and not busy(A) ->>[1, 3, 2, 1] sings(A)`);

// With g and the delay both 2, it is the antecedent from 3 to 5 that gives the effect at 7.
test('a true atom is traced to its rule, bindings, interval, delay and facts', () => {
  expect(ask(SONG, 'sings(ann)', 7)).toMatchInlineSnapshot(`
    "sings(ann) holds from 6 to 9: by the rule song with A = ann; its antecedent held from 2 to 6; the delay was 2; its effect lasts from 6 to 9 [model.leadsto:7]
    ├ cheerful(ann) holds from 2 to 20: given [model.leadsto:5]
    └ busy(ann) does not hold at 3
      └ a fact gives it from 6 to 19.5 [model.leadsto:6]"
  `);
});

describe('a question with a slip', () => {
  test('is told of a name outside its sort', () => {
    expect(ask(SONG, 'sings(anne)', 7)).toContain('anne is not of the sort Agent. Did you mean ann?');
  });

  test('is refused where a capital would match everyone', () => {
    expect(() => ask(SONG, 'sings(Bo)', 7)).toThrow(/Write bo for the name/);
    expect(ask(SONG, 'sings(Who)', 7)).toMatch(/^sings\(ann\) holds/);
  });

  test('may leave out all the arguments', () => {
    expect(ask(SONG, 'sings', 7)).toBe(ask(SONG, 'sings(_)', 7));
  });
});

describe('an atom that does not hold', () => {
  test.each([
    ['sings(bo)', 10, /`cheerful\(A\)` did not hold at 7[^]*no rule or fact can make it true/],
    ['sings(ann)', 5, /held from 2 to 6, but its effect starts later, at 6/],
    [
      'sings(ann)',
      12,
      /`not busy\(A\)` did not hold at 9[^]*busy\(ann\) holds from 6 to 19.5: given[^]*it lasted from 6 to 9/,
    ],
    ['sings(ann)', 25, /for 0.5 of the needed 2: `cheerful\(A\)` stopped holding at 20/],
    ['sings(ann)', 1, /no effect before 3/],
    ['busy(ann)', 1, /a fact gives it from 6 to 19.5/],
    ['idle(ann)', 1, /no rule or fact can make it true/],
  ])('%s at %s', (atom, time, reason) => expect(ask(SONG, atom, time)).toMatch(reason));

  test('names the choice that was made', () => {
    const loaded = model('state p, a, b\ngiven p\nrule pick: p ->> choose(1e-12: a, 1: b)');
    expect(ask(loaded, 'a', 5)).toMatch(/the rule pick: .*it gave b instead/);
  });

  test('names what ended a persistent atom', () => {
    const loaded = model(
      'persistent state lit\nstate wind\ngiven lit initially\ngiven wind at 3\nrule blow: wind ->> not lit',
    );
    expect(ask(loaded, 'lit', 9)).toMatch(/ended at 4 by the rule blow[^]*wind holds from 3 to 4: given/);
  });

  test('shows how a value was lost in mid-step', () => {
    const text = readFileSync(new URL('../conformance/simulation/off-grid-input.lt', import.meta.url), 'utf8');
    expect(ask(classicModel(text), 'level(_)', 6)).toMatch(
      /from 3 to 3.5, for 0.5 of the needed 1: `inflow\(i\)` stopped holding at 3.5. What it reads changed in mid-step/,
    );
  });
});

describe('a chain that sustains itself', () => {
  const counter = model('time 0 to 5000\nstate n: integer\ngiven n = 0 initially\nrule up: n = N ->> n = N + 1');

  test('folds into one line, above the fact that began it', () => {
    expect(ask(counter, 'n', 4000)).toMatchInlineSnapshot(`
      "n = 4000 from 4000 to 4001: by the rule up with N = 3999; its antecedent held from 3999 to 4000; its effect lasts from 4000 to 4001 [model.leadsto:4]
      └ n = 3999 at 3999: 3999 rounds of the rule up, each resting on the one before, back to 0 [model.leadsto:4]
        └ n = 0 from 0 to 1: given [model.leadsto:3]"
    `);
  });

  test('folds when it passes through another state', () => {
    const blink = model('time 0 to 200\nstate on, off\ngiven on initially\nrule a: on ->> off\nrule b: off ->> on');
    const lines = ask(blink, 'on', 100).split('\n');
    expect(lines).toHaveLength(4);
    expect(lines[2]).toMatch(/49 rounds of the rule b/);
    expect(lines[3]).toMatch(/on holds from 0 to 1: given/);
  });

  test('answers for a wrong value with the right one', () => {
    expect(ask(counter, 'n(7)', 2)).toMatch(/n = 7 does not hold at 2\n└ n = 2 from 2 to 3/);
  });
});

test.each([
  ['classic', randomClassicModel, classicModel],
  ['new', randomModel, model],
])('on random %s models, the explainer reads antecedents as the engine does, and has an answer', (_, write, load) => {
  let asked = 0;
  for (let seed = 0; seed < 25 * Number(process.env.MORE_SEEDS ?? 1); seed++) {
    const loaded = load(write(seed).replace(/rule slow .*/, ''));
    const firings = [];
    let trace;
    try {
      trace = simulate(loaded, { onFiring: (firing) => 'timing' in firing.origin && firings.push(firing) });
    } catch (problem) {
      if (problem.diagnostics?.[0].code === 'conflict') continue;
      throw problem;
    }
    const lookup = new Lookup(trace);
    for (const { origin, binding, since } of firings) {
      const goal = { formula: conditionOf(origin), truth: true };
      expect(new Snapshot(lookup, since).meets(goal, new Map(Object.entries(binding))), write(seed)).toBe(true);
    }
    const explainer = createExplainer(loaded, trace);
    for (const { atom, start, end } of [...trace.intervals()].filter((_, i) => i % 7 === 0)) {
      for (const time of end < trace.end ? [start, end] : [start]) {
        const text = formatExplanation(explainer.why(atom, time));
        expect(text, `${formatTerm(atom)} at ${time}\n${write(seed)}`).not.toMatch(
          /undefined|NaN|the input|a condition/,
        );
        asked++;
      }
    }
  }
  expect(asked).toBeGreaterThan(100);
});

describe('the command', () => {
  const files = {
    'm.leadsto': 'time 0 to 9\nstate rain, wet\nrule soak: rain ->> wet',
    'rain.csv': 'atom,start,end,value\nrain,2,4,true\n',
  };

  test('works from the trace alone, with its inputs, and past --only', () => {
    const cwd = scratch(files);
    leadsto(['run', 'm.leadsto', '--input', 'rain.csv', '--only', 'wet', '-o', 't.jsonl'], { cwd });
    const elsewhere = scratch({ 't.jsonl': readFileSync(`${cwd}/t.jsonl`) });
    const { status, stdout } = leadsto(['why', 't.jsonl', 'wet', '--at', '3', '--json'], { cwd: elsewhere });
    expect(status).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({
      file: 'm.leadsto',
      line: 3,
      children: [{ text: expect.stringMatching(/rain holds from 2 to 4: given by the input/) }],
    });
  });

  test('says when an input gives an atom', () => {
    const cwd = scratch(files);
    leadsto(['run', 'm.leadsto', '--input', 'rain.csv', '-o', 't.jsonl'], { cwd });
    expect(leadsto(['why', 't.jsonl', 'rain', '--at', '6'], { cwd }).stdout).toContain(
      'the input gives it from 2 to 4',
    );
  });

  test.each([
    [['t.jsonl', 'wett', '--at', '3'], /no state like wett[^]*wet/],
    [['t.jsonl', 'wet', '--at', '9'], /lasts from 0 to 9/],
    [['t.jsonl', 'wet >= 1', '--at', '3'], /It is a comparison\. Ask about the value: "wet"/],
    [['t.jsonl', 'not wett', '--at', '3'], /no state like wett/],
    [['t.jsonl', 'wet(', '--at', '3'], /wet\(/],
    [['rain.csv', 'rain', '--at', '3'], /does not hold the model/],
  ])('refuses %s', (args, message) => {
    const cwd = scratch(files);
    leadsto(['run', 'm.leadsto', '-o', 't.jsonl'], { cwd });
    expect(leadsto(['why', ...args], { cwd })).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  });
});
