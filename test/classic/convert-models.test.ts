import { describe, expect, test } from 'vitest';
import { convertClassic } from '../../src/classic/convert.js';
import { simulate } from '../../src/engine/simulate.js';
import { loadLeadsto } from '../../src/language/load.js';
import { linesOf } from '../support/models.js';
import { cell, colony, organisation } from './large-models.js';
import { randomModel } from './random-models.js';
import { brief, conformanceFiles, errorsOf, loadModel, SCALE } from './support.js';

const convert = (text) => convertClassic({ name: 'model.lt', text });
const load = (text, options) => loadLeadsto({ name: 'model.leadsto', text }, options);

/** Each run of the classic file against the converted one, set to the same constants. Gives the converted text. */
function expectSameTraces(classic, seed = 1, settings = {}) {
  const { text } = convert(classic);
  const { models } = loadModel(classic, { settings });
  const varied = [...text.matchAll(/^ {2}var(?:y|iant).*/gm)].flatMap(([line]) => line.match(/\w+(?=' =)/g));
  for (const model of models) {
    const own = Object.fromEntries(varied.map((name) => [name, model.parameters[name]]));
    const context = `seed ${seed}\n${classic}\n${text}`.slice(0, 9000);
    const [converted] = load(text, { settings: { ...settings, ...own } }).models;
    const [ours, theirs] = [converted, model].map((each) => simulate(each, { seed }));
    expect(linesOf(ours.intervals()), context).toEqual(linesOf(theirs.intervals()));
    expect([ours.start, ours.end]).toEqual([theirs.start, theirs.end]);
  }
  return text;
}

describe('a converted model gives the same trace', () => {
  test.each(conformanceFiles('.lt'))('$name', ({ text }) => void expectSameTraces(text));

  test('older spellings, and a statement that is passed over', () => {
    const text = expectSameTraces(
      'author(kim).\nconstant(t, 2).\nat([i:between(1, 2)], t*i, p(i)).\nat([], 0.1, r).\nbetween(1, 3, q).',
    );
    expect(text).toContain('#   author(kim).');
  });

  test.each([cell, organisation, colony])('%o, in short lines', (model) => {
    const lines = expectSameTraces(model(), 5).split('\n');
    expect(lines.filter((line) => line.length > 110)).toEqual([]);
  });

  test('random models, under one seed', { timeout: 120_000 * SCALE }, () => {
    for (let seed = 0; seed < 40 * SCALE; seed++) expectSameTraces(randomModel(seed), seed);
  });

  test('with a constant set', () => {
    expectSameTraces(conformanceFiles('cooling.lt')[0].text, 1, { rate: 0.1, step: 0.25 });
    expectSameTraces(
      "constant(n, 2). constant(m, n+1). constant(who, 'Kim'). end_time(3*m). interval([k:between(1, m)], k, 99, p(who, k)).",
      1,
      { n: 4, who: 'lou' },
    );
  });

  test.each([
    [
      'names of the new notation',
      'interval(0, 1, and(if(then, else), dt, now(pi, true, nothing), state, rule(time), uniform(0, 1), choose(a), negate(1), sum(x), real)).',
    ],
    [
      'odd names',
      "interval(0, 1, and('it\\'s'('#', '', 'a\\nb', 'ﬁ', zoë, [a, [b]], [], a-b, 'X'), p(a:b), (a|b)|c)).",
    ],
    [
      'a name as state, term and constant',
      'constant(c, 2). interval(0, 1, and(p, p(p), p(p, p(p)), c(c))). leadsto(p, q(p), unit).',
    ],
    ['a variable named like its sort', 'sortdef(agent, [a]). interval([agent:agent], 0, 1, p(agent)).'],
    ['variables that differ in case', "interval([x:between(1, 2), 'X':between(3, 4)], 0, 1, p(x, 'X'))."],
    [
      'signs and powers',
      'interval([x:between(-2, -1)], 0, 1, p(0+(-2)^2, 0-x^2, 1*(2^x)^2, 1-(x-1), 6/(x*3), - - x, 2*(x mod 3), 1e-9)).',
    ],
    [
      'a sort of numbers and names',
      'sortdef(s, [1, a]). interval([x:s], 0, 1, p(x+1)). leadsto([x:s], and(p(x+1), x > 0), q(x), unit).',
    ],
    [
      'sorts by cases',
      'sortdef(d, [a, b]). sortdef(s(a), [1]). sortdef(s(b), [2, 3]). interval([d:d, k:s(d)], 0, 1, p(d, k)).',
    ],
    [
      'a recursive sort',
      "sortdef(s, [a, f('X':s)]). interval(0, 1, and(p(f(f(a))), p(f(b)))). leadsto([x:s], p(x), q(x), unit).",
    ],
    ['an empty sort', 'sortdef(s, []). leadsto(forall([x:s], p(x)), q, unit).'],
    [
      'a variable as an atom',
      "sortdef(s, [a, f('X':between(1, 2))]). interval([x:s], 0, 1, x). leadsto([x:s], x, saw(x), unit).",
    ],
    ['a wildcard in a condition', 'interval(0, 1, p(1)). interval(1, 2, p(a)). leadsto(p(_), q, efgh(0, 0, 2, 1)).'],
    [
      'a comparison that cannot hold',
      'sortdef(s, [a]). interval(0, 1, p(a)). leadsto([x:s], and(p(x), x \\= b, not(x > 1)), q, unit).',
    ],
    [
      'endless facts',
      'start_time(-3). end_time(3). interval(mininf, -5, a). interval(mininf, 1, b). interval(maxinf, maxinf, c). periodic(1, maxinf, 2, d).',
    ],
    ['a fact that ends before it starts', 'interval([k:between(1, 3)], k, 2, p(k)). interval(2, 2, q).'],
    [
      'a short run',
      'end_time(1e-6). interval(0, 1e-9, p(0)). leadsto([n:integer], and(p(n), n < 5), p(n+1), efgh(0, 0, 1e-9, 1e-9)).',
    ],
    [
      'a long list of states that look like keywords',
      `interval(0, 1, and(${'open, state, given, a_rather_long_name, time, '.repeat(9)}set)).`,
    ],
    ['a family that is not a grid', "model(m('A':between(1, 2), 'B':between('A', 2))). interval('A', 'B'+1, p)."],
    ['a computed end', 'end_time(1/14). interval(0, 1, p).'],
    [
      'a state named nothing',
      'interval([k:between(1, 9)], 0, 1, go(k)). leadsto([k:integer], go(k), pxor([pxe(0.01, nothing)]), unit).',
    ],
    ['nothing at all', '% Only a comment.'],
  ])('%s', (_, text) => void expectSameTraces(text));
});

describe('a converted model', () => {
  test('reads as one written by hand, with every comment in its place', () => {
    const { text, warnings } = convert(`/* Ants
 * and their trails. */
end_time(20).  % seconds
cwa(_).
sortdef(worker, [ann, bo]).
sortdef(ant, ['SUBSORT'(worker), queen]).
constant(step, 0.5).

%% The start
interval([a:ant], range(0, step), load(a, 0.0)).

% Loads grow.
leadsto([a:ant, x:real],
  load(a, x), % so far
  pxor([pxe(0.1, load(a, 0)), pxe(@nil, load(a, (x+1)*step))]), efgh(0, 0, step, step)).
% The end
`);
    expect(warnings).toEqual([]);
    expect(text).toBe(`# Ants
# and their trails.
time 0 to 20 step step  # seconds
sort Worker = ann, bo
sort Ant = Worker, queen
param step = 0.5

state load(Ant, real)

## The start
given forall A: Ant: load(A, 0) during 0 to step

# Loads grow.
# so far
rule: load(A, X) ->> choose(0.1: load(A, 0), 0.9: load(A, (X + 1) * step))
# The end
`);
  });

  test('keeps its hints for drawing', () => {
    const classic = `display(view, show_atoms(b(_, 1))). display(_, no_show_atoms(a)). display(_, sort_atoms_time).
      display_number_range(b(X, kim), X, 'The "mood"', level). interval(0, 1, and(a, b(1, kim))).`;
    expect(load(convert(classic).text).models[0].hints).toEqual(loadModel(classic).models[0].hints);
  });

  test('turns a family into an experiment', () => {
    const { text } = convert(conformanceFiles('family.lt')[0].text);
    expect(text).toContain("param 'Wait' = 2\nexperiment post:\n  vary 'Wait' = 2, 3, 4\n");
    expect(load(text).experiments).toHaveLength(1);
  });

  test.each([
    ["\nmodel(m('N':between(1, 2))).", /A family becomes an experiment/],
    ['cwa(p).\nleadsto(q, not(p), unit).', /Making a closed-world atom false has no effect/],
    ['constant(n, 2).\nsortdef(s, [n, 5]).', /The value of n is written out here/],
    [
      "sortdef(s(N), [a, 'SUBSORT'(between(1, N))]).\ninterval([n:between(1, 2), x:s(n)], 0, 1, p(x)).",
      /This is left out. A sort of several parts/,
    ],
  ])('says at its line what has no equivalent: %s', (classic, message) => {
    const { text, warnings } = convert(classic);
    expect(warnings.map(brief)).toEqual([expect.stringMatching(`^2: ${message.source}`)]);
    expect(text).toMatch(new RegExp(`^# NOTE: ${message.source}`, 'm'));
  });

  test('is refused if the classic file is', () => {
    expect(errorsOf(() => convert('\n:- halt.'))).toEqual([expect.stringMatching(/^2: The Prolog directive/)]);
  });
});
