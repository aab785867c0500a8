import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

const MODELS = {
  'five.leadsto': `time 0 to 20
state rain, wet, slippery
given rain during 2 to 6
rule soak: rain ->>[1, 1, 2, 4] wet
rule slide: wet ->> slippery
`,
  'five.lt': `end_time(20).
cwa(_).
interval([], range(2, 6), [rain]).
leadsto([], rain, wet, efgh(1, 1, 2, 4)).
leadsto([], wet, slippery, efgh(0, 0, 1, 1)).
`,
};

export default Object.entries(MODELS).map(([file, text]) => ({
  name: `start-up, run ${file}`,
  target: 1.6,
  prepare(folder) {
    writeFileSync(join(folder, file), text);
    return {
      ours: ['leadsto', 'run', file],
      baseline: ['node', '-e', '0'],
      agree: (stdout) => stdout.includes('3 intervals') && stdout.includes('slippery'),
    };
  },
}));
