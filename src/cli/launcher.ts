// The file that `leadsto` starts. It loads the one command that is asked for, so that none pays for another's packages.
import { join } from 'node:path';
import { loadWithCache, type Bundle } from './code-cache.js';
import type { DefineCommand, main } from './main.js';

/** Put in by the build. */
declare const COMMANDS: readonly string[];

interface CommandBundle extends Bundle {
  readonly main: typeof main;
  readonly define: DefineCommand;
}

const args = process.argv.slice(2);

/** Different kinds of file need different code, so each mix of them has its own cache. */
function cacheName(command: string): string {
  const kinds = args.flatMap((arg) => /\.(leadsto|lt|fm|m|jsonl|csv|tr)$/i.exec(arg)?.[1].toLowerCase() ?? []);
  return `${[command, ...new Set(kinds.sort()), process.version, process.arch].join('-')}.cache`;
}

function load(command: string): CommandBundle {
  const folder = join(__dirname, 'commands');
  const name = command === 'run' && !process.env.LEADSTO_DEBUG ? 'run.min' : command;
  return loadWithCache(join(folder, `${name}.cjs`), join(folder, cacheName(name))) as CommandBundle;
}

const names = COMMANDS.includes(args[0]) ? [args[0]] : COMMANDS;
const bundles = names.map(load);
void bundles[0].main(new Map(names.map((name, i) => [name, bundles[i].define])));
