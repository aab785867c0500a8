import { describe, expect, it } from 'vitest';
import { simulate } from '../../src/engine/simulate.js';
import { load, modelOf, verdicts } from './support.js';

const MODEL = `sort Agent = ann, bo
param level = 2
time 0 to 10
state asks(Agent), answers(Agent), mood(Agent): real, mode: any, due(real)
open state wet
function doubled() = 2 * level
given asks(ann) during 1 to 2
given mood(ann) = 1, mode = idle during 0 to 4
given mood(ann) = level, mode = busy from 4
given due(3)
rule reply: asks(A) ->>[1, 1, 1, 1] answers(A)
`;
const traceWith = (level) => simulate(modelOf(MODEL, { settings: { level } }));
const verdictOf = (text, traces = [traceWith(2)]) => verdicts(load(text).properties, traces).p;

/** Each form, as one that holds and a twin that fails. These need no declarations. */
const FORMS = [
  [
    'forall A, t: answers(A) at t implies exists u < t: asks(A) at u',
    'forall A, t: asks(A) at t implies exists u < t: answers(A) at u',
  ],
  [
    'exists t, u: t < u <= t + 1.5 and asks(ann) at t and answers(ann) at u',
    'exists t, u: t < u <= t + 1 and asks(ann) at t and answers(ann) at u',
  ],
  ['forall t: t < 3 implies exists u > t: answers(_) at u', 'forall t: t < 5 implies exists u > t: answers(_) at u'],
  ['exists T: due(T) at 0 and answers(ann) at T', 'exists T: due(T) at 0 and asks(ann) at T'],
  [
    'exists D, t: (mood(ann) = D) at 9 and asks(ann) at t and answers(ann) at t + D',
    'exists D, t: (mood(ann) = D) at 0 and asks(ann) at t and answers(ann) at t + D',
  ],
  ['mood(ann) > 1.5 at 4', 'mood(ann) > 1.5 at 3'],
  ['mode = busy at 4', 'mode = busy at 3'],
  ['(mood(ann) at 5) - (mood(ann) at 0) = 1', '(mood(ann) at 5) - (mood(ann) at 4) = 1'],
  ['wet is unknown at 1', 'wet is false at 1'],
  ['state(3) |= answers(ann)', 'state(2) |= answers(ann)'],
  ['∀A ∀t [asks(A) at t ⇒ ∃u ≥ t [answers(A) at u]]', '∀A ∀t [asks(A) at t ⇒ ∃u ≤ t [answers(A) at u]]'],
  ['whenever asks(_), answers(_) within 2', 'whenever asks(_), answers(_) within 1.5'],
  ['no answers(ann) before asks(ann)', 'no asks(ann) before answers(ann)'],
  ['asks(ann) before answers(ann)', 'answers(ann) before asks(ann)'],
  ['mode = idle until mood(ann) > 1', 'asks(ann) until mood(ann) > 1'],
  ['in order asks(ann), answers(ann), mode = busy', 'in order answers(ann), asks(ann)'],
  ['never asks(ann) after answers(ann)', 'never asks(ann) up to answers(ann)'],
  ['eventually mood(ann) rises', 'eventually mood(ann) falls'],
  ['mood(ann) settles within 0.1 of 2 by 4', 'mood(ann) settles within 0.1 of 2 by 3'],
  ['first time answers(_) = 3 and duration of asks(ann) = 1', 'last time answers(_) = 3'],
  ['(peak of mood(ann) from 0 to 4) = 1', '(peak of mood(ann)) = 1'],
  ['count(A where eventually asks(A)) = 1', 'count(A where eventually asks(A)) = 2'],
  ['(final mood(ann)) >= level + 0', '(initial mood(ann)) >= level + 0'],
  ['obeys (asks(A) ->>[0, 2, 1, 1] answers(A))', 'obeys (asks(A) ->>[2, 3, 1, 1] answers(A))'],
];

describe.each([
  ['with its model', MODEL],
  ['without declarations', ''],
])('a property %s', (_, declarations) => {
  it.each(FORMS)('%s', (holds, fails) => {
    expect([holds, fails].map((formula) => verdictOf(`${declarations}property p: ${formula}`))).toEqual([
      'holds',
      'fails',
    ]);
  });

  it('uses other properties, with parameters', () => {
    const part = `${declarations}property replies(A, d): whenever asks(A), answers(A) within d\n`;
    expect(verdictOf(`${part}property p: replies(ann, 2)`)).toBe('holds');
    expect(verdictOf(`${part}property p: replies(ann, 1)`)).toBe('fails');
  });

  it('compares runs', () => {
    const across = (sign) =>
      `${declarations}property p: forall traces g, h: g.level > h.level implies (final mood(ann) in g) ${sign} (final mood(ann) in h)`;
    expect(['>', '<'].map((sign) => verdictOf(across(sign), [traceWith(2), traceWith(3)]))).toEqual(['holds', 'fails']);
  });
});

it('takes parameters from the trace, also inside a function', () => {
  expect(verdictOf(`${MODEL}property p: doubled() = 14 and level = 7`, [traceWith(7)])).toBe('holds');
});

it('obeys a rule by its name, or the whole model', () => {
  const late = simulate(modelOf(MODEL.replace('[1, 1,', '[2, 2,')));
  for (const formula of ['obeys reply', 'obeys model']) {
    expect([traceWith(2), late].map((trace) => verdictOf(`${MODEL}property p: ${formula}`, [trace]))).toEqual([
      'holds',
      'fails',
    ]);
  }
});

it('may have the name of a state', () => {
  const { properties } = load(`${MODEL}property wet: never wet`);
  expect(verdicts(properties, [traceWith(2)])).toEqual({ wet: 'holds' });
});
