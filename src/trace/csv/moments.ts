/** A date, a time of day, or both. Whole seconds are kept apart from their fraction, which a sum would blur. */
export interface Moment {
  readonly date?: CalendarDate;
  /** Since midnight, in UTC if the zone is given. */
  readonly seconds: number;
  readonly fraction: number;
  /** The seconds by which the written time is ahead of UTC, if that is said. */
  readonly zone?: number;
  /** As in `02:05.5`. */
  readonly hasNoHours?: boolean;
  /** As in `09:30`, which is taken for hours and minutes. */
  readonly isShort: boolean;
}

export interface CalendarDate {
  readonly year: number;
  readonly month: number;
  readonly day: number;
  /** As in `01/02/2024`: the month and the day may be the other way round. */
  readonly maySwap: boolean;
  /** As in `24-03-01`: the same date, if the year is the first of its three short numbers. */
  readonly yearFirst?: CalendarDate;
}

export const DAY = 86_400;

const CLOCK =
  /(?:^|[t\s_,]\s*)(\d{1,6}):(\d\d)(?::(\d\d))?(?:[.,](\d+))?\s*(?:([ap])\.?m\.?)?\s*(z|utc|gmt)?(?:([-+−])(\d\d?):?(\d\d)?)?$/;
/** `1.3.2024 9.30`, as in Finland and Denmark. */
const DOTTED_CLOCK = /^(\d\d?[-/.]\d\d?[-/.]\d{4})[ :](\d\d?\.\d\d(?:\.\d\d)?)$/;
// prettier-ignore
const ZONES: Record<string, string> = {
  wet: '+0', west: '+1', bst: '+1', cet: '+1', cest: '+2', eet: '+2', eest: '+3', aest: '+10', aedt: '+11',
  est: '-5', edt: '-4', cst: '-6', cdt: '-5', mst: '-7', mdt: '-6', pst: '-8', pdt: '-7',
};
const COMPACT = /^(\d{4})-?(\d\d)-?(\d\d)t(\d\d)(\d\d)(\d\d)?/;
const HOURS_ONLY = /^(\d{4})-?(\d\d)-?(\d\d)t(\d\d)(?![\d:])/;
const YEAR_FIRST = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/;
const DAY_NAMED = /^(\d\d?)(?:st|nd|rd|th|\.)?[- ]?([a-z]{3,9})\.?,?[- ]?(\d{4}|\d\d)$/;
const NAMED_DAY = /^([a-z]{3,9})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})$/;
const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;
const MONTHS = 'january february march april may june july august september october november december'.split(' ');

/** With `isMinutes`, `09:30` is nine and a half minutes. It always is where a fraction follows. */
export function parseMoment(written: string, isMinutes: boolean = false): Moment | undefined {
  if (written.length > 80) return undefined;
  const plain = written.toLowerCase().replace(/\s+/g, ' ');
  const text = plain
    .replace(DOTTED_CLOCK, (_, date, clock) => `${date} ${clock.replaceAll('.', ':')}`)
    .replace(/ ([a-z]{3,4})$/, (all, zone) => (Object.hasOwn(ZONES, zone) ? ZONES[zone] : all))
    .replace(HOURS_ONLY, '$1-$2-$3t$4:00')
    .replace(
      COMPACT,
      (_, year, month, day, hours, minutes, seconds) =>
        `${year}-${month}-${day}t${hours}:${minutes}${seconds ? `:${seconds}` : ''}`,
    );
  const clock = CLOCK.exec(text);
  const dateText = text.slice(0, clock?.index).replace(/,$/, '');
  const date = parseDate(dateText.replace(WEEKDAY, ''));
  if (!clock) return date && { date, seconds: 0, fraction: 0, isShort: false };
  if (dateText !== '' && !date) return undefined;
  const [, first, second, third, fraction, half, utc, sign, zoneHours, zoneMinutes = '0'] = clock;
  const isShort = third === undefined && !date && !half;
  const hasNoHours = isShort && (isMinutes || fraction !== undefined);
  const [hours, minutes, seconds] = (hasNoHours ? [0, first, second] : [first, second, third ?? 0]).map(Number);
  if (seconds > 60 || (minutes > 59 && !hasNoHours) || hours > (half ? 12 : date ? 24 : Infinity)) return undefined;
  const offset = sign ? (sign === '+' ? 60 : -60) * (Number(zoneHours) * 60 + Number(zoneMinutes)) : 0;
  // After a date, a fraction is one of the last part that is written: 09:30.5 is half a minute past 09:30.
  const part = !date || third !== undefined ? 1 : HOURS_ONLY.test(plain) ? 3600 : 60;
  return {
    date,
    hasNoHours,
    seconds: (half ? (hours % 12) + (half === 'p' ? 12 : 0) : hours) * 3600 + minutes * 60 + seconds - offset,
    fraction: Number(`0.${fraction ?? 0}`) * part,
    zone: (utc ?? sign) === undefined ? undefined : offset,
    isShort: isShort && !hasNoHours,
  };
}

function parseDate(text: string): CalendarDate | undefined {
  const dateOf = (year: string, month: string | number, day: string, maySwap = false): CalendarDate => ({
    year: Number(year) + (year.length > 2 ? 0 : Number(year) < 69 ? 2000 : 1900),
    month: Number(month),
    day: Number(day),
    maySwap,
  });
  const monthOf = (name: string): number => MONTHS.findIndex((month) => month.startsWith(name)) + 1;
  let parts: RegExpExecArray | null;
  if ((parts = YEAR_FIRST.exec(text))) return dateOf(parts[1], parts[2], parts[3]);
  if ((parts = YEAR_LAST.exec(text))) {
    const yearFirst = parts[1].length === 2 && parts[4].length <= 2 ? dateOf(parts[1], parts[3], parts[4]) : undefined;
    return { ...dateOf(parts[4], parts[3], parts[1], parts[2] !== '.'), yearFirst };
  }
  if ((parts = DAY_NAMED.exec(text))) return dateOf(parts[3], monthOf(parts[2]), parts[1]);
  if ((parts = NAMED_DAY.exec(text))) return dateOf(parts[3], monthOf(parts[1]), parts[2]);
  return undefined;
}

/** The seconds from 1970 to the start of a day, or NaN if the calendar has no such day. */
export function secondsOfDate(year: number, month: number, day: number): number {
  const date = new Date(Date.UTC(year, month - 1, day));
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.getTime() / 1000 : NaN;
}
