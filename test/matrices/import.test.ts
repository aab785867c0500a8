import { describe, expect, test } from 'vitest';
import { draw } from '../../src/library/draw.js';
import { lint, load } from '../../src/index.js';
import { convertMatrices, roleMatrices } from '../../src/library/matrices.js';
import { valueAt } from '../../src/library/query.js';
import { simulate } from '../../src/library/simulate.js';
import { readScript } from '../../src/matrices/matlab/script.js';
import { translateMatrices } from '../../src/matrices/translate.js';
import { loadFile } from '../../src/node/sources.js';
import { expectLevels, loadScript, rowsOf, sample } from './support.js';

const [HABIT, BONDING] = [sample('habit.m'), sample('bonding.m')];
const translated = (text) => translateMatrices({ name: 'model.m', text }, () => false);
const converted = (text, options?) => convertMatrices({ name: 'model.m', text }, options).text;
const nodesIn = (text) => /sort Node \+= (.*)/.exec(converted(text))[1].split(', ');

describe('the traces that the template gave in Octave', () => {
  test('come from the files as they are', () => {
    const habit = loadScript(HABIT);
    expectLevels(habit, rowsOf(sample('habit.csv')));
    expectLevels(habit, rowsOf(sample('habit-clipped.csv')), undefined, { clip: 'yes' });
    expectLevels(loadScript(BONDING), rowsOf(sample('bonding.csv')));
    expect(lint(habit)).toEqual([]);
  });

  test('come from the converted files, under the names in the comments', () => {
    const names = 'cue noticing urge act weight_from_noticing_to_urge learning_speed threshold_of_act'.split(' ');
    expectLevels(load(converted(HABIT)), rowsOf(sample('habit.csv')), names);
    expectLevels(load(converted(BONDING)), rowsOf(sample('bonding.csv')));
    expect(converted(HABIT, { numbered: true })).toMatch(/# X3: urge\nparam weight_x4_x3 = -0.4/);
  });

  test('come back when settings undo an edit of the matrices', () => {
    const edited = HABIT.replace('-0.4', '0.7')
      .replace('0.8; 0.6', '0.1; 0.6')
      .replace('0.95 NaN', '0.2 NaN')
      .replace('dt=0.5', 'dt=2');
    const settings = { weight_x4_x3: -0.4, speed_x2: 0.8, persistence_x5: 0.95, step_size: 0.5 };
    expectLevels(loadScript(edited), rowsOf(sample('habit.csv')), undefined, settings);
  });
});

describe('MATLAB', () => {
  test.each([
    ['a = [1 -2, 3 - 1, 4 -1, +2]', '1,6,1', [1, -2, 2, 4, -1, 2]],
    ['a = [1., .5e1 1d-1; -2^2 2^-1 1/4;]', '2,3,1', [1, -4, 5, 0.5, 0.1, 0.25]],
    ["b = [1 2]; a = [b' b.' (2 * b)']", '2,3,1', [1, 2, 1, 2, 2, 4]],
    ["a = [1 2 ... it's 9\n % a note\n 3 % don't\r\n\r\n4 5 6]", '2,3,1', [1, 4, 2, 5, 3, 6]],
    ['a = 1;\n%{\na = 2;\n  %{\n  %}\na = 3;\n%}\nb = 4', '1,1,1', [1]],
    ["disp('a = 2; %'), a = 5; title(\"it's [\")", '1,1,1', [5]],
    ['a = NaN(2, 2); a(end, :) = [1 2]; a(1, 3) = 7', '2,3,1', [NaN, 1, NaN, 2, 7, 0]],
    ['a(:, :, 1) = [1; 2]; a(:, :, 2) = [3; 4]', '2,1,2', [1, 2, 3, 4]],
    ['b = [1 2 3; 4 5 6]; [r, c] = size(b); a = [r * ones(1, c), b(2, 2:end)]', '1,5,1', [2, 2, 2, 5, 6]],
    ['a = [1 NaN; 3 4; 5 6]; a(isnan(a)) = 0; a(2, :) = []', '2,2,1', [1, 5, 0, 6]],
    ["a = repmat([1 2], 2, 1) .* (0:0.5:0.5)'", '2,2,1', [0, 0.5, 0, 1]],
    ['function model()\na = 1;\nif x, y(end) = 2; end\nend\nfunction helper()\na = 2;\nend', '1,1,1', [1]],
    ['for i = 1:2 disp(i) end\nif b c = 1; else if d, e; end, end\na = 4', '1,1,1', [4]],
    ['plot(x, y\na = 3', '1,1,1', [3]],
  ])('reads %j', (text, shape, cells) => {
    const a = readScript({ name: 'a.m', text }).variables.get('a');
    expect([a.shape?.join(), a.cells?.map(({ value }) => value)]).toEqual([shape, cells]);
  });

  test("takes the other template's names, code between the matrices, and the last of two assignments", () => {
    const loop =
      "N = length(msv);\nfor j=1:1:N\n if not(isnan(mb(j, 1)))\n  s(j) = x';\n elseif dt == 1, b = 0;\n end\nend\n";
    const text = `global dt k\ndt = 9;\n${BONDING.replace('mcfwv', `${loop}mcfwv`)}`.replace(
      /\b(mcw|ms|mcfw|mcfp)v\b/g,
      '$1',
    );
    expect(translated(text.replaceAll('\n', '\r\n')).text).toBe(translated(BONDING).text);
  });
});

describe('errors name the matrix, the row and the line', () => {
  test.each([
    ['    0.5 NaN NaN\n', '', /model.m:18:.*mcwv has 6 rows, but mb has 7 rows.*row 7 is missing/],
    ['    2 4 NaN ', '    2 4 ', /model.m:7:.*mb cannot be read: row 3 has 2 entries, and row 1, on line 5, has 3/],
    ['-0.4', '-0,4', /model.m:15:.*mcwv cannot be read: row 3 has 4 entries/],
    ['2 4 NaN', '2 9 NaN', /model.m:7:.*Row 3 of mb has a link from state 9/],
    ['2 4 NaN', '2 0 NaN', /model.m:7:.*Row 3 of mb has a link from state 0/],
    ['NaN; 6;', 'NaN; 0.6;', /model.m:36:.*Row 5 of msa has the level of state 0.6/],
    ['NaN 1 NaN NaN NaN', 'NaN NaN NaN NaN NaN', /model.m:24:.*X4 has no combination function: row 4 of mcfwv/],
    ['35 30]', '35 44]', /model.m:23:.*X3 uses function number 44.*row 3 of mcfwv[^]*function_44\(Amount, Amount\)/],
    ['35 30]', '35]', /model.m:23:.*mcfwv has 5 columns, but mcf lists 4 functions/],
    ['    t(k+1)=k*dt;', '    msv(2)=k;', /model.m:47:.*msv cannot be read: it is assigned inside for/],
    ['iv = [', 'iv = rand(7, 1);\niv = [', /model.m:33:.*iv cannot be read: rand is/],
    ['dt=0.5', 'h = input("?"); dt = h', /dt cannot be read: it uses h, where input/],
    ['dt=0.5', 'if a, b; else if c, d; end, dt=1; end', /dt cannot be read: it is assigned inside if/],
    ['dt=0.5', 'dt=0', /dt must be a number above 0/],
    ['dt=0.5', 'step=0.5', /gives no value to dt/],
    ['mcfwa=NaN(7,5)', 'mcfwa=NaN(1e5,1e5)', /too large/],
  ])('%j as %j', (right, wrong, message) => {
    expect(HABIT).toContain(right);
    expect(() => translated(HABIT.replace(right, wrong))).toThrow(message);
  });

  test('but an unknown function without a weight is none', () => {
    const text = BONDING.replace('25]', '25, 99]') + 'mcfwv(:, 4) = 0; mcfpv(:, :, 4) = NaN;';
    expect(translated(text).text).toBe(translated(BONDING).text);
  });
});

test("a file that uses the matrices supplies a function, and its own stepmod leaves the matrices' alone", () => {
  const text = `use "habit.m"
    sort Combination += function_44(Amount, Amount)
    define aggregated(Y) = impact_on(Y) / amount(P): combination(Y) = function_44(P, _)
    function stepmod(p, q) = p + q`;
  const read = (name) => (name === 'habit.m' ? HABIT.replace('35 30]', '35 44]') : undefined);
  expectLevels(load(text, { read }), rowsOf(sample('habit.csv')));
});

test('a model of the first release keeps its own names', () => {
  const trace = simulate(
    load(`use networks
    sort Node += a, b, c, source, product
    sort Combination += stepmod(real, real), scalemap(real, real)
    sort Amount = few, many
    param yes = 2
    state share(Node): real, adapts
    function impact(x, y) = x * y
    time 0 to 3
    given level(a) = 0.5, link(a, b) = 1, link(a, product) = 1, share(a) = 4
    given combination(b) = stepmod(3, 4), combination(c) = scalemap(1, 5), combination(product) = advanced_logistic(0, 0)
    define aggregated(Y) = impact(P, Q): combination(Y) = stepmod(P, Q)
    define aggregated(Y) = P + (Q - P) * level(a) * yes + share(a): combination(Y) = scalemap(P, Q)`),
  );
  expect(['b', 'c'].map((node) => valueAt(trace, `level(${node})`, 1))).toEqual([6, 4.5]);
  const states = trace.data.tables.map(({ name }) => name).sort();
  expect(states).toEqual(['aggregated', 'combination', 'level', 'link', 'link_strength', 'share']);
});

test.each([
  ["legend({'X1 Ann', 'X2 Bo', 'X3 if', 'W_{Bo,Ann}', 'X5'}, 'Location', 'east')", 'ann bo if_x3 w_bo_ann x5'],
  [
    '% X1 = mood, X2 = mood\n% X3: 2nd voice - the radio\n% X4 (größe)\n% X5 x1',
    'mood_x1 mood_x2 n2nd_voice größe x1_x5',
  ],
  ['% X1 and the others are people.', 'x1 x2 x3 x4 x5'],
])('names come from %j', (more, names) => {
  expect(nodesIn(BONDING + more).join(' ')).toBe(names);
  if (more.includes('mood'))
    expectLevels(load(converted(BONDING + more)), rowsOf(sample('bonding.csv')), names.split(' '));
});

describe('tables for a paper', () => {
  test('hold the matrices that the model came from', () => {
    const { text } = roleMatrices(load(converted(HABIT)));
    expect(text.match(/^\| X3 .*/gm)).toEqual([
      '| X3 | urge | X2 | X4 |  |',
      '| X3 | urge | **X5** | -0.4 |  |',
      '| X3 | urge | 0.6 |',
      '| X3 | urge | 3 |  |  | 1 |  |',
      '| X3 | urge | 5 | 0.2 |  | 1.5 |  |  |',
      '| X3 | urge | 0 |',
    ]);
  });

  test('spell out the nodes weight(X, Y) and speed(Y), and name the inputs', () => {
    const { text } = roleMatrices(loadFile('specs/adaptive-network/model.leadsto', { until: 50 }));
    expect(text).toContain('the level of X1, X2 as an input');
    expect(text).toContain('| X7 | weight(hearing,response) | X3 | X5 | X7 |');
    expect(text).toContain('| X5 | response | **X7** | 1 |  |');
    expect(text).toContain('| X7 | weight(hearing,response) | **X8** |');
  });

  test('are refused for another kind of model', () => {
    expect(() => roleMatrices(load('state p\ngiven p'))).toThrow('use networks');
  });
});

test('a graph puts each level of reification above the one that it adapts', () => {
  const svg = draw(simulate(loadScript(HABIT), { until: 5 }));
  const heightOf = (label) => Number(new RegExp(`y="([\\d.]+)"[^>]*>${label}<`).exec(svg)[1]);
  const order = ['reification level 2', 'x6', 'reification level 1', 'x7', 'base level', 'x4'].map(heightOf);
  expect(order).toEqual(order.toSorted((a, b) => a - b));
  expect(heightOf('x5')).toBe(heightOf('x7'));
});
