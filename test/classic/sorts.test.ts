import { describe, expect, test } from 'vitest';
import { atomsOf, loadModel, run } from './support.js';

const members = (definitions, sort) =>
  atomsOf(`${definitions} interval([x:${sort}], 0, 1, m(x)).`).map((atom) => atom.slice(2, -1));
const COLOURS = 'sortdef(colour, [red, blue]).';

describe('sorts', () => {
  test.each([
    ['between, inclusive', '', 'between(-1, 1)', ['-1', '0', '1']],
    ['an empty range', '', 'between(2, 1)', []],
    ['an empty list', 'sortdef(s, []).', 's', []],
    ['numbers of one kind', 'sortdef(s, [2, 2.0, 0.5]).', 's', ['0.5', '2']],
    ['the member clause', 'sort_element(s, X) :- member(X, [a, b]).', 's', ['a', 'b']],
    ['several clauses', 'sort_element(s, X) :- member(X, [a]). sort_element(s, Y) :- member(Y, [b]).', 's', ['a', 'b']],
    ['a list as a parameter', 'sort_element(one_of(L), X) :- member(X, L).', 'one_of([a, 3])', ['3', 'a']],
    ['a constant list', 'constant(l, [a, b]). sort_element(s, X) :- member(X, l).', 's', ['a', 'b']],
    [
      'a constant list as a parameter',
      'constant(l, [a, b]). sort_element(of(L), X) :- member(X, L).',
      'of(l)',
      ['a', 'b'],
    ],
    ['a parameter', 'sortdef(sides(P), [left(P), right(P)]).', 'sides(ann)', ['left(ann)', 'right(ann)']],
    ['a quoted parameter', "sortdef(upto('N'), ['SUBSORT'(between(1, 'N'))]).", 'upto(1+1)', ['1', '2']],
    ['a typed parameter', "sortdef(upto(n:integer), [k('I':between(1, n:integer))]).", 'upto(2)', ['k(1)', 'k(2)']],
    ['cases of a parameter', 'sortdef(staff(sales), [ann]). sortdef(staff(works), [bo]).', 'staff(works)', ['bo']],
    ['a member with a variable', `${COLOURS} sortdef(s, [t('X':colour), u]).`, 's', ['t(blue)', 't(red)', 'u']],
    [
      'a variable used twice',
      `${COLOURS} sortdef(s, [t('X':colour, 'X':colour)]).`,
      's',
      ['t(blue,blue)', 't(red,red)'],
    ],
    [
      'a member with a dependent range',
      'sortdef(s, [t(i:between(1, 2), j:between(i, 2))]).',
      's',
      ['t(1,1)', 't(1,2)', 't(2,2)'],
    ],
    ['a member with parts', `${COLOURS} sortdef(s, [in('X':colour)|a]).`, 's', ['in(blue)|a', 'in(red)|a']],
    ['SUBSORT', `${COLOURS} sortdef(s, ['SUBSORT'(colour), red, none]).`, 's', ['blue', 'none', 'red']],
    ['subsorts of each other', "sortdef(s, [a, 'SUBSORT'(t)]). sortdef(t, [b, 'SUBSORT'(s)]).", 's', ['a', 'b']],
    ['a constant as a sort', 'constant(n, 2). constant(s, between(1, n)).', 's', ['1', '2']],
    ['a constant as a member', 'constant(n, 2). sortdef(s, [n, n+1]).', 's', ['2', '3']],
  ])('%s', (_, definitions, sort, expected) => expect(members(definitions, sort)).toEqual(expected));

  const matching = (definitions, sort) =>
    atomsOf(
      `${definitions} interval(0, 1, and(p(1), p(1.5), p(a), p(f(2)), p(f(f(a))), p(f(b)))). leadsto([x:${sort}], p(x), q(x), standard).`,
      'q',
    );

  test.each([
    ['', "'Real'", ['q(1)', 'q(1.5)']],
    ['', "'INTEGER'", ['q(1)']],
    ["sortdef(s, [f('X':real), a]).", 's', ['q(a)', 'q(f(2))']],
    ["sortdef(s, ['SUBSORT'(integer), a]).", 's', ['q(1)', 'q(a)']],
    ["sortdef(s, [a, f('X':s)]).", 's', ['q(a)', 'q(f(f(a)))']],
  ])('an infinite sort picks its members from the atoms that hold: %s %s', (definitions, sort, expected) => {
    expect(matching(definitions, sort)).toEqual(expected);
  });
});

describe('variables', () => {
  test.each([
    ['k:between(1, 2)', 'p(k)', ['p(1)', 'p(2)']],
    ['k:between(1, 5) < 3', 'p(k)', ['p(1)', 'p(2)']],
    ['[1 < k:between(1, 5) =< 3]', 'p(k:between(1, 5))', ['p(2)', 'p(3)']],
    ['[<=(k:between(1, 5), 1)]', 'p(k)', ['p(1)']],
    ['[t:between(1, 3), u:between(1, 3) > t:between(1, 3)]', 'p(t, u)', ['p(1,2)', 'p(1,3)', 'p(2,3)']],
    ['[c:colour, d:colour \\= c]', 'p(c, d)', ['p(blue,red)', 'p(red,blue)']],
    ['[c:colour, s:shade(c)]', 'p(c, s)', ['p(blue,navy)', 'p(red,pink)', 'p(red,ruby)']],
    ['[c:colour, s:mixed(c)]', 'p(s)', ['p(dark(blue))', 'p(dark(red))']],
    ['[n:between(1, 2), k:upto(n)]', 'p(n, k)', ['p(1,1)', 'p(2,1)', 'p(2,2)']],
    ['[c:colour]', 'forall([c:between(1, 1)], p(c))', ['p(1)']],
    ['[c:colour, unused:real]', 'p(c)', ['p(blue)', 'p(red)']],
    ['[c:colour]', 'c', ['blue', 'red']],
  ])('%s in %s', (variables, atom, expected) => {
    const sorts = `${COLOURS} sortdef(shade(red), [pink, ruby]). sortdef(shade(blue), [navy]).
      sortdef(mixed(C), [dark(C)]). sortdef(upto(N), ['SUBSORT'(between(1, N))]).`;
    expect(atomsOf(`${sorts} interval(${variables}, range(0, 1), ${atom}).`)).toEqual(expected);
  });

  test('a variable hides a constant', () => {
    expect(atomsOf('constant(k, 9). interval([k:between(1, 1)], 0, 1, p(k)). interval(0, 1, q(k)).')).toEqual([
      'p(1)',
      'q(9)',
    ]);
  });
});

describe('constants', () => {
  const MODEL = `constant(last, 2*size+6). constant(size, 2). constant(lag, efgh(size, size, 1, 1)).
    constant(first, range(0, 1)). constant(ready, and(p(1), p(size))). constant(who, 'Kim').
    end_time(last). interval([k:between(1, size)], first, p(k)). leadsto(ready, q(who, last), lag).`;

  test('stand for times, delays, ranges, terms and formulas, in any order', () => {
    expect(run(MODEL)).toEqual(['p(1) 0 1 true', 'p(2) 0 1 true', "q('Kim',10) 3 4 true"]);
  });

  test('can be set, and others follow', () => {
    expect(run(MODEL, { settings: { size: 1, who: 'lou' } })).toEqual(['p(1) 0 1 true', 'q(lou,8) 2 3 true']);
    expect(loadModel(MODEL, { settings: { size: 1 } }).models[0].parameters).toMatchObject({ size: 1, last: 8 });
  });

  test('are terms, not text', () => {
    expect(atomsOf('constant(n, 1+2). interval(0, 1, p(2*n)).')).toEqual(['p(6)']);
  });
});
