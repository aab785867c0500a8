// The file that `leadsto` starts. It loads the one command that is asked for, so that none pays for another's packages.
import type { DefineCommand, main } from './main.js';

/** Put in by the build. */
declare const COMMANDS: readonly string[];

interface CommandBundle {
  readonly main: typeof main;
  readonly define: DefineCommand;
}

function load(name: string): CommandBundle {
  return module.require(`./commands/${name}.cjs`) as CommandBundle;
}

const names = COMMANDS.includes(process.argv[2]) ? [process.argv[2]] : COMMANDS;
const bundles = names.map(load);
void bundles[0].main(new Map(names.map((name, i) => [name, bundles[i].define])));
