// Toxic City's twenty minutes with six SHERCA units, as a whole command that writes the whole trace.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { median, timeProcess } from '../timing.mjs';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const city = (name) => here(`../../specs/toxic-city/${name}`);

const MOST_SECONDS = 20;
const MEGABYTES = 1000;
const RUNS = 3;

function toxicCity(commander, personality) {
  const argv = ['leadsto', 'run', city('model.leadsto'), '--input', city(`${commander}.csv`)];
  argv.push('--set', 'agents=sherca', '--set', `personality=${personality}`, '-o', 'trace.jsonl');
  return {
    name: `toxic city: ${commander}, ${personality}`,
    megabytes: MEGABYTES,
    measure(folder) {
      const run = () => timeProcess(argv, folder, ['--require', here('../peak-memory.cjs')]).seconds;
      const seconds = median(Array.from({ length: RUNS }, run));
      return {
        seconds,
        megabytes: Number(readFileSync(join(folder, 'peak-kilobytes'), 'utf8')) / 1024,
        note: seconds > MOST_SECONDS ? `OVER ${MOST_SECONDS} s` : `within ${MOST_SECONDS} s`,
      };
    },
  };
}

export default [toxicCity('careful', 'steady'), toxicCity('reckless', 'volatile')];
