import { fileURLToPath, pathToFileURL } from 'node:url';
import { COMMAND, median } from '../timing.mjs';

const library = (entry) => import(new URL(`library/${entry}.js`, pathToFileURL(COMMAND)).href);
const SAM_TRAP = fileURLToPath(new URL('../../specs/sam-trap/model.leadsto', import.meta.url));

const FIVE_LINES = `param rate = 0.1
time 0 to 1
state size: real
given size = 1 initially
rule grow: size = S ->> size = S * (1 + rate)`;

/** The seconds of one call: the median of nine rounds, in which each call gets a value of its own. */
function timeCalls(calls, call) {
  const rounds = Array.from({ length: 9 }, (_, round) => {
    const began = performance.now();
    for (let i = 0; i < calls; i++) call((round * calls + i) / (9 * calls));
    return (performance.now() - began) / 1000 / calls;
  });
  return median(rounds);
}

export default [
  {
    name: 'compile: 10,000 further runs of five lines',
    target: 1,
    async measure() {
      const { compile, load } = await library('index');
      const growth = compile(load(FIVE_LINES));
      const seconds = timeCalls(10_000, (rate) => growth.run({ settings: { rate } }));
      const note = `${(seconds * 1e6).toFixed(1)} µs a run with its one step, against a budget of 50`;
      return { seconds: seconds * 10_000, baselineSeconds: 0.5, note };
    },
  },
  {
    name: 'compile: a further run of the SAM trap',
    async measure() {
      const [{ compile, simulate }, { loadFile }] = await Promise.all([library('index'), library('node')]);
      const trap = compile(loadFile(SAM_TRAP));
      trap.run();
      let generated = 0;
      const original = globalThis.Function;
      globalThis.Function = new Proxy(original, { construct: (_, args) => (generated++, new original(...args)) });
      let seconds;
      try {
        seconds = timeCalls(3, (surprise_decay) => trap.run({ settings: { surprise_decay } }));
      } finally {
        globalThis.Function = original;
      }
      const anew = timeCalls(3, (surprise_decay) => simulate(loadFile(SAM_TRAP, { settings: { surprise_decay } })));
      return { seconds, baselineSeconds: anew, note: `against loading it anew; ${generated} functions generated` };
    },
  },
];
