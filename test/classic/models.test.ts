import { describe, expect, test } from 'vitest';
import { simulate } from '../../src/engine/simulate.js';
import { linesOf } from '../support/models.js';
import { atomsOf, brief, errorsOf, loadModel, loadProperties, run } from './support.js';

describe('facts and rules', () => {
  test('a run lasts from 0 to 200 unless it says otherwise', () => {
    expect(loadModel('').models).toMatchObject([{ start: 0, end: 200 }]);
    expect(loadModel('start_time(-5). end_time(3*0.1).').models).toMatchObject([{ start: -5, end: 0.3 }]);
    expect(loadModel('end_time(9).', { until: 4 }).models[0].end).toBe(4);
  });

  test.each(['interval([], range(1, 2), p)', 'interval([], 1, 2, p)', 'interval(1, 2, p)', 'interval(range(1, 2), p)'])(
    '%s',
    (fact) => expect(run(`${fact}.`)).toEqual(['p 1 2 true']),
  );

  test.each([
    ['at([], 1, p)', ['p 1 2 true']],
    ['at(0.1, p)', ['p 0.1 1.1 true']],
    ['at([i:between(1, 2)], 3*i, p(i))', ['p(1) 3 4 true', 'p(2) 6 7 true']],
    ['between([], 1, 3, p)', ['p 1 3 true']],
    ['between(1, 3, and(p, not(q)))', ['p 1 3 true', 'q 1 3 false']],
    ['between([i:between(1, 2)], i, 5, p(i))', ['p(1) 1 5 true', 'p(2) 2 5 true']],
  ])('the older %s', (fact, lines) => expect(run(`${fact}.`)).toEqual(lines));

  test('an unknown statement is passed over with a warning', () => {
    const text = 'author(kim).\nat([], 1, p).\ncat(tom).\nverbose.';
    expect(run(text)).toEqual(['p 1 2 true']);
    expect(loadModel(text).warnings.map(brief)).toEqual(
      ['1: author/1', '3: cat/1', '4: verbose/0'].map(
        (start) => `${start} is not a known statement, and is passed over.`,
      ),
    );
    const { properties, warnings } = loadProperties('author(kim).\ndenotes(p, true).\ndenote(q, true).');
    expect(warnings.map(({ code }) => code)).toEqual(['unknown-statement']);
    expect(properties.map(({ errors }) => errors?.[0].suggestion)).toEqual([undefined, 'Did you mean denotes?']);
  });

  test.each([
    'att([], 1, p)',
    'cwb(_)',
    'endtime(5)',
    'end_time = 5',
    'end_time',
    'cwa(_), end_time(5)',
    'times(0, 1, 1)',
  ])('what looks like a slip is refused: %s', (text) => expect(errorsOf(() => loadModel(`${text}.`))).toHaveLength(1));

  test.each(['periodic([], range(1, 2), 3, p)', 'periodic([], 1, 2, 3, p)', 'periodic(1, 2, 3, p)'])('%s', (fact) => {
    expect(run(`end_time(7.5). ${fact}.`)).toEqual(['p 1 2 true', 'p 4 5 true', 'p 7 7.5 true']);
  });

  test('mininf and maxinf reach the ends of the run', () => {
    expect(run('start_time(2). end_time(9). interval(mininf, 4, p). interval([], range(5, maxinf), q).')).toEqual([
      'p 2 4 true',
      'q 5 9 true',
    ]);
  });

  test.each([
    ['_', ['a', 'b', 'c', 'd']],
    ['on/2', ['a', 'b', 'c']],
    ['on(_, 1)', ['a', 'c']],
    ['on(X, X)', ['c']],
    ['on(d:device, _)', ['a', 'b']],
    ['on(_, n)', ['b']],
    ['hall|_', ['d']],
    ['on', []],
  ])('cwa(%s)', (pattern, expected) => {
    const atoms = { a: 'on(lamp, 1)', b: 'on(lamp, 2)', c: 'on(1, 1)', d: 'hall|lit' };
    const rules = Object.entries(atoms).map(([name, atom]) => `leadsto(not(${atom}), ${name}, standard).`);
    expect(atomsOf(`sortdef(device, [lamp]). constant(n, 2). cwa(${pattern}). ${rules.join(' ')}`)).toEqual(expected);
  });

  test('making a closed-world atom false has no effect, whichever binding closes it', () => {
    const model = `cwa(p(1)). cwa(q). interval(0, 2, and(p(1), q)). interval([k:between(1, 2)], 0, 1, and(not(p(k)), not(q))).`;
    expect(run(model)).toEqual(['p(1) 0 2 true', 'p(2) 0 1 false', 'q 0 2 true']);
  });

  test('and, not and forall nest in facts and consequents', () => {
    const effect = (name) =>
      `forall([i:between(1, 2)], and(${name}(i), forall(j:between(1, 2) > i, not(${name}(i, j)))))`;
    expect(run(`interval(0, 1, ${effect('p')}). leadsto(p(1), ${effect('q')}, unit).`)).toEqual([
      'p(1) 0 1 true',
      'p(1,2) 0 1 false',
      'p(2) 0 1 true',
      'q(1) 2 3 true',
      'q(1,2) 2 3 false',
      'q(2) 2 3 true',
    ]);
  });

  test.each([
    ['0 < x < 3', [1, 2]],
    ['<=(1, x < 3)', [1, 2]],
    ['and(x >= 2, x =< 2)', [2]],
    ['x = 1+1', [2]],
    ['x \\= 2', [1, 3]],
    ['n(x+1)', [1, 2]],
    ['not(n(x+1))', [3]],
    ['or(x < 2, x > 2)', [1, 3]],
    ['exists([y:integer], and(n(y), y > x))', [1, 2]],
    ['not(exists([y:integer < x], n(y)))', [1]],
    ['forall([y:between(1, 3) > x], not(n(y)))', [3]],
    ['not(and(x > 1, n(x+1)))', [1, 3]],
    ['and(true, and)', [1, 2, 3]],
  ])('the condition %s', (condition, expected) => {
    const model = `cwa(_). interval([k:between(1, 3)], 0, 1, n(k)). leadsto([x:integer], and(${condition}, n(x)), q(x), standard).`;
    expect(atomsOf(model, 'q')).toEqual(expected.map((x) => `q(${x})`));
  });
});

describe('arithmetic', () => {
  test.each([
    ['7 mod -3', '-2'],
    ['-7 mod 3', '2'],
    ['7/2', '3.5'],
    ['min(x, 1)+max(x, 1)+exp(0)', '6'],
    ['0+x^2+x**2', '32'],
    ['0+sqrt(x)+abs(-1)+log(e)+log10(100)', '6'],
    ['0+sin(0)+cos(0)+tan(0)+asin(0)+acos(1)+atan(0)', '1'],
    ['0+sign(-x)+round(2.5)+integer(-2.5)+truncate(-1.7)+floor(1.7)+ceiling(1.2)', '1'],
    ['1*floor(pi)', '3'],
    ['sqrt(x)', 'sqrt(4)'],
    ['floor(x+1)', 'floor(5)'],
    ['f(pi, e)', 'f(pi,e)'],
    ['left-right', 'left-right'],
    ['max(low, x)', 'max(low,4)'],
  ])('%s gives %s', (expression, value) => {
    expect(atomsOf(`interval(0, 1, n(4)). leadsto([x:real], n(x), q(${expression}), standard).`, 'q')).toEqual([
      `q(${value})`,
    ]);
  });

  test('in a sort of numbers and names, only the numbers compute', () => {
    expect(atomsOf('sortdef(s, [1, a]). interval([x:s], 0, 1, p(x+1)).')).toEqual(['p(2)', 'p(a+1)']);
  });

  test('= leaves the other functions as terms', () => {
    const model =
      'interval(0, 1, and(n(2), n(floor(2)))). sortdef(s, [2, floor(2)]). leadsto([x:s], and(n(x), x = floor(2)), q(x), standard).';
    expect(atomsOf(model, 'q')).toEqual(['q(floor(2))']);
  });

  test('a misspelt constant gets a warning', () => {
    const { warnings } = loadModel('constant(rate, 2).\nleadsto([x:real], p(x), p(x*rte), standard).');
    expect(warnings.map(brief)).toEqual([
      '2: rte is not a number, so the arithmetic around it stays an ordinary term. | Did you mean rate?',
    ]);
  });
});

describe('pxor', () => {
  const FIRINGS = 3000;
  const outcomes = (choice, step = 1, seed = 1) => {
    const lines = run(
      `end_time(${(FIRINGS + 1) * step}). cwa(_). interval([k:between(1, ${FIRINGS})], (k-1)*${step}, k*${step}, go(k)).
       leadsto([k:integer], go(k), pxor([${choice}]), efgh(0, 0, ${step}, ${step})).`,
      { seed },
    );
    const drawn = Array(FIRINGS).fill('-');
    for (const [, name, k] of lines.join('\n').matchAll(/^([abc])\((\d+)/gm))
      drawn[k - 1] = drawn[k - 1] === '-' ? name : '!';
    return drawn.join('');
  };
  const share = (text, pattern) => (text.match(pattern)?.length ?? 0) / FIRINGS;

  test('takes one option with its chance, and @nil takes the rest', () => {
    const drawn = outcomes('pxe(0.1, b(k)), pxe(@nil, c(k)), pxe(0.2, a(k))');
    expect(drawn).toMatch(/^[abc]+$/);
    for (const [name, chance] of [
      [/b/g, 0.1],
      [/a/g, 0.2],
      [/c/g, 0.7],
    ])
      expect(Math.abs(share(drawn, name) - chance)).toBeLessThan(0.03);
  });

  test('does nothing with the chance that is left over', () => {
    expect(Math.abs(share(outcomes('pxe(0.25, a(k))'), /-/g) - 0.75)).toBeLessThan(0.03);
  });

  test('takes a chance from a variable', () => {
    expect(outcomes('pxe(k mod 2, a(k)), pxe(@nil, b(k))')).toBe('ab'.repeat(FIRINGS / 2));
  });

  test('draws independently for firings a nanosecond apart, and for each seed', () => {
    const [drawn, other] = [1, 2].map((seed) => outcomes('pxe(0.5, a(k)), pxe(0.5, b(k))', 1e-9, seed));
    for (const pair of [/a(?=a)/g, /a(?=b)/g, /b(?=b)/g])
      expect(Math.abs(share(drawn, pair) - 0.25)).toBeLessThan(0.04);
    expect(Math.abs([...drawn].filter((name, i) => name === other[i]).length / FIRINGS - 0.5)).toBeLessThan(0.04);
  });

  test('draws independently in two rules that are the same', () => {
    const rule = 'leadsto([k:integer], go(k), pxor([pxe(0.5, a(k)), pxe(@nil, true)]), standard).';
    const hits = atomsOf(`interval([k:between(1, ${FIRINGS})], 0, 1, go(k)). ${rule} ${rule}`, 'a');
    expect(Math.abs(hits.length / FIRINGS - 0.75)).toBeLessThan(0.03);
  });
});

describe('families', () => {
  const FAMILY = `sortdef(speed, [slow, 'Fast']). model(trip('D':between(1, 2), 'S':speed)).
    constant(lag, 2*'D'). end_time(9). interval(lag, lag+1, goes('S')).`;

  test('make a named run for each value of the constants', () => {
    const runs = loadModel(FAMILY).models.map((model) => [model.runName, ...linesOf(simulate(model).intervals())]);
    expect(runs.sort()).toEqual([
      ["trip(1,'Fast')", "goes('Fast') 2 3 true"],
      ['trip(1,slow)', 'goes(slow) 2 3 true'],
      ["trip(2,'Fast')", "goes('Fast') 4 5 true"],
      ['trip(2,slow)', 'goes(slow) 4 5 true'],
    ]);
  });

  test('run in the order in which the sort lists its members', () => {
    const { models } = loadModel("sortdef(level, [low, medium, high]). model(m('L':level)).");
    expect(models.map(({ runName }) => runName)).toEqual(['m(low)', 'm(medium)', 'm(high)']);
  });

  test('keep only the runs with a value that is set', () => {
    const { models } = loadModel(FAMILY, { settings: { D: 3, S: 'slow' } });
    expect(models).toMatchObject([{ runName: 'trip(3,slow)', parameters: { D: 3, S: 'slow', lag: 6 } }]);
  });

  test('may have a sort that depends on an earlier constant', () => {
    const { models } = loadModel("model(m('A':between(1, 2), 'B':between('A', 2))).");
    expect(models.map(({ runName }) => runName)).toEqual(['m(1,1)', 'm(1,2)', 'm(2,2)']);
  });

  test('may size a sort, or the run, by a constant', () => {
    const { models } = loadModel(
      "model(m('N':between(1, 2))). end_time(5*'N'). constant(s, between(1, 'N')). interval([k:s], 0, 99, p(k)).",
    );
    expect(linesOf(simulate(models[1]).intervals())).toEqual(['p(1) 0 10 true', 'p(2) 0 10 true']);
  });
});

describe('display directives', () => {
  const hintsOf = (text) => loadModel(text).models[0].hints;
  const any = { variable: '_' };

  test('say what to draw, in their order', () => {
    expect(
      hintsOf('display(_, show_atoms(b(_))). display(_, show_atoms(a)). display(_, no_show_atoms(b(1))).'),
    ).toEqual({
      panels: [{ kind: 'timeline', patterns: [{ name: 'b', args: [any] }, 'a'] }],
      hidden: [{ name: 'b', args: [1] }],
    });
  });

  test.each([
    ['sort_atoms_global', 'name'],
    ['sort_atoms_time', 'time'],
    ['sort_atoms_time_global', 'time'],
    ['sort_atoms_time_abc_global', 'time'],
  ])('%s', (directive, order) => expect(hintsOf(`display(_, ${directive}).`)).toEqual({ order }));

  test.each(['X', 'x', "'X':real"])('draw the number %s as a graph', (x) => {
    expect(hintsOf(`display_number_range(mood(${x}, kim), ${x}, 'Mood', level).`).panels.at(-1)).toEqual({
      kind: 'curves',
      title: 'Mood',
      axisLabel: 'level',
      patterns: [{ name: 'mood', args: [{ variable: '_value' }, 'kim'] }],
    });
  });

  test('only warn when they are not understood', () => {
    expect(loadModel('display(_, sparkle).').warnings.map(brief)).toEqual([
      '1: sparkle is not a way of drawing that is known here, and is ignored.',
    ]);
  });
});
