import { expect, test } from 'vitest';
import { load, simulate } from '../../src/index.js';
import { shown } from '../trace/support.js';

test.each(['x', 'x(_)', 'x(_,_)'])('only %s keeps the values of x, as on the command line', (pattern) => {
  const file = load('sort S = a\nstate x(S): real, p\ngiven x(a) = 2, p');
  expect(shown(simulate(file, { only: [pattern] }))).toEqual(['0..100', 'x(a,2) 0 100']);
});
