import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LeadstoError } from '../../src/core/diagnostic.js';
import { parsePattern } from '../../src/core/parse-term.js';
import { readTraces } from '../../src/load/traces.js';
import { textTimeline } from '../../src/trace/text-timeline.js';
import { SEEDED } from './arbitrary.js';
import { shown, written } from './support.js';

const file = (path) => readFileSync(new URL(path, import.meta.url), 'utf8');
const INTERVALS = `atom,start,end,value\nrain,0,1,true\n"at(a,p(1,-2.5))",1.125,2,true\n"says(a,'x,y')",2,3,true\nq(b),2,4,false\nq(b),4,5,1\n`;
const CLASSIC =
  file('../conformance/checking/family.tr') +
  "atom_trace(post(2), 'f(a,g(1))', f('A', g(1)), [range(2.5, maxinf, true)]).\n";

const SAMPLES = [
  ['intervals.csv', INTERVALS],
  [
    'table.csv',
    'Title\n;Time (s);rain;mood(kim);sky;trace\n1;0;TRUE;0,5;clear;a\n2;1,5;no;1.234,5;at(home);a\n3;3;NA;;x;b\n',
  ],
  [
    'events.csv',
    'date,time,event,value\n01/03/2024,09:30:00,ring,\n13/03/2024,09:30:05.5,door,true\n13/03/2024,9:31 PM,door,false\n',
  ],
  ['clock.tsv', 'atom\tonset\tduration (ms)\np\t09:00:00\t250\nq(1)\t09:00:01\t0:00:02\n'],
  ['native.jsonl', file('fixtures/version-1.jsonl')],
  ['classic.tr', CLASSIC],
];

const PIECES = [
  ...'\n\r\t\0 ,;"\'()[]{}|=\\-+.:#%/_eE019'.split(''),
  ...[
    'é',
    '\ufeff',
    '/*',
    'NA',
    'inf',
    '-inf',
    'true',
    'false',
    'null',
    '1e308',
    '1e-320',
    '9'.repeat(20),
    'time',
    '__proto__',
    'constructor',
  ],
];
const edit = fc.tuple(fc.nat(9999), fc.nat(6), fc.oneof(fc.constantFrom('', ...PIECES), fc.nat(9999)));

/** Each edit replaces a few characters with a piece, or with others of the text. */
const mutants = (text) =>
  fc.array(edit, { minLength: 1, maxLength: 3 }).map((edits) =>
    edits.reduce((mutant, [place, length, piece]) => {
      const at = place % (mutant.length + 1);
      const added = typeof piece === 'string' ? piece : text.substr(piece % text.length, 12);
      return mutant.slice(0, at) + added + mutant.slice(at + (length > 3 ? 0 : length));
    }, text),
  );

/** What some work gives, or the code of its diagnostic. Anything else that it throws fails the test. */
function outcomeOf(work) {
  try {
    return work();
  } catch (thrown) {
    if (thrown instanceof LeadstoError) return thrown.diagnostics[0].code;
    throw thrown;
  }
}

const MANY = { ...SEEDED, numRuns: SEEDED.numRuns * 2, unbiased: true };

test.each(SAMPLES)('a mutant of %s gives a diagnostic, or traces that can be shown and written', (name, text) => {
  expect(readTraces(name, text).length).toBeGreaterThan(0);
  fc.assert(
    fc.property(mutants(text), (mutant) => {
      const traces = outcomeOf(() => readTraces(name, mutant));
      if (typeof traces === 'string') return;
      expect(readTraces('a.jsonl', written('a.jsonl', traces)).map(shown)).toEqual(traces.map(shown));
      for (const layout of ['intervals', 'table']) written('a.csv', traces, { layout });
      for (const trace of traces) textTimeline(trace);
    }),
    MANY,
  );
});

test('a mutant of a pattern gives a pattern or a diagnostic', () => {
  fc.assert(
    fc.property(mutants("input(A)|says(_, 'x\\'y', [1, -2.5e3], a+b*2) = V"), (text) => {
      expect(outcomeOf(() => parsePattern(text))).toBeDefined();
    }),
    MANY,
  );
});

// A space where tools write none keeps a row, or a statement, off the fast path.
test.each([
  ['a.csv', INTERVALS, (text) => text.replaceAll('\n', ' \n')],
  ['a.tr', CLASSIC, (text) => text.replace(/^atom_trace\(/gm, 'atom_trace( ')],
])('the fast path reads a mutant of %s as the general one does', (name, text, slowed) => {
  const read = (mutant) =>
    outcomeOf(() => JSON.stringify(readTraces(name, mutant).map(shown)).replace(/ +(?=\\\\n)/g, ''));
  fc.assert(
    fc.property(mutants(text), (mutant) => void expect(read(mutant)).toEqual(read(slowed(mutant)))),
    MANY,
  );
});
