import { describe, expect, it } from 'vitest';
import { errorsOf, history, load } from './support.js';

const CLEAN = `sort Agent = 'Deep Blue', zoé
param α = 0.5
time 0 to 4
state fit(Agent), busy(Agent), mood(Agent): real
given fit(A), busy(zoé)
rule: fit(A) and not busy(A) and (exists B: busy(B) or fit(B)) and (forall B: busy(B) implies B != A) and α <= 1 and α >= 0
  ->>[1, 1, 1, 1] mood(A) = 3 * α - 1e-1
draw title "Two"
`;
const swap = (...pairs) => pairs.reduce((text, [from, to]) => text.replaceAll(from, to), CLEAN);

describe('text as it is pasted or saved', () => {
  it.each([
    ['clean', CLEAN],
    [
      "the papers' signs",
      swap(
        ['->>', '→→'],
        [' and ', ' ∧ '],
        [' or ', ' ∨ '],
        ['not ', '¬'],
        ['exists ', '∃'],
        ['forall ', '∀'],
        ['implies', '⇒'],
        ['<=', '≤'],
        [' >=', ' ≥'],
        ['!=', '≠'],
      ),
    ],
    ['curly quotes', swap(["'Deep Blue'", '‘Deep Blue’'], ['"Two"', '“Two”'])],
    ['quotes curled the wrong way', swap(["'Deep Blue'", '’Deep Blue’'], ['"Two"', '„Two“'])],
    ['dashes, minus and times signs', swap(['->>', '–>>'], [' - ', ' − '], ['e-1', 'e−1'], ['*', '×'])],
    ['unbreakable and thin spaces', swap([', ', ',\u00a0'], [' = ', '\u2009=\u202f'])],
    ['invisible marks', `\ufeff${swap([', ', ',\u200b '], ['busy', 'bu\u00adsy'])}`],
    [
      'ligatures, italics and loose accents',
      swap(['given fit', 'given ﬁt'], ['3 * α', '3 * 𝛼'], ['busy(zoé)', 'busy(zoe\u0301)']),
    ],
    ['Windows line ends', swap(['\n', '\r\n'])],
    ['old Mac line ends', swap(['\n', '\r'])],
    ['an indented block', swap(['\n', '\n\t']).replace(/^/, '\t')],
    [
      'declarations in another order',
      CLEAN.split(/\n(?=\w)/)
        .reverse()
        .join('\n'),
    ],
  ])('%s', (_, text) => expect(history(text, 'mood')).toEqual(["mood('Deep Blue',1.4) 2 4"]));

  it('lets keywords serve as names', () => {
    const text =
      'sort Thing = rule, time, end\ntime 0 to 1\nstate open(Thing), set, at(Thing)\ngiven\n  open(rule), at(end)\ndefine set:\n  open(rule) and\n  at(end)';
    expect(history(text, 'set')).toEqual(['set 0 1']);
  });

  it("takes the names of JavaScript's own properties", () => {
    const text =
      'sort T = constructor, toString\nparam valueOf = 1\ntime 0 to 1\nstate hasOwnProperty(T): real\ngiven hasOwnProperty(constructor) = valueOf';
    expect(history(text, 'hasOwnProperty')).toEqual(['hasOwnProperty(constructor,1) 0 1']);
  });
});

describe('limits', () => {
  const deep = (open, middle, close, depth = 20_000) => open.repeat(depth) + middle + close.repeat(depth);
  const doubling = (first, next) => Array.from({ length: 60 }, (_, i) => (i === 0 ? first : next(i))).join('\n');

  it.each([
    ['brackets', `param a = ${deep('(', '1', ')')}`],
    ['signs', `param a = ${deep('-', '1', '')}`],
    ['a sum', `param a = ${deep('1 + ', '1', '')}`],
    ['terms', `state p(any)\ngiven p(${deep('f(', 'a', ')')})`],
    ['negations', `state p\nrule: ${deep('not ', 'p', '')} ->> p`],
    ['quantifiers', `property p: ${deep('forall t: ', 'true', '')}`],
    ['conditions', `param a = ${deep('if true then 1 else ', '1', '')}`],
    ['choices', `state p\nrule: p ->> ${deep('choose(1: ', 'p', ')')}`],
    ['functions that double', doubling('function f0(x) = x', (i) => `function f${i}(x) = f${i - 1}(x) + f${i - 1}(x)`)],
    ['properties that double', doubling('property p0: true', (i) => `property p${i}: p${i - 1} and p${i - 1}`)],
    ['a range of values', 'param a = 1\nexperiment e:\n  vary a = 0 to 1 by 1e-12'],
  ])('refuses a runaway of %s', (_, text) => expect(errorsOf(text).map(({ code }) => code)).toEqual(['limit']));

  it('names the flag, which works', () => {
    const text = `param a = ${deep('(', '1', ')', 320)}`;
    expect(errorsOf(text)).toMatchObject([
      {
        message: 'This is nested more than 300 deep.',
        suggestion: 'If this is meant, raise the limit with --max-nesting.',
      },
    ]);
    expect(load(text, { limits: { nesting: 400 } }).parameters[0].value).toBe(1);
  });

  it('gives a diagnostic when the stack runs out first', () => {
    expect(errorsOf(`param a = ${deep('(', '1', ')')}`, { limits: { nesting: 1e9 } }).map(({ code }) => code)).toEqual([
      'limit',
    ]);
  });

  it('stops after fifty errors', () => {
    const errors = errorsOf(`state p\n${'given q\n'.repeat(500)}`);
    expect([errors.length, errors.at(-1).message]).toEqual([51, 'Stopped after 50 errors.']);
  });

  it('takes a huge range without listing it, and many facts', () => {
    const facts = Array.from({ length: 20_000 }, (_, i) => `given w(${i}) = 0.5`).join('\n');
    expect(load(`sort N = 0 to 1000000000000\nstate w(N): real\n${facts}`).models[0].facts).toHaveLength(20_000);
  });
});
