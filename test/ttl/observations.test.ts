import { expect, test } from 'vitest';
import { check, checkReport, load, measure, readTraces } from '../../src/index.js';

const DIARY = 'day,stress,awake,mood\n1,4,yes,\n2,4,,1.5\n3,4,no,\n5,5,yes,\n9,5,yes,2.5';
const [diary] = readTraces('diary.csv', DIARY, { readAs: 'observations' });
const DECLARED = 'state stress: real, mood: real, awake\nfunction twice(X) = 2 * X * stress\n';

test.each([
  ['episodes of (stress = _)', 5],
  ['episodes of (stress > 4)', 2],
  ['episodes of (not stress > 4)', 3],
  ['episodes of (not awake)', 1],
  ['episodes of (stress = _) from 2 to 5', 2],
  ['episodes of (stress rises)', 1],
  ['mean of stress', 4.4],
  ['mean of stress from 3 to 9', 4.5],
  ['mean of (stress + mood)', 6.5],
  ['peak of stress', 5],
  ['initial mood', 1.5],
  ['final mood', 2.5],
  ['final stress from 0 to 5', 4],
  ['initial stress from 4 to 9', 5],
  ['initial stress from 6 to 9', undefined],
  ['first time (stress > 4)', 5],
  ['last time (stress < 5)', 3],
])('%s is %s', (text, value) => {
  for (const header of ['', DECLARED]) expect(measure(load(header), diary, text)).toBe(value);
});

test.each([
  ['always stress < 8', 'holds'],
  ['always stress < 5', 'fails'],
  ['always twice(1) < 11', 'holds'],
  ['always exists S: stress = S and S < 8', 'holds'],
  ['always exists S: stress = S and S < 5', 'fails'],
  ['always (stress > 4 implies mood > 2)', 'holds'],
  ['always (mood > 1 implies stress > 4)', 'fails'],
  ['always (awake or stress < 5)', 'holds'],
  ['always awake', 'fails'],
  ['always awake after stress > 4', 'holds'],
  ['never not stress < 8', 'holds'],
  ['eventually not stress < 8', 'fails'],
  ['whenever not stress > 4, stress > 4 within 4', 'holds'],
  ['whenever not stress > 4, stress > 4 within 3', 'fails'],
  ['stress < 5 until stress = 5', 'holds'],
  ['eventually stress = 4 for at least 4', 'holds'],
  ['eventually stress = 4 for at least 4.5', 'fails'],
  ['stress settles within 0.1 of 5 by 4', 'holds'],
  ['stress settles within 0.1 of 5 by 3', 'fails'],
  ['stress settles within 0.1 of 4', 'fails'],
  ['never stress falls', 'holds'],
  ['never stress rises', 'fails'],
  ['forall t: (stress at t) < 8', 'fails'],
])('%s %s', (text, verdict) => {
  expect(check(load(`${DECLARED}property p: ${text}`), diary)[0].verdict).toBe(verdict);
});

test('each participant is asked about at their own times', () => {
  const options = { readAs: 'observations', columns: { who: 'argument' } };
  const both = readTraces('a.csv', 'who,day,stress\na,1,4\nb,2,9', options);
  for (const header of ['', 'sort P = a, b\nstate stress(P): real\n']) {
    const file = load(
      `${header}property p: always forall X: stress(X) < 10\nproperty q: always forall X: stress(X) < 8\nproperty r: forall X: always stress(X) < 10`,
    );
    expect(check(file, both).map(({ verdict }) => verdict)).toEqual(['holds', 'fails', 'holds']);
  }
});

test('a duration is refused, also after the same property has run on a table', () => {
  const file = load('property p: duration of (stress > 4) from 0 to 9 > 0');
  expect(check(file, readTraces('a.csv', DIARY), { evidence: false })[0].verdict).toBe('holds');
  const [fault] = checkReport(file, diary, { evidence: false }).diagnostics;
  expect(fault).toMatchObject({ code: 'observed-duration', suggestion: expect.stringContaining('episodes of') });
});

test('evidence gives the date of an observation, and counts each', () => {
  const text = 'time,x\n2024-03-01 09:00,2\n2024-03-02 21:30,9\n2024-03-03 09:00,9';
  const [result] = check(
    load('property p: always x < 8'),
    readTraces('a.csv', text, { readAs: 'observations', timeUnit: 'hours' }),
  );
  expect([result.violations, result.counterexamples[0].bindings]).toEqual([
    2,
    [{ name: 't', value: 36.5, moment: '2024-03-02 21:30' }],
  ]);
});
