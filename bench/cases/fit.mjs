import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { comparePair } from '../timing.mjs';

const spec = (path) => fileURLToPath(new URL(`../../specs/${path}`, import.meta.url));
const estimateIn = (stdout) => JSON.parse(stdout).parameters[0].estimate;
const IMPACT = 1.2;

/** Four weeks for each participant, from the diary's model, with noise and a seventh of the moods missing. */
function diaryOf(participants) {
  let state = 7;
  const uniform = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const rows = ['participant,day,mood,stress'];
  for (let person = 1; person <= participants; person++) {
    const [rate, ceiling] = [0.15 + 0.4 * uniform(), 6 + 3 * uniform()];
    for (let day = 0, mood = 5; day < 28; day++) {
      const stress = uniform() < 0.3 ? 1 + Math.floor(3 * uniform()) : 0;
      rows.push(`p${person},${day},${uniform() < 1 / 7 ? '' : (mood + uniform() - 0.5).toFixed(2)},${stress}`);
      for (let step = 0; step < 4; step++) mood += (rate * (ceiling - IMPACT * stress - mood)) / 4;
    }
  }
  return rows.join('\n');
}

function diaryFit(participants, folder) {
  writeFileSync(join(folder, `${participants}.csv`), diaryOf(participants));
  const flags = '--free impact --free ceiling --free rate --each ceiling --each rate --json'.split(' ');
  return ['leadsto', 'fit', spec('diary/model.leadsto'), '--data', `${participants}.csv`, ...flags];
}

const findsImpact = (stdout) => Math.abs(estimateIn(stdout) - IMPACT) < 0.1;

/** A fit against one run of its model, with the time that it must stay under. */
const againstOneRun = (name, model, mostSeconds, fitOf, agree) => ({
  name,
  async measure(folder) {
    const found = await comparePair({ ours: fitOf(folder), baseline: ['leadsto', 'run', model], agree }, folder);
    return { ...found, note: found.seconds > mostSeconds ? `OVER ${mostSeconds} s` : undefined };
  },
});

export default [
  againstOneRun(
    'fit the flu, against one run',
    spec('flu/model.leadsto'),
    1,
    () => ['leadsto', 'fit', spec('flu/model.leadsto'), '--json'],
    (stdout) => Math.abs(estimateIn(stdout) - 1.723724) < 1e-5,
  ),
  againstOneRun(
    'fit 50 participants, against one run',
    spec('diary/model.leadsto'),
    10,
    (folder) => diaryFit(50, folder),
    findsImpact,
  ),
  {
    name: 'fit 200 participants, against 50',
    target: 4,
    prepare: (folder) => ({
      ours: diaryFit(200, folder),
      baseline: diaryFit(50, folder),
      agree: (...printed) => printed.every(findsImpact),
      leastPairs: 3,
    }),
  },
];
