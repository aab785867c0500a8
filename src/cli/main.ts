import { Command, CommanderError } from 'commander';
import { commandLine } from '../core/command-line.js';
import { LeadstoError } from '../core/diagnostic.js';
import { version } from '../node/assets.js';
import { catchInterrupts, Interrupted } from '../node/interrupt.js';
import { EXIT } from './exit.js';
import { withExamples } from './flags.js';
import { report, write } from './output.js';
import { warnOfRepeats } from './repeats.js';
import { expandWildcards } from './wildcards.js';

/** The default export of each file in commands/: it gives the command its help, arguments, flags and action. */
export type DefineCommand = (command: Command) => void;

/** The order of the list in the help, which is that of a day's work. A command that is not named here stands at the star. */
const ORDER = ['run', 'check', 'experiment', '*', 'why', 'plot', 'view', 'convert', 'lint', 'examples'];

export async function main(commands: ReadonlyMap<string, DefineCommand>): Promise<void> {
  catchInterrupts();
  try {
    await createProgram(commands).parseAsync(process.argv.slice(2), { from: 'user' });
  } catch (thrown) {
    process.exitCode = reportFailure(thrown);
  }
}

function createProgram(commands: ReadonlyMap<string, DefineCommand>): Command {
  const program = new Command('leadsto')
    .description('Run LEADSTO models into traces, verify TTL properties, and draw the timelines.')
    .version(version(), '-V, --version', 'print the version')
    .helpOption('-h, --help', 'print this help')
    .helpCommand('help [command]', "print a command's help")
    .configureOutput({ writeOut: (text) => write('out', text), writeErr: (text) => write('err', text) })
    .exitOverride();
  const [first = ''] = process.argv.slice(2);
  if (/\.(leadsto|lt|m)$/i.test(first)) program.showHelpAfterError(`Did you mean: ${commandLine('run', first)}`);
  withExamples(program, ['leadsto examples', 'leadsto run model.leadsto -o trace.jsonl', 'leadsto help run']);
  const placeOf = (name: string): number => ORDER.indexOf(ORDER.includes(name) ? name : '*');
  for (const [name, define] of [...commands].sort(([a], [b]) => placeOf(a) - placeOf(b))) {
    const command = program.command(name).showHelpAfterError(`See leadsto ${name} --help.`);
    define(command);
    warnOfRepeats(command);
    expandWildcards(command);
  }
  return program;
}

/** Says what went wrong, and gives the exit code. */
function reportFailure(thrown: unknown): number {
  if (thrown instanceof CommanderError) return thrown.exitCode === 0 ? EXIT.done : EXIT.badInput;
  if (thrown instanceof Interrupted) {
    write('err', `${thrown.message}\n`);
    // A scheduler tells from the signal that the command was stopped, rather than that it failed.
    if (thrown.signal !== 'SIGINT') process.kill(process.pid, thrown.signal);
    return EXIT.interrupted;
  }
  if (thrown instanceof LeadstoError) report(thrown.diagnostics);
  else write('err', describeFault(thrown));
  return EXIT.badInput;
}

function describeFault(thrown: unknown): string {
  const { message = String(thrown), stack } = thrown instanceof Error ? thrown : ({} as Partial<Error>);
  if (process.env.LEADSTO_DEBUG) return `${stack ?? message}\n`;
  if (thrown instanceof RangeError && /allocation failed/i.test(message)) {
    return 'error: There is not enough memory. [out-of-memory]\n  help: Record less with --only, or end sooner with --until.\n';
  }
  const help =
    thrown instanceof RangeError
      ? 'The input may be too large or too deeply nested. Set LEADSTO_DEBUG=1 to see where it gave out.'
      : 'This is a fault in leadsto. Set LEADSTO_DEBUG=1 to see where it arose.';
  return `error: ${message} [internal]\n  help: ${help}\n`;
}
