import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { load } from '../../src/library/load.js';
import { formulasOf, loadSample, squeezed } from './support.js';

const everything = loadSample('everything.leadsto');

describe('rules', () => {
  it.each([
    ['song', '∀A:Agent cheerful(A) ∧ ¬busy(A) ↠_{1,3,2,5} sings(A)'],
    ['4', '∀x:Agent sings(x) ∧ x ∈ Agent ↠_{0,0,1,1} if busy(x) then wet(x) else told(x)'],
    ['hurt', '∀A:Agent ∀H:REAL when told(A) health(A) = H ↠ health(A) = H - 1 after 0.3 for 2'],
    ['tire', 'health(A, t + 2) = health(A, t) · 0.9 every 2 while busy(A, t)'],
    ['cheerful', 'cheerful(A) ⇐ mood(A) > 0.4 ∨ [¬hears(A, _) ∧ near(mood(A), 0)]'],
    [
      'gossip',
      '∀X:Agent each step order(X) ∧ ∀B:Agent [hears(X, B) ⇒ busy(B)] ↠_{0,0,Δt,Δt} ' +
        '∀B:Agent [hears(X, B) ⇒ choose(0.2: told(B), 0.8: nothing)]',
    ],
    [
      'brackets',
      'brackets(a, b, c) = a - (b - c) + (a + b) · c - (-a) + (-a)^{2} - a^{2} + (a^{b})^{c} + a^{b^{c}} + \\frac{a}{b · c}',
    ],
  ])('%s', (name, printed) => expect(formulasOf(everything, { rules: [name] })).toEqual([squeezed(printed)]));

  const printed = (rule, options) =>
    formulasOf(load(`sort S = a, b\nstate x: real, y(S): real, z: S, p\nrule r${rule}`), {
      rules: ['r'],
      ...options,
    })[0];

  it.each([
    [': x = X ->> x = 2 * X', 'x(t + Δt) = 2 · x(t)'],
    [': x = X and y(a) = Y and p ->> x = Y', 'x(t + Δt) = y(a, t) if x(t) = X ∧ p(t)'],
    [' every dt: y(z) = x + 1', 'y(z(t), t + Δt) = x(t) + 1'],
    [': y(A) = V ->> x = sum(V * y(A2) for A2)', 'x(t + Δt) = ∑_{A_{2}:S} y(A, t) · y(A_{2}, t)'],
    [': x = X ->> x = X + count(t: S where y(t) > 0)', 'x(t′ + Δt) = x(t′) + \\#\\{t:S | y(t, t′) > 0\\}'],
  ])('writes a difference equation for rule%s', (rule, equation) => {
    const stripped = (text) => squeezed(text).replace(/\\underset\{(.*)\}\{∑\}/, '∑_{$1}');
    expect(stripped(printed(rule))).toBe(squeezed(equation));
  });

  it('does not put a state under a binder that would capture its argument', () => {
    expect(printed(': y(A) = V ->> x = sum(V * y(A) for A)')).toContain('ify(A,t)=V');
  });

  it.each([
    ': x = X ->>[0, 0, 1, 2] x = X',
    ': x = X ->> x = X + uniform(0, 1)',
    ': p ->> x = 1',
    ': x = X ->> x = X and p',
  ])('keeps the arrow of rule%s', (rule) => expect(printed(rule)).toContain('↠'));

  it('keeps every arrow if asked', () => {
    expect(printed(': x = X ->> x = 2 * X', { arrows: true })).toBe('∀X:REALx=X↠_{0,0,Δt,Δt}x=2·X');
  });
});

describe('properties', () => {
  it.each([
    [
      'pasted',
      '∀γ:TRACE ∀t:TIME [state(γ, t) ⊨ busy(ann) ⇒ ∃t′:TIME [t′ ≥ t ∧ t′ ≤ t + 3 ∧ state(γ, t′, input(ann)) ⊭ asks(1)]]',
    ],
    ['lifted', "∀γ:TRACE ∃t:TIME < end - 1 [state(γ, t) ⊨ [mood(ann) > 0.4] ∧ mood(ann)_{γ,t+1} > mood(zo\\'e)_{γ,t}]"],
    ['traces', '∀g:TRACE ∀h:TRACE [g.rate ≥ h.rate ⇒ calm(ann) in g ∧ final_{g}(mood(ann)) ≥ final_{h}(mood(ann))]'],
    ['response', '∀A:Agent [whenever cheerful(A) for 2, sings(A) within 1 to 3 for at least 1]'],
    ['lasting', 'eventually [mood(ann) rises] within 5 after sings(ann) for 10 up to told(ann)'],
    ['sequence', '[in order busy(ann), sings(ann), [told(ann) becomes false]] ∧ [no told(ann) before sings(ann)]'],
  ])('%s', (name, printed) => {
    const [formula] = formulasOf(everything, { properties: [name] });
    expect(formula.replace('\\textnormal', '')).toBe(squeezed(printed));
  });

  it('defines a property that others use for a trace, and passes it theirs', () => {
    const [calm, traces] = formulasOf(everything, { properties: ['calm', 'traces'], expand: true });
    expect(calm).toBe(squeezed('calm(γ:TRACE, A:Agent) ≡ ∀t:TIME [state(γ, t) ⊭ [busy(A) ∧ sings(A)]]'));
    expect(traces).toContain('calm(g,ann)');
  });

  it("gives the variables of a pattern names that the property's own do not have", () => {
    const file = load('sort S = a\nstate p(S), q\nproperty r: forall t: S, γ: S: whenever p(t) and p(γ), q within 3');
    expect(formulasOf(file, { properties: ['r'], expand: true })).toEqual([
      squeezed(`∀γ′:TRACE ∀t:S ∀γ:S ∀t′:TIME [state(γ′, t′) ⊨ [p(t) ∧ p(γ)] ⇒
        ∃t′′:TIME [t′ ≤ t′′ ∧ t′′ ≤ t′ + 3 ∧ state(γ′, t′′) ⊨ q]]`),
    ]);
  });
});

describe('brackets', () => {
  const tree = (leaves, signs, unary) =>
    fc.letrec((tie) => ({
      node: fc.oneof(
        { maxDepth: 5, depthSize: 'small' },
        fc.constantFrom(...leaves),
        fc.tuple(fc.constant(unary), tie('node')),
        { weight: 4, arbitrary: fc.tuple(fc.constantFrom(...signs), tie('node'), tie('node')) },
      ),
    })).node;
  const written = (node) =>
    typeof node === 'string'
      ? node
      : node.length === 2
        ? `(${node[0]} ${written(node[1])})`
        : `(${written(node[1])} ${node[0]} ${written(node[2])})`;

  /** Reads signs by the usual precedence. One that `chains` not may not meet its like without brackets. */
  function read(text, levels, leaves) {
    let at = 0;
    const take = (sign) => text.startsWith(sign, at) && (at += sign.length) > 0;
    const inside = (close) => [parse(0), expect(take(close), text).toBe(true)][0];
    const primary = () => {
      if (take('\\frac{')) return inside('}{') / inside('}');
      return take('(') ? inside(')') : take('[') ? inside(']') : leaves[text[at++]];
    };
    const parse = (level) => {
      if (level === levels.length) {
        const base = primary();
        return take('^{') ? base ** inside('}') : take('\\uparrow') ? base ** primary() : base;
      }
      const { signs, prefix, chains = true } = levels[level];
      if (prefix) return take(prefix[0]) ? prefix[1](parse(level)) : parse(level + 1);
      let value = parse(level + 1);
      for (let sign; (sign = Object.keys(signs).find(take));) {
        value = signs[sign](value, parse(level + 1));
        if (!chains) break;
      }
      return value;
    };
    const value = parse(0);
    expect(at, text).toBe(text.length);
    return value;
  }

  const ARITHMETIC = {
    '+': (a, b) => a + b,
    '-': (a, b) => a - b,
    '*': (a, b) => a * b,
    '/': (a, b) => a / b,
    '^': (a, b) => a ** b,
    mod: (a, b) => a - b * Math.floor(a / b),
  };
  const LOGIC = { and: (a, b) => a && b, or: (a, b) => a || b, implies: (a, b) => !a || b, iff: (a, b) => a === b };
  const valueOf = (node, signs, unary, leaves) =>
    typeof node === 'string'
      ? leaves[node]
      : node.length === 2
        ? unary(valueOf(node[1], signs, unary, leaves))
        : signs[node[0]](...node.slice(1).map((each) => valueOf(each, signs, unary, leaves)));

  it.each([200, 18])('keep the value of any arithmetic, at width %i', (width) => {
    const leaves = { a: 1.37, b: 0.61, c: 2.23 };
    const levels = [
      { signs: { mod: ARITHMETIC.mod }, chains: false },
      { signs: { '+': ARITHMETIC['+'], '-': ARITHMETIC['-'] } },
      { signs: { '·': ARITHMETIC['*'], '/': ARITHMETIC['/'] } },
      { prefix: ['-', (a) => -a] },
    ];
    const nodes = fc.sample(tree(Object.keys(leaves), Object.keys(ARITHMETIC), '-'), { seed: 1, numRuns: 150 });
    const file = load(nodes.map((node, i) => `function f${i}(a, b, c) = ${written(node)}`).join('\n'));
    const formulas = formulasOf(file, { width });
    expect(formulas).toHaveLength(nodes.length);
    for (const [i, node] of nodes.entries()) {
      const [printed, meant] = [
        read(formulas[i].split('=')[1], levels, leaves),
        valueOf(node, ARITHMETIC, (a) => -a, leaves),
      ];
      if (Math.abs(meant) < 1e6) expect(printed, `${written(node)} as ${formulas[i]}`).toBeCloseTo(meant, 6);
    }
  });

  it('keep the truth of any condition', () => {
    const levels = [
      { signs: { '⇒': LOGIC.implies, '⇔': LOGIC.iff }, chains: false },
      { signs: { '∨': LOGIC.or } },
      { signs: { '∧': LOGIC.and } },
      { prefix: ['¬', (a) => !a] },
    ];
    const nodes = fc.sample(tree(['a', 'b', 'c'], Object.keys(LOGIC), 'not'), { seed: 2, numRuns: 100 });
    const formulas = formulasOf(
      load(`state a, b, c, d\n${nodes.map((node) => `define d: ${written(node)}`).join('\n')}`),
    );
    for (const [i, node] of nodes.entries())
      for (let bits = 0; bits < 8; bits++) {
        const leaves = { a: !!(bits & 1), b: !!(bits & 2), c: !!(bits & 4) };
        expect(read(formulas[i].slice('d⇐'.length), levels, leaves), written(node)).toBe(
          valueOf(node, LOGIC, (a) => !a, leaves),
        );
      }
  });
});

describe('classic files', () => {
  it('prints a model with its own names', () => {
    expect(formulasOf(loadSample('classic.lt'))).toEqual(
      [
        'during [0, 1): tea(90)',
        'during [2, ∞), for p:person: thirsty(p), ¬drinks(p)',
        'during [0, 1), every 5, for i ∈ \\{1, …, 3\\}, i < 3: bell(i)',
        'during [4, 5): lift_to(floor(2))',
        '∀t:REAL tea(t) ↠_{0,0,1,1} tea(t + rate · (20 - t))',
        `∀p:person ∀t:REAL thirsty(p) ∧ tea(t) ∧ 40 < t ≤ 60 ↠_{0,0,1,2}
          choose(0.1: drinks(p), 0.2: output(p)|sighs, the rest: nothing)`,
      ].map(squeezed),
    );
  });

  it('prints properties over numbered intervals', () => {
    expect(formulasOf(loadSample('classic.fm'), { properties: ['green_at', 'amber_follows_green'] })).toEqual(
      [
        'green_at(r:road, t:INTERVAL) ≡ state(trace1, time(t)) ⊨ green(r)',
        '∀m:TRACE ∀r:road ∀t:INTERVAL [state(m, time(t), output(r)) ⊨ amber ⇒ ∃u:INTERVAL < t [green_at(r, u)]]',
      ].map(squeezed),
    );
  });
});
