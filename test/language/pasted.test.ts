import { describe, expect, it } from 'vitest';
import { simulate } from '../../src/engine/simulate.js';
import { errorsOf, history, load, modelOf, verdicts } from './support.js';

const RELAY = `sort AGENT = ann, bo
time 0 to 10
state a, b, input(AGENT)|asks(AGENT), input(AGENT)|waits
open state wet
given a during 1 to 2, b during 3 to 5, input(ann)|asks(bo) during 1 to 2, input(bo)|waits during 1 to 2
`;

function verdictOf(formula, model = RELAY, declarations = model) {
  const { properties } = load(`${declarations}\nproperty p: ${formula}`);
  return verdicts(properties, [simulate(modelOf(model), { seed: 1 })]).p;
}

describe('TTL as papers print it', () => {
  const response = (bound, prime = "'") =>
    `∀γ:TRACE ∀t:TIME [state(γ, t) |= a ⇒ ∃t':TIME [t' ≥ t & t' ≤ t + ${bound} & state(γ, t') |= b]]`.replaceAll(
      "'",
      prime,
    );

  it.each(["'", '’', '′', "''", '″'])('takes %s as a prime', (prime) => {
    expect(verdictOf(response(3, prime))).toBe('holds');
    expect(verdictOf(response(1, prime))).toBe('fails');
  });

  it('needs no declarations', () => expect(verdictOf(response(3), RELAY, '')).toBe('holds'));

  it.each([
    ["∃t:TIME ∃t':TIME ∃t'':TIME [t < t′ & t’ < t″ & state(t) ⊨ a & state(t'') ⊨ b]", 'holds'],
    ["∀G:TRACE ∀T [state(G, T) |= a ⇒ ∃T':TIME > T + 1 [b at T' in G]]", 'holds'],
    ["∀G:TRACE ∀T [state(G, T) |= a ⇒ ∃T':TIME > T + 4 [b at T' in G]]", 'fails'],
    ['∀γ:TRACE ∃t:TIME state(γ, t) |= a', 'holds'],
    ['∀γ:TRACE ∀t state(γ, t) |= a', 'fails'],
    ['∀γ1, γ2:TRACE ∀t1, t2:TIME [state(γ1, t1) |= a & state(γ2, t2) |= b ⇒ t1 < t2]', 'holds'],
    ['∀γ:TRACE ∀t:TIME [state(γ, t) |= a ⇔ state(γ, t, input(bo)) |= waits]', 'holds'],
    ['∀γ:TRACE ∀t:TIME [state(γ, t) |= a ⇔ state(γ, t, input(ann)) |= waits]', 'fails'],
    ['∀γ:TRACE ∃x:AGENT state(γ, 1, input(ann)) |= [asks(x) & ¬waits & x ≠ ann]', 'holds'],
    ['∀γ:TRACE [state(γ, 1) |≠ b & state(γ, 1) ⊭ wet & state(γ, 1) |≠ ¬wet]', 'holds'],
    ['∀γ:TRACE state(γ, 1) |≠ a', 'fails'],
    ['∀γ:TRACE [∃t:TIME [state(γ, t) |= a] ⇒ ∃t:TIME [state(γ, t) |= wet]]', 'fails'],
    ['∀γ:TRACE [¬∃t [state(γ, t) |= wet] & state(γ, 0) |= a]', 'fails'],
    ['∀γ:TRACE [∀t ∀u [state(γ, t) |= a] ⇒ state(γ, 0) |= a]', 'holds'],
    ['∀γ:TRACE ∀t:TIME [state(γ, t) |= a] ⇒ [state(γ, t + 2) |= b]', 'holds'],
    ['∀γ:TRACE ∀t:TIME [state(γ, t) |= a] ⇒ [state(γ, t + 1) |= b]', 'fails'],
    ['∃n:INTEGER [2 < n & n < 4 & state(n) |= b]', 'holds'],
  ])('%s %s', (formula, verdict) => expect(verdictOf(formula)).toBe(verdict));

  it("reads a part's values", () => {
    const model = 'sort R = r, s\nparam low = 1\ntime 0 to 2\nstate out(R)|load: real\ngiven out(r)|load = 3';
    for (const declarations of [model, 'param low = 1']) {
      expect(verdictOf('∀γ:TRACE state(γ, 1, out(r)) |= abs(load) > low + 1', model, declarations)).toBe('holds');
      expect(verdictOf('∀γ:TRACE state(γ, 1, out(r)) |= load = 2', model, declarations)).toBe('fails');
    }
  });
});

describe('rules as papers print them', () => {
  const model = (rule) =>
    `sort S = x1, x2\nparam e = 1, f = 1, g = 2, h = 3\ntime 0 to 20\nstate p(S), q(S), r\ngiven p(x1) during 0 to 2\nrule: ${rule}`;

  it.each([
    'p(X) →→1,1,2,3 q(X)',
    'p(X) →→ 1, 1, 2, 3 [q(X) & r]',
    'p(X) →→e,f,g,h (q(X) & r)',
    'p(X) •→→(1, 1, 2, 3) q(X)',
    'p(X) →→₁,₁,₂,₃ q(X)',
    'p(X) ↠_{e,f,g,h} q(X)',
    '∀x:S p(x) →→1,1,2,3 q(x)',
    '∀x:S [p(x) →→1,1,2,3 q(x)]',
    "∀x:S ∀x':S [p(x) & x' = x →→1,1,2,3 q(x')]",
  ])('%s', (rule) => expect(history(model(rule), 'q')).toEqual(['q(x1) 3 6']));

  it.each([
    ['p(X) →→1,1,2 q(X)', 'four numbers, but this has 3'],
    ['p(X) →→0,5,0,5,1,1 q(X)', 'four numbers, but this has 6'],
    ['p(X) →→0,0,1,2*dt q(X)', 'takes brackets'],
    ['∀x:S [p(x) →→1,1,2,3 q(x)', 'not closed'],
  ])('refuses %s', (rule, message) => expect(errorsOf(model(rule))[0].message).toContain(message));
});

describe('what released models mean', () => {
  it('keeps a quoted name that touches a keyword', () => {
    const text = `time 0 to 1\nstate'a b', 'c d', 'e'\ngiven'a b'\ndefine'c d':'a b'and not'e'or’e’`;
    expect(history(text, "'c")).toEqual(["'c d' 0 1"]);
  });

  it("keeps a model's own sort named TIME or TRACE", () => {
    const model = 'sort TIME = day, night\ntime 0 to 1\nstate is_(TIME)\ngiven is_(day), is_(night)';
    expect(verdictOf('∀x:TIME [always is_(x)]', model)).toBe('holds');
    expect(verdictOf('∃x:TIME [x = day] ⇒ false', model)).toBe('holds');
  });

  it('lets a quantifier reach past its brackets', () => expect(verdictOf('∃t [a at t] ⇒ false')).toBe('holds'));
});
