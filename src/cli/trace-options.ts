import { InvalidArgumentError, Option, type Command } from 'commander';
import { parsePattern } from '../core/parse-term.js';
import { LAYOUTS, ROLES, SECONDS_IN, type TraceReadOptions, type TraceWriteOptions } from '../trace/options.js';
import { limitsOf, parseNumber, parsePositive, repeated } from './flags.js';
import { report } from './output.js';
import { asArgument } from './term-flags.js';

const DELIMITERS: Record<string, string> = { comma: ',', semicolon: ';', tab: '\t', '\\t': '\t', space: ' ' };

/** Adds the flags that say how to read recorded data. `traceOptionsOf` reads them. */
export function withTraceReading(command: Command): Command {
  const option = (flags: string, description: string): Option =>
    new Option(flags, description).helpGroup('Reading recorded data:');
  const options = [
    option('--span <from:to>', "the trace's span, rather than that of its rows").argParser(parseSpan),
    option('--open <pattern>', 'atoms that are unknown where they have no row (repeatable)').argParser(
      repeated(asArgument(parsePattern)),
    ),
    option('--read-as <layout>', 'the layout, if the header misleads').choices(LAYOUTS),
    option('--column <header=role>', 'what a column holds, such as onset=start (repeatable)').argParser(addColumn),
    option('--valued <state>', 'its cells are values, never truth values (repeatable)').argParser(repeated(String)),
    option('--delimiter <sign>', 'comma, semicolon, tab, space or one character').argParser(parseDelimiter),
    option('--decimal <sign>', 'the decimal sign').choices(['point', 'comma']),
    option('--date-order <order>', 'how to read 01/02/2024').choices(['dmy', 'mdy']),
    option('--time-unit <unit>', 'what to count timestamps in (default: seconds)').choices(Object.keys(SECONDS_IN)),
    option('--time-origin <time>', 'the time that becomes 0, written as in the file'),
    option('--event-duration <time>', 'how long an event of a log lasts').argParser(parsePositive),
  ];
  for (const each of options) command.addOption(each);
  return command;
}

export function withTraceWriting(command: Command): Command {
  const layout = new Option('--layout <layout>', 'the layout of the .csv to write (default: intervals)');
  return command.addOption(layout.choices(['intervals', 'table']));
}

/** The options that a command's flags stand for, with its limits, and with warnings sent to standard error. */
export function traceOptionsOf(flags: object): TraceReadOptions & TraceWriteOptions {
  type Flags = TraceReadOptions & TraceWriteOptions & { open?: TraceReadOptions['openAtoms']; column?: Columns };
  const { span, readAs, valued, delimiter, decimal, dateOrder, timeUnit, timeOrigin, ...others } = flags as Flags;
  return {
    ...{ span, readAs, valued, delimiter, decimal, dateOrder, timeUnit, timeOrigin },
    eventDuration: others.eventDuration,
    openAtoms: others.open,
    columns: others.column,
    layout: others.layout,
    limits: limitsOf(flags),
    onWarning: (warning) => report([warning]),
  };
}

type Columns = TraceReadOptions['columns'];

function parseSpan(text: string): TraceReadOptions['span'] {
  const sides = text.split(':');
  if (sides.length !== 2) throw new InvalidArgumentError('Write it as FROM:TO, such as 0:100. One may be left out.');
  const [start, end] = sides.map((side) => (side.trim() === '' ? undefined : parseNumber(side)));
  if ((start ?? -Infinity) >= (end ?? Infinity)) throw new InvalidArgumentError('It must end after it starts.');
  return { start, end };
}

function addColumn(text: string, earlier: Columns = {}): Columns {
  const [, header, name] = /^(.*)=\s*(\w+)\s*$/s.exec(text) ?? [];
  const role = ROLES.find((known) => known === name?.toLowerCase());
  if (role) return { ...earlier, [header.trim()]: role };
  throw new InvalidArgumentError(`Write it as HEADER=ROLE, where the role is one of ${ROLES.join(', ')}.`);
}

function parseDelimiter(text: string): string {
  const sign = Object.hasOwn(DELIMITERS, text) ? DELIMITERS[text] : text;
  if (/^[\t -~]$/.test(sign) && !/[\w"'().+-]/.test(sign)) return sign;
  throw new InvalidArgumentError('It must be comma, semicolon, tab, space or one sign such as |.');
}
