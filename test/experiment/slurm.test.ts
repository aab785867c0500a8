import { chmodSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openExperiment } from '../../src/node/experiment/open.js';
import { withoutSilencers } from '../../src/node/experiment/slurm-client.js';
import { submitMissing } from '../../src/node/experiment/slurm.js';
import { scratch } from '../support/cli.js';
import { RAMP } from './support.js';

// They answer as the manual pages of Slurm 22.05 say. .ci/slurm tries the real ones.
const PROGRAMS = {
  'bin/scontrol': '#!/bin/sh\necho "MaxArraySize = 1001"',
  'bin/sbatch': `#!/bin/sh
sleep 0.3
echo submitted >>"$(dirname "$0")/log"
for option; do case $option in --quiet | -Q) exit ;; esac; done
echo "7\${SBATCH_CLUSTERS:+;$SBATCH_CLUSTERS}"`,
  'bin/squeue': `#!/bin/sh
for option; do case $option in --clusters=*) asked=\${option#*=} ;; esac; done
if [ "$asked" = "$SBATCH_CLUSTERS" ]; then printf 'CLUSTER: %s\\n7_0\\n7_1\\n' "$asked"; fi`,
};

test.skipIf(process.platform === 'win32').each([
  ['far', []],
  ['', ['--quiet']],
])(
  'with the cluster %j and the options %j, tasks are submitted once, and timers go on',
  async (cluster, sbatchOptions) => {
    const cwd = scratch({ ...PROGRAMS, 'model.leadsto': RAMP });
    for (const name of Object.keys(PROGRAMS)) chmodSync(join(cwd, name), 0o755);
    vi.stubEnv('PATH', `${join(cwd, 'bin')}${delimiter}${process.env.PATH}`);
    vi.stubEnv('SBATCH_CLUSTERS', cluster);
    let beats = 0;
    const heartbeat = setInterval(() => beats++, 20);
    onTestFinished(() => void (vi.unstubAllEnvs(), clearInterval(heartbeat)));
    const { manifest } = openExperiment(join(cwd, 'model.leadsto'), { repeat: 2 });
    const submit = () => submitMissing(join(cwd, 'out'), manifest, {}, { sbatchOptions });
    expect((await submit()).submitted).toMatchObject([{ id: '7', shards: [1, 2] }]);
    expect(beats).toBeGreaterThan(2);
    expect(await submit()).toMatchObject({ submitted: [], active: [{ id: '7' }] });
    expect(readFileSync(join(cwd, 'bin/log'), 'utf8')).toBe('submitted\n');
  },
);

test('every spelling of --quiet and --wait is left out, and nothing else', () => {
  const kept = ['--qos=Q', '-JQuick', '--wait-all-nodes=1', '-p', 'Q'];
  expect(withoutSilencers(['-Q', '--qui', '--wait', '-W', '-HQ', '-Qpshort', ...kept])).toEqual([
    '-H',
    '-pshort',
    ...kept,
  ]);
});
