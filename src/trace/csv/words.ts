import { SECONDS_IN, type Role } from '../options.js';
import { FALSE, TRUE, UNKNOWN } from '../table.js';

function setOf(words: string): Set<string> {
  return new Set(words.split(' '));
}

/** With the words that spreadsheets write in other languages. */
const TRUE_WORDS = setOf(
  'true wahr vrai verdadero verdadeiro vero waar sant sann sand tosi prawda pravda igaz doğru истина',
);
const FALSE_WORDS = setOf(
  'false falsch faux falso onwaar falskt usann falsk epätosi fałsz nepravda hamis yanliş yanlış ложь',
);
/** These are truth values only where the rest of their column is too. */
const YES_WORDS = setOf('yes y t ja oui si sí sì sim');
const NO_WORDS = setOf('no n f nein nee nej non não');

/** The last three are SEMA3's and NetLogo's. */
const MISSING = setOf(
  ' NA N/A n/a #N/A #NA #NV #N/B #N/D <NA> NaN nan NAN NaT NULL null None :NA: - – — ? . ' +
    '<no-response> <not-shown> <RuntimePrimitiveException>',
);

export const TIME_LIKE = /^[-+−]?[.,]?\d|^[a-z]{3,9}\.?,? \w+,? \d|inf$/i;
export const NUMBER_LIKE = /^[-+−]?[\d.,]+(e[-+]?\d+)?$/i;
/** The label of a row of sums. */
export const TOTAL = /^((grand |sub-?)?totals?|sum|mean|average|summe|gesamt|totaal|totale|somme|suma)\s*:?$/i;

export function isMissing(text: string): boolean {
  return MISSING.has(text);
}

export function truthOfWord(text: string): number | undefined {
  const word = text.toLowerCase();
  if (TRUE_WORDS.has(word) || YES_WORDS.has(word)) return TRUE;
  if (FALSE_WORDS.has(word) || NO_WORDS.has(word)) return FALSE;
  return word === 'unknown' ? UNKNOWN : undefined;
}

export function isOnlyTruth(text: string): boolean {
  return TRUE_WORDS.has(text.toLowerCase()) || FALSE_WORDS.has(text.toLowerCase());
}

/** The headers that give a column each role, the surest first, as `keyOf` writes them. */
export const HEADERS: Record<Exclude<Role, 'status' | 'argument' | 'parameter' | 'ignore'>, readonly string[]> = {
  atom: 'atom atoms event events eventname state variable fact predicate behaviour behavior action label name'.split(
    ' ',
  ),
  start: 'start starttime timestart begin begintime onset from starttimestamp'.split(' '),
  end: 'end endtime timeend stop stoptime finish offset until to endtimestamp completetimestamp completetime'.split(
    ' ',
  ),
  duration: ['duration'],
  value: 'value truth truthvalue holds'.split(' '),
  time: 'time timestamp datetime eventtime t seconds timetimestamp completetimestamp'.split(' '),
  date: ['date'],
  trace: ['trace', 'tracename'],
};

/** Of the headers for atoms, these alone make a file with a time column an event log. The others are often states. */
export const EVENT_HEADERS = HEADERS.atom.slice(0, 5);
/** These are atoms too beside a column that starts and stops them. */
export const CODED_HEADERS = [...EVENT_HEADERS, 'behaviour', 'behavior', 'action', 'label'];
export const NOTE_HEADERS = setOf('note notes comment comments remark remarks');
/** These count time, but only in a file that has no other column for it. */
export const COUNTER_HEADERS = setOf('step timestep tick round second minute hour day week month year');
export const PERSON_HEADER =
  /^((participant|subject|subj|person|respondent|patient|user|case)(id|no|nr|number|code|conceptname)?|pp?id|pp)$/;
const RUN_HEADER = /^(run|trial|session)(id|no|nr|number)?$/;
const ROW_NAME_HEADERS = setOf('index row rowid rowname rownames rownumber id no nr level0');

const UNIT =
  /\s*[([]\s*([^()[\]]*?)\s*[)\]]$|[\s_.]+(?:in[\s_.])?(s|secs?|seconds|ms|min|minutes|h|hours|days|utc)\.?$/i;

/** A header without case, spacing or unit: `Start time (s)` is `starttime`. One in single quotes is always a state. */
export function keyOf(header: string): string {
  if (header.length > 80 || header.startsWith("'")) return header;
  return header
    .replace(/^\[(.+)\]$/, '$1')
    .replace(UNIT, '')
    .toLowerCase()
    .replace(/^ï\.\.|^x\.u\.feff\.|[\s\u200b_.:#*-]/g, '');
}

export function unitOf(header: string): string | undefined {
  // ELAN has a unit after a dash: `Begin Time - hh:mm:ss.ms`.
  const [, bracketed, suffix] = / - (msec|hh:mm|ss(?=\.msec))[:.a-z]*$/.exec(header) ?? UNIT.exec(header) ?? [];
  return (bracketed ?? suffix)?.toLowerCase();
}

/** How many seconds the unit in a header such as `onset (ms)` has. */
export function secondsInUnitOf(header: string): number | undefined {
  const unit = unitOf(header)
    ?.replace(/^msec.*|^ms$/, 'milliseconds')
    .replace(/^(sec|min|hr|s)s?$/, (_, short) => short.replace('hr', 'h'));
  const names = Object.keys(SECONDS_IN).filter((name) => unit && unit !== 'm' && name.startsWith(unit));
  return names.length === 1 ? SECONDS_IN[names[0] as keyof typeof SECONDS_IN] : undefined;
}

/** What R, pandas and people call a column that only numbers the rows. */
export function isRowNameHeader(header: string, isBeforeTime: boolean): boolean {
  if (/^(|#|Unnamed: \d+(\.\d+)?|\.\.\.\d+)$/.test(header)) return true;
  return isBeforeTime && (/^X(\.\d+)?$/.test(header) || ROW_NAME_HEADERS.has(keyOf(header)));
}

/** Whether a reader could take a column with this header for something other than a state. */
export function isReservedHeader(header: string): boolean {
  const key = keyOf(header);
  const hasRole = Object.values(HEADERS).some((keys) => keys.includes(key));
  return hasRole || NOTE_HEADERS.has(key) || isMissing(header) || isRowNameHeader(header, false);
}

/** Whether a column with this header is likely to tell traces or people apart. */
export function isGroupHeader(header: string): boolean {
  return PERSON_HEADER.test(keyOf(header)) || RUN_HEADER.test(keyOf(header));
}

/** What a row does to its atom. A task of a process may complete without having started, and is then an event. */
export function statusOf(text: string): 'start' | 'stop' | 'complete' | 'point' | undefined {
  const word = text.toLowerCase();
  if (/^(start|begin|onset)$/.test(word)) return 'start';
  if (/^(stop|end|offset)$/.test(word)) return 'stop';
  return word === 'complete' || word === 'point' ? word : undefined;
}

export function columnFlag(header: string, role: Role): string {
  return /^[\w:.]+$/.test(header) ? `--column ${header}=${role}` : `--column "${header}=${role}"`;
}
