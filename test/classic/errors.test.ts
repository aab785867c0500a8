import { describe, expect, test } from 'vitest';
import { formatDiagnostic } from '../../src/core/diagnostic.js';
import { brief, errorsOf, loadModel, loadProperties, run } from './support.js';

const NOT_EXECUTED = 'is not supported: nothing in a file is executed.';

describe('a faulty model', () => {
  test.each([
    ['end_time(5)\ncwa(_).', '1: A full stop is missing after this.'],
    ['interval(0, 1, p(a).', '1: Expected a comma or ), but found a full stop.'],
    ['interval(0, 1,', '1: The file ends in the middle of a term.'],
    [
      'interval (0, 1, p).',
      '1: Expected an operator or a full stop, but found (. | No space may stand between a name and its opening bracket.',
    ],
    ["cwa('p).", '1: This quote is not closed on its line.'],
    ['\n/* cwa(_).', '2: This comment is never closed with */.'],
    ['end_time(1e999).', '1: This number is too large.'],
    ['interval(0, 1, Mood(a)).', "1: Mood starts with a capital, so it needs quotes. | Write 'Mood'(...)."],
    [
      'interval(0, 1, p(Kim)).',
      "1: Kim is a wildcard, which cannot stand here. | Write 'Kim' for a name or a constant, or declare it as 'Kim':Sort.",
    ],
    ["qterm('cwa(').", '1: The text in these quotes should be a term. Expected a term, but found a full stop.'],
    [
      ":- shell('ls').",
      `1: The Prolog directive shell('ls') ${NOT_EXECUTED} | Remove it, or make it a comment with %.`,
    ],
    [
      'sort_element(s, X) :- between(1, 3, X).',
      `1: The Prolog clause for sort_element/2 ${NOT_EXECUTED} | The one clause that is read is sort_element(Sort, X) :- member(X, List).`,
    ],
    ['leadto(a, b, unit).', '1: leadto/3 is not a statement of a classic file. | Did you mean leadsto?'],
    ['leadsto(a, b).', '1: leadsto has the wrong number of arguments. | Write leadsto(Variables, If, Then, Delay).'],
    [
      'leadsto(a, b, standart).',
      '1: A delay is efgh(E, F, G, H), unit or standard, and standart is none of these. | Did you mean standard?',
    ],
    [
      'constant(step, 1).\nleadsto(a, b, efgh(0, 0, stp, 1)).',
      '2: Each part of a delay must be a number, and stp is not. | Did you mean step?',
    ],
    [
      'leadsto(a, or(b, c), unit).',
      '1: or(b, c) cannot be made true: it does not say which atoms hold. | Use atoms, not(Atom), and(...), forall(...) and pxor(...).',
    ],
    ['leadsto(not(a, b), c, unit).', '1: not has the wrong number of arguments. | Write not(Formula).'],
    ['leadsto([x], a, b, unit).', '1: Expected a variable with its sort, as in x:real, but found x.'],
    ['leadsto([], p(x:real), b, unit).', '1: The variable x is not declared. | Add x:real to a list of variables.'],
    [
      'sortdef(colour, [red]).\ninterval([c:color], 0, 1, p(c)).',
      '2: There is no sort named color. | Did you mean colour?',
    ],
    ['leadsto(a, pxor([pxe(0.7, b), pxe(0.4, c)]), unit).', '1: These chances add up to 1.1, which is more than 1.'],
    ['leadsto(a, pxor([pxe(@nil, b), pxe(@nil, c)]), unit).', '1: Only one option can take the rest with @nil.'],
    ['constant(a, b+1).\nconstant(b, 2*a).', '2: The constant a is defined in terms of itself: a -> b -> a.'],
    ['constant(a, 1).\nconstant(a, 2).', '2: The constant a is given two different values. | Remove one of them.'],
    ['global_lambda(2).', '1: global_lambda must lie between 0 and 1, and is 2.'],
    ['start_time(5).\nend_time(5).', '2: The run would end at 5, but it starts at 5.'],
    [
      "model(m('X':real)).",
      '1: There is a run for each value of X, so its sort must be finite. | Use between(Low, High) or a sortdef, or --set X=VALUE.',
    ],
  ])('%s', (text, message) => expect(errorsOf(() => loadModel(text))).toEqual([message]));

  test.each([
    ['interval(0, 1, p).\ninterval(0, 1, not(p)).', /both true and false/],
    ['interval(0, 1, p(0)).\nleadsto([x:real], p(x), q(1/x), unit).', /^2: division by zero.*time 1, with x = 0/],
    ['interval(0, 1, p).\nleadsto(p, q, efgh(2, 1, 1, 1)).', /^2: .*\be\b.*\bf\b/],
    ['\nperiodic(0, 1, 0, p).', /^2: .*period/],
    ['cwa(_).\nleadsto([x:real], not(p(x)), q, unit).', /^2: .*\bx\b/],
  ])('%s is refused when it is run', (text, message) => {
    expect(errorsOf(() => run(text))).toEqual([expect.stringMatching(message)]);
  });

  test('has all its faults reported together, in order', () => {
    expect(errorsOf(() => loadModel('leadsto(a, b).\n:- halt.\ninterval(x, 1, p).')).map((text) => text[0])).toEqual([
      '1',
      '2',
      '3',
    ]);
    expect(errorsOf(() => loadModel('cwa(.\ncwa(_).\ncwa(a b).')).map((text) => text[0])).toEqual(['1', '3']);
  });

  test('is shown in a code frame', () => {
    expect(() => loadModel('cwa(_).\ninterval([a:agnt], 0, 1, p(a)).')).toThrow(
      [
        'model.lt:2:13: error: There is no sort named agnt. [unknown-sort]',
        '    2 | interval([a:agnt], 0, 1, p(a)).',
        '      |             ^^^^',
      ].join('\n'),
    );
  });

  test('gets a warning if it is empty', () => {
    expect(loadModel('% To do\n').warnings.map(brief)).toEqual(['-: This model is empty.']);
  });

  test('refuses to set a constant that it lacks', () => {
    expect(errorsOf(() => loadModel('constant(rate, 1).', { settings: { rat: 2 } }))).toEqual([
      '-: model.lt has no constant named rat. | Did you mean rate?',
    ]);
  });
});

describe('a faulty property', () => {
  test.each([
    ['denotes(bad, and(true, )).', '2: Expected a term, but found ).'],
    ['denotes(bad, god).', '2: There is no property named god. | Did you mean good?'],
    ['denotes(bad, good(1)).', '2: good takes 0 arguments, and is given 1.'],
    [
      'denotes(bad, not(bad)).',
      '2: bad is defined in terms of itself. | A definition may use itself only with fixed arguments that reach another of its cases.',
    ],
    [
      'denotes(bad, external(check(x))).',
      `2: external(check(x)) calls Prolog, which ${NOT_EXECUTED} | Write the property as a formula.`,
    ],
    ['denotes(bad, holds(trace1, p, true)).', '2: Expected state(Trace, time(I)), but found trace1.'],
    ['denotes(bad, holds(state(trace1, 1), p, yes)).', '2: Expected true, false or unknown, but found yes.'],
    ['denotes(bad, exists([a:agent], true)).', '2: There is no sort named agent.'],
    ['denotes(bad, part(b)). denotes(part(a), true).', '2: No definition of part fits part(b).'],
    ['denotes(bad, true). denotes(bad, false).', '2: bad is defined in two different ways.'],
  ])('%s keeps its error to itself', (text, message) => {
    const { properties } = loadProperties(`denotes(good, true).\n${text}\ndenotes(last, good).`);
    const checked = properties.filter(({ parameters }) => parameters.length === 0);
    expect(checked.map(({ name, errors }) => [name, errors?.map(brief)])).toEqual([
      ['good', undefined],
      ['bad', [message]],
      ['last', undefined],
    ]);
  });

  test('passes its error on to those that use it', () => {
    const { properties } = loadProperties('denotes(part(x:real), x < nope).\ndenotes(user, part(1)).');
    expect(
      properties.flatMap(({ name, errors = [] }) => errors.map((error) => `${name} ${formatDiagnostic(error)}`)),
    ).toEqual([
      expect.stringMatching(
        /^user properties.fm:1:27: error: Each side of this comparison must be a number, and nope is not/,
      ),
    ]);
  });
});

describe('limits', () => {
  const chain = (length, link) => Array.from({ length }, (_, i) => link(i)).join('\n');
  const nested = (depth) => `interval(0, 1, ${'f('.repeat(depth)}a${')'.repeat(depth)}).`;

  test.each([
    ['brackets', nested(100_000), '--max-nesting'],
    ['a long sum', `end_time(${'1+'.repeat(100_000)}1).`, '--max-nesting'],
    ['a chain of constants', chain(5000, (i) => `constant(c${i}, f(c${i + 1})).`), '--max-nesting'],
    [
      'constants that double',
      `${chain(60, (i) => `constant(c${i}, f(c${i + 1}, c${i + 1})).`)} interval(0, 1, c0).`,
      '--max-expansion',
    ],
    ['a sort that grows', "sortdef(s(N), ['SUBSORT'(s(N+1))]). interval([x:s(1)], 0, 1, p(x)).", '--max-nesting'],
    [
      'a sort whose parameter doubles',
      "sortdef(s(N), ['SUBSORT'(s(f(N, N)))]). interval([x:s(1)], 0, 1, p(x)).",
      '--max-expansion',
    ],
    ['a huge range', 'interval([x:between(1, 1e12)], 0, 1, p(x)).', '--max-expansion'],
    [
      'a huge product',
      'sortdef(s, [f(x:between(1, 9999), y:between(1, 9999))]). interval([x:s], 0, 1, p(x)).',
      '--max-expansion',
    ],
    [
      'a huge member',
      'sortdef(s, [f(x:between(1, 9999), y:between(1, 9999), x)]). interval([x:s], 0, 1, p(x)).',
      '--max-expansion',
    ],
    ['a huge closed world', 'cwa(p(x:between(1, 9999), y:between(1, 9999))).', '--max-expansion'],
    ['a huge range in a family', "model(m('A':between(1, 1e9))).", '--max-expansion'],
    ['a huge family', "model(m('A':between(1, 9999), 'B':between(1, 9999))).", '--max-expansion'],
  ])('%s', (_, text, flag) => {
    expect(errorsOf(() => run(text, { limits: { expansion: 50_000 } }))).toEqual([
      expect.stringMatching(`^\\d+: .*${flag}`),
    ]);
  });

  test('properties that double', () => {
    const text = `${chain(60, (i) => `denotes(p${i}, and(p${i + 1}, p${i + 1})).`)} denotes(p60, true).`;
    const { properties } = loadProperties(text);
    expect(brief(properties[0].errors[0])).toContain('--max-expansion');
    expect(properties.at(-5).errors).toBeUndefined();
  });

  test('can be raised', () => {
    expect(errorsOf(() => run(nested(400)))).toHaveLength(1);
    expect(run(nested(400), { limits: { nesting: 500 } })).toHaveLength(1);
  });

  test('do not count the ordinary use of constants in a long file', () => {
    const text = `constant(lag, efgh(0, 0, 1, 1)).\n${chain(500, (i) => `leadsto(p${i}, q, lag).`)}`;
    expect(loadModel(text, { limits: { expansion: 1000 } }).models[0].rules).toHaveLength(500);
  });
});
