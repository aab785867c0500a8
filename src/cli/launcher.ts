// The file that `leadsto` starts. It loads the one command that is asked for, so that none pays for another's packages.
import { join } from 'node:path';
import { loadWithCache, type Bundle } from '../node/code-cache.js';
import type { DefineCommand, main } from './main.js';

/** Put in by the build. */
declare const COMMANDS: readonly string[];

interface CommandBundle extends Bundle {
  readonly main: typeof main;
  readonly define: DefineCommand;
}

const args = process.argv.slice(2);

// By the end of a run that went well, V8 has compiled the functions that the next one will need.
const cacheWriters: (() => void)[] = [];
process.once('exit', (code) => code === 0 && cacheWriters.forEach((write) => write()));

/** Different kinds of file need different code, so each mix of them has its own cache. */
function cacheName(command: string): string {
  const kinds = args.flatMap((arg) => /\.(leadsto|lt|fm|m|jsonl|csv|tr)$/i.exec(arg)?.[1].toLowerCase() ?? []);
  return [command, ...new Set(kinds.sort())].join('-');
}

function load(command: string): CommandBundle {
  const name = command === 'run' && !process.env.LEADSTO_DEBUG ? 'run.min' : command;
  const onSuccess = (writeCache: () => void): void => void cacheWriters.push(writeCache);
  return loadWithCache(join(__dirname, 'commands', `${name}.cjs`), cacheName(name), onSuccess) as CommandBundle;
}

const names = COMMANDS.includes(args[0]) ? [args[0]] : COMMANDS;
const bundles = names.map(load);
void bundles[0].main(new Map(names.map((name, i) => [name, bundles[i].define])));
