// The flags that say how to read recorded data. The command line, `with "..."` in a file and the viewer all take them.
import { fail } from '../core/diagnostic.js';
import { parsePattern } from '../core/parse-term.js';
import { didYouMean, nearest } from '../core/suggest.js';
import { shortened } from '../core/text.js';
import { joinOptions, optionsFor, READINGS, ROLES, SECONDS_IN, type TraceReadOptions } from './options.js';

export interface ReadingFlag {
  readonly name: string;
  readonly argument: string;
  readonly description: string;
  readonly choices?: readonly string[];
  /** What the flag adds to the options so far. */
  readonly read: (text: string, earlier: TraceReadOptions) => TraceReadOptions;
}

const DELIMITERS: Record<string, string> = { comma: ',', semicolon: ';', tab: '\t', '\\t': '\t', space: ' ' };

function flag(usage: string, description: string, read: ReadingFlag['read']): ReadingFlag {
  const [name, argument] = usage.split(' ');
  return { name, argument, description, read };
}

function choice(
  usage: string,
  description: string,
  key: keyof TraceReadOptions,
  choices: readonly string[],
): ReadingFlag {
  const read = (text: string): TraceReadOptions =>
    choices.includes(text) ? { [key]: text } : refuse(`Allowed choices are ${choices.join(', ')}.`);
  return { ...flag(usage, description, read), choices };
}

export const READING_FLAGS: readonly ReadingFlag[] = [
  flag('--span <from:to>', "the trace's span, rather than that of its rows", (text) => ({ span: parseSpan(text) })),
  flag(
    '--open <pattern>',
    'atoms that are unknown where they have no row (repeatable)',
    (text, { openAtoms = [] }) => ({
      openAtoms: [...openAtoms, parsePattern(text)],
    }),
  ),
  choice('--read-as <layout>', 'the layout, if the header misleads; or observations', 'readAs', READINGS),
  flag(
    '--column <header=role>',
    'what a column holds, such as onset=start or 1=time (repeatable)',
    (text, { columns }) => ({
      columns: { ...columns, ...parseColumn(text) },
    }),
  ),
  flag('--valued <state>', 'its cells are values, never truth values (repeatable)', (text, { valued = [] }) => ({
    valued: [...valued, text],
  })),
  flag('--sheet <name>', 'the sheet of a workbook, by name or position', (sheet) => ({ sheet })),
  flag('--delimiter <sign>', 'comma, semicolon, tab, space or one character', (text) => ({
    delimiter: parseDelimiter(text),
  })),
  choice('--decimal <sign>', 'the decimal sign', 'decimal', ['point', 'comma']),
  choice('--date-order <order>', 'how to read 01/02/03', 'dateOrder', ['dmy', 'mdy', 'ymd']),
  choice('--time-unit <unit>', 'what to count timestamps in (default: seconds)', 'timeUnit', Object.keys(SECONDS_IN)),
  flag('--time-origin <time>', 'the time that becomes 0, written as in the file', (timeOrigin) => ({ timeOrigin })),
  flag('--event-duration <time>', 'how long an event of a log lasts', (text) => ({
    eventDuration: parseTime(text) > 0 ? parseTime(text) : refuse('It must be a number above 0.'),
  })),
];

/** The options that a text such as `--time-unit hours --column 'Heart Rate=ignore'` stands for. */
export function parseReadingFlags(text: string): TraceReadOptions {
  const words = (text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).flatMap(
    (word) => /^(--[\w-]+)=(.*)$/s.exec(word)?.slice(1) ?? word,
  );
  let options: TraceReadOptions = {};
  for (let i = 0; i < words.length; i += 2) {
    const names = READING_FLAGS.map(({ name }) => name);
    const found = READING_FLAGS[names.indexOf(words[i])];
    const suggestion = didYouMean(words[i], names) ?? `The flags are ${names.join(', ')}.`;
    if (!found) fail('bad-usage', `${shortened(words[i])} is no flag for reading data.`, { suggestion });
    if (i + 1 === words.length) fail('bad-usage', `${found.name} needs a value: ${found.name} ${found.argument}.`);
    options = { ...options, ...found.read(words[i + 1].replace(/"([^"]*)"|'([^']*)'/g, '$1$2'), options) };
  }
  return options;
}

/** An experiment knows an input by one name, which holds its path and any flags of its own. */
export function nameOfInput(path: string, flags?: string): string {
  return flags?.trim() ? `${path} with ${flags.trim()}` : path;
}

export function pathOfInput(name: string): string {
  return name.split(' with --', 1)[0];
}

/** The options for an input: the common ones, those of `--for`, and its own flags over both. */
export function optionsOfInput(name: string, common: TraceReadOptions = {}): TraceReadOptions {
  const path = pathOfInput(name);
  const given = optionsFor(path, common);
  return path === name ? given : joinOptions(given, parseReadingFlags(name.slice(`${path} with `.length)));
}

function refuse(message: string): never {
  return fail('bad-usage', message);
}

function parseTime(text: string): number {
  if (/^[+-]?\d+,\d+$/.test(text.trim())) refuse(`Write ${text.trim().replace(',', '.')}, with a point.`);
  return text.trim() !== '' && Number.isFinite(Number(text)) ? Number(text) : refuse('It must be a number.');
}

function parseSpan(text: string): TraceReadOptions['span'] {
  const sides = text.split(':');
  if (sides.length !== 2) refuse('Write it as FROM:TO, such as 0:100. One may be left out.');
  const [start, end] = sides.map((side) => (side.trim() === '' ? undefined : parseTime(side)));
  return (start ?? -Infinity) < (end ?? Infinity) ? { start, end } : refuse('It must end after it starts.');
}

/** A column that is given by its position may also get a name, in place of its header. */
function parseColumn(text: string): TraceReadOptions['columns'] {
  const [, header, word = ''] = /^\s*(.*?)\s*=\s*([^=]+?)\s*$/s.exec(text) ?? [];
  const role = ROLES.find((known) => known === word.toLowerCase());
  const isSlip = [...(nearest(word, ROLES) ?? '')].sort().join() === [...word].sort().join();
  if (role || (/^\d+$/.test(header) && !isSlip)) return { [header]: role ?? word };
  return refuse(`Write it as HEADER=ROLE, where the role is one of ${ROLES.join(', ')}; or as POSITION=NAME.`);
}

function parseDelimiter(text: string): string {
  const sign = Object.hasOwn(DELIMITERS, text) ? DELIMITERS[text] : text;
  if (/^[\t -~]$/.test(sign) && !/[\w"'().+-]/.test(sign)) return sign;
  return refuse('It must be comma, semicolon, tab, space or one sign such as |.');
}
