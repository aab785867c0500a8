import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './project.mjs';

const FONT_LICENCE = 'src/figure/fonts/OFL.txt';

/** The licence of the font, and of every package of which esbuild put some code in a bundle. */
export function noticesFor(metafiles) {
  const inputs = metafiles.flatMap(({ outputs }) =>
    Object.values(outputs).flatMap((output) => Object.entries(output.inputs)),
  );
  const folders = inputs
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .flatMap(([path]) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
  return [
    'leadsto bundles the following work of others, each under its own licence.',
    `The Arimo font (OFL-1.1)\n\n${read(FONT_LICENCE)}`,
    ...[...new Set(folders)].sort().map(noticeOf),
  ].join(`\n\n${'-'.repeat(80)}\n\n`);
}

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(read(`${folder}/package.json`));
  const file = readdirSync(join(ROOT, folder)).find((entry) => /^(licen[sc]e|copying)/i.test(entry));
  if (!file) throw new Error(`${name} is bundled, but has no licence file to pass on.`);
  return `${name} ${version} (${license})\n\n${read(`${folder}/${file}`)}`;
}

function read(path) {
  return readFileSync(join(ROOT, path), 'utf8').trim();
}
