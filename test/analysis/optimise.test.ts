import { expect, test } from 'vitest';
import { minimise } from '../../src/analysis/optimise/minimise.js';
import { sumOfSquares } from '../../src/analysis/optimise/problem.js';
import { atOnce, complete } from '../../src/analysis/work.js';
import { PROBLEMS } from './nist-forms.js';
import { csvOf, estimatesOf, fitTo } from './support.js';

const worstError = (found, right) => Math.max(...right.map((value, j) => Math.abs(found[j] / value - 1)));

test.each(PROBLEMS)('the form of $name has four digits from both starts', ({ curve, ys, truth, starts }) => {
  const finite = (values) => (values.every(Number.isFinite) ? Float64Array.from(values) : undefined);
  const block = {
    own: 0,
    outputs: (points) => atOnce(points.map((point) => finite(curve(point)))),
    score(outputs) {
      const residuals = outputs.map((value, i) => value - ys[i]);
      return { residuals, cost: sumOfSquares(residuals) };
    },
  };
  for (const start of starts) {
    const variables = start.map((value) => ({ low: -Infinity, high: Infinity, size: Math.abs(value) }));
    const found = complete(minimise({ variables, shared: start.length, blocks: [block] }, start, { seed: 1 }));
    expect(worstError(found.point, truth), `from ${start}`).toBeLessThan(1e-4);
    expect(found.converged).toBe(true);
  }
});

test.each(PROBLEMS.filter(({ name }) => ['Misra1a', 'Chwirut2', 'Nelson', 'BoxBOD'].includes(name)))(
  'the form of $name, as a model with inputs, has the right standard errors',
  ({ formula, xs, zs, ys, truth, ses, sse, starts: [start] }) => {
    const free = start.map((_, j) => `b${j + 1}`);
    const model = `param ${free.map((name, j) => `${name} = ${start[j]}`).join(', ')}
state x: real, z: real, y: real
define y = ${formula}`;
    const csv = csvOf(
      'time,x,z,y',
      xs.map((x, i) => [i + 1, x, zs[i], ys[i]]),
    );
    const result = fitTo(model, csv, { free });
    expect(worstError(estimatesOf(result), truth)).toBeLessThan(1e-4);
    expect(worstError([result.sse, ...result.parameters.map(({ se }) => se)], [sse, ...ses])).toBeLessThan(1e-4);
  },
);
