import fc from 'fast-check';
import { expect, it } from 'vitest';
import { simulate } from '../../src/engine/simulate.js';
import { reading } from '../../src/language/lower/context.js';
import { lowerFormula } from '../../src/language/lower/descend.js';
import { propertyContext, vocabularyOf } from '../../src/language/lower/property.js';
import { Report } from '../../src/language/report.js';
import { loadSpecification } from '../../src/load/specification.js';
import { withoutPatterns } from '../../src/typeset/formula/patterns.js';
import { modelOf, verdicts } from '../language/support.js';

const STATES = 'time 0 to 12\nstate p, q, r, a, b, x: real';
const PATTERNS = [
  ...['always p', 'never p', 'eventually p', 'eventually p within 2', 'eventually p within 1 to 3 for at least 2'],
  ...['whenever p, q', 'whenever p, q within 2', 'whenever p for 2, q within 1 to 2 for at least 2'],
  ...['whenever p, q within the last 2', 'p until q', 'p since q', 'p before q', 'no q before p', 'in order p, q, r'],
];
const SCOPES = ['', ' after a', ' after a for 4', ' up to b', ' between a and b', ' after a for 4 up to b'];
const FORMULAS = [
  ...PATTERNS.flatMap((pattern) => SCOPES.map((scope) => pattern + scope)),
  ...[
    'x settles within 1 of 1 by 6',
    'x settles within 0.5 by 9',
    'x settles within 0.5 of 1',
    'x settles within 0.5 of 1 by 20',
  ],
];

const steps = fc.array(fc.nat(2), { minLength: 6, maxLength: 6 });
const traces = fc
  .sample(fc.tuple(steps, steps, steps, steps, steps, steps), { seed: 3, numRuns: 14 })
  .map((lists, run) => {
    const facts = lists.flatMap((list, i) =>
      list.flatMap((value, k) => {
        const when = `during ${2 * k + (i === 5 ? 0 : (i + run) % 2)} to ${2 * k + 2 + (i === 5 ? 0 : (i + run) % 2)}`;
        return i === 5 ? `given x = ${value} ${when}` : value > (i + run) % 2 ? `given ${'pqrab'[i]} ${when}` : [];
      }),
    );
    return simulate(modelOf([STATES, ...facts].join('\n')));
  });

it('shows each pattern as a formula with the same verdicts', () => {
  let namespace;
  const text = [STATES, ...FORMULAS.map((formula, i) => `property p${i}: ${formula}`)].join('\n');
  const report = new Report();
  const { properties } = loadSpecification(
    { name: 'm.leadsto', text },
    {},
    { report, onDeclared: (found) => (namespace = found) },
  );
  const named = properties.map((property, i) => ({ ...property, name: FORMULAS[i] }));
  const expanded = namespace.files[0].properties.map(({ parse }, i) => {
    const node = withoutPatterns(parse(vocabularyOf(namespace)).body, new Set());
    expect(node.form, FORMULAS[i]).not.toBe('pattern');
    return { ...named[i], formula: reading(propertyContext(namespace), (context) => lowerFormula(node, context)) };
  });
  report.throwIfAny();
  const all = traces.map((trace) => verdicts(named, [trace]));
  for (const [i, trace] of traces.entries()) expect(verdicts(expanded, [trace]), `trace ${i}`).toEqual(all[i]);
  const decisive = FORMULAS.filter((formula) => new Set(all.map((found) => found[formula])).size === 2);
  expect(decisive.length).toBeGreaterThan(FORMULAS.length * 0.8);
});
