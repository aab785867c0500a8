import fc from 'fast-check';
import { WILDCARD } from '../../src/core/pattern.js';
import { makeAtom } from '../../src/core/term.js';
import { TraceBuilder } from '../../src/trace/builder.js';

const AWKWARD = [
  ...'a b e e5 x_1 Kim zoë 北京 time start end atom event value trace date id notes t s yes true unknown NA null nan'.split(
    ' ',
  ),
  ...[
    '',
    ' ',
    'x,y',
    'x;y',
    'a b',
    "it's",
    'say "hi"',
    '""',
    '\\',
    'a\nb',
    '\t',
    '=1+1',
    '-5',
    '+a',
    '@a',
    '#a',
    '(',
    ')',
  ],
  ...['|', '+', '-', '*', '/', ':', '[]', '1', '1,5', 'a.b.', 'mood(kim)', '</script>', '_', '‘a’', '😀', '="a"'],
];

export const names = fc.constantFrom(...AWKWARD);

export const numbers = fc.oneof(
  fc.integer({ min: -2, max: 3 }),
  fc.constantFrom(0.5, 1.234, -0.125, 1e-7, 1e21, 0.1 + 0.2),
  fc.double({ min: -1e300, max: 1e300, noNaN: true }).map((value) => value + 0),
);

export const { terms } = fc.letrec((tie) => ({
  terms: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(names, numbers),
    fc.record({ name: names, args: fc.array(tie('terms'), { minLength: 1, maxLength: 3 }) }),
    fc.record({ name: fc.constantFrom(...'|+-*/:'), args: fc.tuple(tie('terms'), tie('terms')) }),
  ),
}));

export const atoms = fc
  .tuple(
    names.filter((name) => name !== '[]'),
    fc.array(terms, { maxLength: 2 }),
  )
  .map(([name, args]) => makeAtom(name, args));

const history = fc.record({
  atom: atoms,
  isOpen: fc.boolean(),
  values: fc.option(fc.array(terms, { minLength: 1, maxLength: 3 })),
  steps: fc.array(fc.tuple(fc.integer({ min: 1, max: 12 }), fc.constantFrom('true', 'true', 'false', 'unknown')), {
    minLength: 1,
    maxLength: 5,
  }),
});

/** Traces with awkward names, three truth values, states with values, and times from nanosteps to Unix time. */
export const traces = fc
  .record({
    histories: fc.uniqueArray(history, { maxLength: 4, selector: ({ atom }) => atom.name ?? atom }),
    scale: fc.constantFrom([0, 1], [-30, 10], [0, 1e9], [1_700_000_000_000, 1000]),
    length: fc.integer({ min: 1, max: 40 }),
  })
  .map(({ histories, scale: [first, perUnit], length }) => {
    const builder = new TraceBuilder();
    const timeOf = (tick) => (first + tick) / perUnit;
    const [open, valued] = [[], []];
    for (const { atom, isOpen, values, steps } of histories) {
      const [name, args] = [atom.name ?? atom, atom.args ?? []];
      if (values) valued.push(`${name}/${args.length + 1}`);
      else if (isOpen) open.push(atom);
      let tick = 0;
      steps.forEach(([ticks, truth], i) => {
        const span = [timeOf(tick), timeOf((tick += ticks))];
        if (!values) builder.add(atom, ...span, truth);
        else if (truth === 'true') builder.add(makeAtom(name, [...args, values[i % values.length]]), ...span);
      });
    }
    return builder.build({ start: timeOf(0), end: timeOf(length), closed: [WILDCARD], open, valued });
  });

export const SEEDED = { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 300) };
