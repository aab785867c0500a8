import { expect, test } from 'vitest';
import { SimulationError } from '../../src/engine/options.js';
import { runInSlices } from '../../src/load/sliced-run.js';
import { model } from '../support/models.js';

const COUNTING = 'state n: real\ngiven n = 0 initially\nrule: n = N ->> n = N + 1';

test('a run that is short of memory stops, with its trace so far', () => {
  let stopped;
  try {
    runInSlices(model(`time 0 to 1e12\n${COUNTING}`), {}, (now) => (now > 100 ? 'memory is short' : undefined));
  } catch (thrown) {
    stopped = thrown;
  }
  expect(stopped).toBeInstanceOf(SimulationError);
  const { end } = stopped.traceSoFar;
  expect(stopped.diagnostics[0].message).toBe(`the run was stopped at time ${end} of 1000000000000: memory is short`);
  expect([...stopped.traceSoFar.intervals()]).toHaveLength(end);
});

test('a long run in which little happens is not stopped', () => {
  expect(runInSlices(model('time 0 to 1e12\nstate p\ngiven p during 5 to 1e11'), {}).end).toBe(1e12);
});
