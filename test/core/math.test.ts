import { expect, test } from 'vitest';
import { ELEMENTARY } from '../../src/core/math/elementary.js';
import { portableMath } from '../../src/core/math/portable.js';
import { digestOf } from './math-samples.js';

/** Taken from the Math object of Node 20.20.2 on x64. */
const NODE_20 = {
  exp: '4a136dde65a281a2',
  log: '7ed2263f5c32da37',
  log10: 'dc2ef6e368b6e992',
  sin: 'fe7fa15dd90665f9',
  cos: 'fc9b2dec2bb3f9ad',
  tan: '66090e5bc1906e44',
  tanh: '3aa6b28a682aa584',
  asin: 'c7f611ea485889d2',
  acos: '5a5c013d8639c6fb',
  atan: '5a0a943967826b2d',
  atan2: '0f3f12acdfe471d2',
  pow: 'dd5cbc11422c4fd3',
};

test.each(Object.entries(NODE_20))('%s gives the bits of Node 20, here and in the portable form', (name, digest) => {
  expect(digestOf(portableMath()[name])).toBe(digest);
  expect(digestOf(ELEMENTARY[name])).toBe(digest);
});
