// Packs the extension, with the leadsto that is built in dist/, as dist/leadsto-VERSION.vsix.
import { execSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { noticesFor } from '../../src/build/notices.mjs';
import { MANIFEST, ROOT } from '../../src/build/project.mjs';

const HERE = join(ROOT, 'editors/vscode');
const BUILT = [
  'leadsto.cjs',
  'import.cjs',
  'viewer',
  'workers/start.cjs',
  'workers/editor.cjs',
  ...['lsp', 'run', 'run.min', 'check', 'view'].map((name) => `commands/${name}.cjs`),
];
const run = (command) => execSync(command, { cwd: HERE, stdio: 'inherit' });

run('npm install --no-save --include=dev --ignore-scripts --no-audit --no-fund');
run('npm exec --no --prefix ../.. -- tsc -p tsconfig.json');

const stage = mkdtempSync(join(tmpdir(), 'leadsto-vsix-'));
try {
  const copy = (from, to) => cpSync(from, join(stage, to), { recursive: true });
  for (const name of ['README.md', 'syntaxes']) copy(join(HERE, name), name);
  for (const name of BUILT) copy(join(ROOT, 'dist', name), `leadsto/dist/${name}`);
  copy(join(ROOT, 'specs/lib'), 'leadsto/specs/lib');
  copy(join(ROOT, 'LICENSE'), 'LICENSE');
  const { metafile } = buildSync({
    absWorkingDir: ROOT,
    entryPoints: [join(HERE, 'extension.ts')],
    outfile: join(stage, 'extension.js'),
    external: ['vscode'],
    platform: 'node',
    target: 'node20',
    bundle: true,
    minify: true,
    metafile: true,
  });
  // Only a whole build writes the notices of the command.
  if (existsSync(join(ROOT, 'dist/NOTICES.txt'))) copy(join(ROOT, 'dist/NOTICES.txt'), 'leadsto/NOTICES.txt');
  writeFileSync(join(stage, 'NOTICES.txt'), noticesFor([metafile]));
  const manifest = JSON.parse(readFileSync(join(HERE, 'package.json'), 'utf8'));
  const files = ['extension.js', 'syntaxes', 'leadsto', 'LICENSE', 'NOTICES.txt'];
  writeFileSync(join(stage, 'package.json'), JSON.stringify({ ...manifest, version: MANIFEST.version, files }));
  const { createVSIX } = await import('@vscode/vsce');
  const packagePath = join(ROOT, 'dist', `leadsto-${MANIFEST.version}.vsix`);
  await createVSIX({ cwd: stage, packagePath, dependencies: false, allowMissingRepository: true });
} finally {
  rmSync(stage, { recursive: true, force: true });
}
