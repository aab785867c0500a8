import { existsSync } from 'node:fs';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { isSameFile, type TraceReadOptions, type TraceWriteOptions } from '../trace/options.js';
import type { Pattern } from '../core/pattern.js';
import { READING_FLAGS } from '../trace/reading-flags.js';
import { limitsOf, repeated } from './flags.js';
import { report } from './output.js';
import { asArgument } from './term-flags.js';

const GROUP = 'Reading recorded data:';

/** Adds the flags that say how to read recorded data. `traceOptionsOf` reads them. */
export function withTraceReading(command: Command): Command {
  const files: Record<string, TraceReadOptions> = {};
  const common: TraceReadOptions = {};
  let current = common;
  command.setOptionValue('reading', common);
  for (const { name, argument, description, choices, read } of READING_FLAGS) {
    const option = new Option(`${name} ${argument}`, description).helpGroup(GROUP);
    if (choices) option.choices(choices);
    // The flag's own value shows only whether it is given twice for one file.
    const parse = (text: string, earlier: object = {}): object => {
      const added = asArgument(() => read(text, current))(text);
      Object.assign(current, added);
      return { ...earlier, ...(current === common ? added : { [Object.keys(files).length]: true }) };
    };
    command.addOption(option.argParser(parse));
  }
  const only = new Option('--for <file>', 'the reading flags after this are for that file alone (repeatable)');
  const turnTo = (file: string): string => {
    const isNamed = process.argv.filter((word) => isSameFile(word.replace(/^--[\w-]+=/, ''), file)).length > 1;
    if (!isNamed && !existsSync(file)) throw new InvalidArgumentError('It must be one of the files that are read.');
    Object.assign(common, { files });
    current = files[file] ??= {};
    return file;
  };
  return command.addOption(only.helpGroup(GROUP).argParser(repeated(turnTo)));
}

export function withTraceWriting(command: Command): Command {
  const layout = new Option('--layout <layout>', 'the layout of the .csv to write (default: intervals)');
  return command.addOption(layout.choices(['intervals', 'table']));
}

/** The options that a command's flags stand for, with its limits, and with warnings sent to standard error. */
export function traceOptionsOf(flags: object): TraceReadOptions & TraceWriteOptions {
  const { reading, layout, only } = flags as TraceWriteOptions & { reading?: TraceReadOptions; only?: Pattern[] };
  const wanted = only?.map((pattern) =>
    typeof pattern === 'object' ? ('name' in pattern ? pattern.name : '') : String(pattern),
  );
  return {
    ...reading,
    ...(wanted && !wanted.includes('') && { wanted }),
    layout,
    limits: limitsOf(flags),
    onWarning: (warning) => report([warning]),
  };
}
