// Toxic City's twenty minutes with six SHERCA units, as a whole command that writes the whole trace.
import { fileURLToPath } from 'node:url';
import { median, weighProcess } from '../timing.mjs';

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
      const runs = Array.from({ length: RUNS }, () => weighProcess(argv, folder));
      const seconds = median(runs.map((run) => run.seconds));
      return {
        seconds,
        megabytes: Math.max(...runs.map((run) => run.megabytes)),
        note: seconds > MOST_SECONDS ? `OVER ${MOST_SECONDS} s` : `within ${MOST_SECONDS} s`,
      };
    },
  };
}

export default [toxicCity('careful', 'steady'), toxicCity('reckless', 'volatile')];
