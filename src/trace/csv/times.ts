import { fail } from '../../core/diagnostic.js';
import { shortened } from '../../core/text.js';
import type { Time } from '../../core/time.js';
import type { Calendar } from '../calendar.js';
import { extentOf, resolutionOf } from '../span.js';
import { SECONDS_IN } from '../options.js';
import { DateReader } from './dates.js';
import { LastMinute } from './last-minute.js';
import { DAY, parseMoment, type Moment } from './moments.js';
import type { Sheet } from './sheet.js';
import { isMissing, secondsInUnitOf, unitOf } from './words.js';
import { WITH_HOURS, WrapWatch } from './wraps.js';

type Kind = 'a number' | 'a clock time' | 'a date without a time zone' | 'a date with a time zone';

const HOUR = 3600;
const ENDLESS = /^(?:(-|min)|\+|max)?inf(?:inity)?$/i;

/** Reads the times of a file, which are all numbers, all clock times or all timestamps. */
export class TimeReader {
  private kind?: Kind;
  private kindLine = 0;
  /** Timestamps are held as seconds from this one, so that their fractions keep all their digits. */
  private base?: number;
  private zone?: number;
  private readonly dates: DateReader;
  private readonly wraps: WrapWatch;
  /** What a number in the end's column is multiplied by, to be in the start's unit. */
  readonly endScale: number;
  /** By column. */
  private readonly lastMinutes: (LastMinute | undefined)[] = [];
  private readonly origin?: number;
  /** The seconds in one unit of the trace's time, where the file has clock times or timestamps. */
  private readonly unit: number;
  /** The seconds in the units that the headers of the start and of the duration name. */
  private readonly headerUnits: (number | undefined)[];

  constructor(private readonly sheet: Sheet) {
    const { timeOrigin, timeUnit = 'seconds' } = sheet.options;
    const { roles, titles } = sheet.header;
    this.unit = SECONDS_IN[timeUnit];
    this.headerUnits = [roles.start, roles.duration].map((cell) => secondsInUnitOf(titles[cell ?? -1] ?? ''));
    const endUnit = secondsInUnitOf(titles[roles.end ?? -1] ?? '');
    this.endScale = endUnit && this.headerUnits[0] ? endUnit / this.headerUnits[0] : 1;
    this.dates = new DateReader(sheet);
    this.wraps = new WrapWatch(sheet);
    if (timeOrigin === undefined) return;
    if (!parseMoment(timeOrigin) && !Number.isFinite(Number(timeOrigin)))
      fail('bad-time', `--time-origin ${timeOrigin} is not a number, a clock time or a timestamp`);
    this.origin = this.parse(timeOrigin, roles.start);
    this.kindLine = 0;
  }

  /** Whether the times so far are plain numbers, which need nothing but reading. */
  get areNumbers(): boolean {
    return this.kind === 'a number';
  }

  /** A cell's time, as `place` needs it. */
  read(cell: number): number {
    const { scanner, numbers } = this.sheet;
    const quick = this.areNumbers ? numbers.quick(cell) : (this.lastMinutes[cell]?.read(scanner, cell) ?? NaN);
    const time = Number.isNaN(quick) ? this.readText(cell) : quick;
    const isNextDay = this.kind === 'a clock time' && this.origin !== undefined && time < this.origin - DAY / 2;
    if (this.kind === 'a clock time' && this.origin === undefined && cell === this.sheet.header.roles.start)
      this.wraps.note(time);
    return isNextDay ? time + DAY : time;
  }

  /** The end of the row that starts at `start`, from its column of ends or of durations. */
  readEnd(start: number): number {
    const { sheet } = this;
    const { roles } = sheet.header;
    let end = roles.end === undefined ? start + this.readDuration(roles.duration as number) : this.read(roles.end);
    if (this.endScale !== 1 && this.areNumbers) end = Number((end * this.endScale).toPrecision(15));
    if (end >= start) return end;
    if (roles.end === undefined) return sheet.refuse('bad-interval', 'its duration is negative');
    const [from, to] = [roles.start, roles.end].map((cell) => shortened(sheet.scanner.text(cell)));
    const suggestion = /^\d\d?:\d\d\./.test(to)
      ? WITH_HOURS
      : /^\d\d?:/.test(to)
        ? 'If it passes midnight, give the start of the recording with --time-origin.'
        : undefined;
    return sheet.refuse('bad-interval', `it ends at ${to}, before it starts at ${from}`, suggestion);
  }

  private readText(cell: number): number {
    const { scanner, header } = this.sheet;
    const text = scanner.text(cell);
    if (isMissing(text)) this.sheet.refuse('missing-time', `its ${shortened(header.titles[cell])} is missing`);
    if (header.roles.date !== undefined) return this.parse(`${scanner.text(header.roles.date)} ${text}`, cell);
    const time = this.parse(text, cell);
    if (!this.areNumbers) (this.lastMinutes[cell] ??= new LastMinute()).remember(text, time);
    return time;
  }

  /** A cell's duration, in the unit of what `read` gives. */
  private readDuration(cell: number): number {
    const { scanner, numbers } = this.sheet;
    const quick = numbers.quick(cell);
    const number = Number.isNaN(quick) ? numbers.parse(scanner.text(cell)) : quick;
    const unit = this.kind === 'a number' ? this.headerUnits[0] : 1;
    if (!Number.isNaN(number))
      return unit && this.headerUnits[1] ? (number * this.headerUnits[1]) / unit : this.fromTraceUnit(number);
    const text = scanner.text(cell);
    const clock = this.momentOf(text, cell);
    if (clock && !clock.date) return (clock.seconds + clock.fraction) / (unit ?? this.unit);
    return this.sheet.refuse(
      'bad-time',
      isMissing(text) ? 'its duration is missing' : `${shortened(text)} is not a duration`,
    );
  }

  fromTraceUnit(duration: Time): number {
    return this.kind === 'a number' ? duration : duration * this.unit;
  }

  /** Turns all the times that were read for one trace into the trace's own, and tells what those stand for. */
  place(columns: readonly Float64Array[]): Calendar | undefined {
    if (this.kind === undefined || (this.kind === 'a number' && this.origin === undefined)) return undefined;
    const { start, end } = extentOf(columns);
    const origin = this.origin ?? this.originFor(start, columns);
    const unit = this.fromTraceUnit(1);
    const resolution = resolutionOf(
      Math.min(start, origin),
      Math.max(end, origin),
      this.kind === 'a number' ? columns : [],
    );
    for (const times of columns) {
      for (let i = 0; i < times.length; i++) times[i] = resolution.round(times[i] - origin) / unit;
    }
    const { base = 0, zone } = this;
    // Elapsed times stand for nothing more.
    if (this.kind === 'a number' || this.wraps.hasNoHours || (base + origin === 0 && this.origin === undefined))
      return undefined;
    const hasDates = this.base !== undefined && !this.dates.isUnsure;
    const local = base + origin + (zone ?? 0);
    return { origin: hasDates ? local : local % DAY, unit, hasDates, ...(zone !== undefined && { zone }) };
  }

  /** The earliest time; but times that start in the first hour of a clock, or on the first day of 1970, are elapsed ones. */
  private originFor(earliest: Time, columns: readonly Float64Array[]): number {
    if (this.base !== undefined) return earliest + this.base >= 0 && earliest + this.base < DAY ? -this.base : earliest;
    const isIn = (from: number, to: number): boolean => columns.some((times) => times.some((t) => t >= from && t < to));
    if (earliest < 6 * HOUR && isIn(18 * HOUR, DAY) && !isIn(6 * HOUR, 18 * HOUR) && !isIn(DAY, Infinity)) {
      fail('ambiguous-time', 'the clock times are all late or early in the day, so they may pass midnight', {
        file: this.sheet.scanner.file,
        suggestion: 'Give the time at which the recording starts, as in --time-origin 23:30:00, or add the dates.',
      });
    }
    this.wraps.check();
    return earliest < HOUR ? 0 : earliest;
  }

  private parse(text: string, cell: number): number {
    const endless = ENDLESS.exec(text);
    if (endless && this.sheet.header.layout === 'intervals') return endless[1] ? -Infinity : Infinity;
    const number = this.sheet.numbers.parse(text);
    if (this.kind === undefined) this.warnOfDayNumber(text, number, cell);
    if (number > 1e8 && this.sheet.header.tool?.hasUnixTimes)
      return this.as('a date without a time zone', text, number - (this.base ??= Math.floor(number)));
    if (!Number.isNaN(number)) return this.as('a number', text, number);
    const moment = this.momentOf(text, cell) ?? this.refuse(text);
    this.zone ??= moment.zone;
    if (!moment.date) this.wraps.hasNoHours = !!moment.hasNoHours && (this.wraps.hasNoHours || this.kind === undefined);
    if (!moment.date) return this.as('a clock time', text, moment.seconds + moment.fraction);
    const seconds = this.dates.secondsOf(moment.date, text) + moment.seconds;
    if (Number.isNaN(seconds)) this.sheet.refuse('bad-time', `${shortened(text)} is not a day of the calendar`);
    const kind = moment.zone !== undefined ? 'a date with a time zone' : 'a date without a time zone';
    return this.as(kind, text, seconds - (this.base ??= seconds) + moment.fraction);
  }

  /** A spreadsheet that has lost a date's format saves its days since 1900. */
  private warnOfDayNumber(text: string, number: number, cell: number): void {
    const isDated = /date|stamp/i.test(this.sheet.header.titles[cell]) || /[.,]\d{7}/.test(text);
    if (!isDated || !(number > 30_000 && number < 60_000)) return;
    const suggestion = 'To count in seconds from the first, format the column as dates and save it again.';
    this.sheet.warnOnce(
      'day-numbers',
      `${text} looks like a spreadsheet's date, and is read as a plain number`,
      suggestion,
    );
  }

  private momentOf(text: string, cell: number): Moment | undefined {
    const unit = unitOf(this.sheet.header.titles[cell]) ?? '';
    const moment = parseMoment(text, /^m\w*:s/.test(unit));
    if (moment?.isShort && !/^h\w*:m/.test(unit)) {
      const suggestion = 'If they are minutes and seconds, end the header in (mm:ss); if not, in (hh:mm).';
      this.sheet.warnOnce('short-clock-time', `times such as ${text} are read as hours and minutes`, suggestion);
    }
    return moment;
  }

  private as(kind: Kind, text: string, time: number): number {
    if (this.kind === undefined) [this.kind, this.kindLine] = [kind, this.sheet.scanner.line];
    if (kind === this.kind) return time;
    const other = this.kindLine === 0 ? '--time-origin is' : `row ${this.kindLine} has`;
    return this.sheet.refuse(
      'mixed-times',
      `${shortened(text)} is ${kind}, but ${other} ${this.kind}`,
      'Write all times in one way.',
    );
  }

  private refuse(text: string): never {
    return this.sheet.refuse(
      'bad-time',
      `${shortened(text)} is not a time`,
      'Write times as 12.5, 09:30:05 or 2024-03-01T09:30:05.',
    );
  }
}
