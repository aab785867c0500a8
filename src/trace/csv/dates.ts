import { shortened } from '../../core/text.js';
import { parseMoment, secondsOfDate, type CalendarDate } from './moments.js';
import type { Sheet } from './sheet.js';

type Order = 'dmy' | 'mdy' | 'ymd';

/** Settles in which order a file writes dates such as `01/02/03`. */
export class DateReader {
  /** Whether the file has one date, which could be read in several ways. Its times are the same in each. */
  isUnsure = false;
  private order?: Order;

  constructor(private readonly sheet: Sheet) {
    this.order = sheet.options.dateOrder;
  }

  /** The seconds from 1970 to the start of the day, or NaN if there is no such day. */
  secondsOf(date: CalendarDate, text: string): number {
    return secondsIn(date.maySwap || date.yearFirst ? (this.order ??= this.findOrder(text)) : 'dmy', date);
  }

  /** A number over 12 shows which part is the day. */
  private findOrder(text: string): Order {
    const dates = this.distinctDates();
    const telling = dates.find(({ maySwap, month, day }) => maySwap && (month > 12 || day > 12));
    const order = telling && telling.month > 12 ? 'mdy' : 'dmy';
    const maySwap = !telling && dates.some((date) => date.maySwap);
    const [usual, yearFirst] = ([order, 'ymd'] as const).map((each) => dates.map((date) => secondsIn(each, date)));
    const mayBeYearFirst = dates.every((date) => date.yearFirst) && !yearFirst.some(Number.isNaN);
    this.isUnsure = dates.length <= 1 && (maySwap || mayBeYearFirst);
    if (dates.length <= 1) return order;
    // Days that follow each other, read as years, lie far apart.
    const isYearFirstLikelier =
      mayBeYearFirst &&
      (usual.some(Number.isNaN) || (spanOf(yearFirst) < spanOf(usual) && (isInOrder(yearFirst) || !isInOrder(usual))));
    if (!isYearFirstLikelier && !maySwap) return order;
    const [cause, flags] = isYearFirstLikelier
      ? ['the year or the day first', '--date-order ymd if the year is first, or --date-order dmy or mdy']
      : ['the day or the month first', '--date-order dmy or --date-order mdy'];
    return this.sheet.refuse('ambiguous-date', `dates such as ${shortened(text)} could have ${cause}`, `Add ${flags}.`);
  }

  /** In the order in which they first come. With long years, the first date that tells is the last that is needed. */
  private distinctDates(): CalendarDate[] {
    const { date, start, end } = this.sheet.header.roles;
    const columns = [date ?? start, end].filter((column) => column !== undefined);
    const origin = parseMoment(this.sheet.options.timeOrigin ?? '')?.date;
    const dates = new Map(origin ? [[JSON.stringify(origin), origin]] : []);
    for (const ahead = this.sheet.firstRows(); ahead.tryNext();) {
      for (const column of columns) {
        const found = parseMoment(ahead.text(column))?.date;
        if (found) dates.set(JSON.stringify(found), found);
        if (found?.maySwap && !found.yearFirst && (found.month > 12 || found.day > 12)) return [...dates.values()];
      }
    }
    return [...dates.values()];
  }
}

function secondsIn(order: Order, date: CalendarDate): number {
  const { year, month, day, maySwap } = (order === 'ymd' && date.yearFirst) || date;
  return order === 'mdy' && maySwap ? secondsOfDate(year, day, month) : secondsOfDate(year, month, day);
}

function spanOf(times: readonly number[]): number {
  return times.reduce((a, b) => Math.max(a, b)) - times.reduce((a, b) => Math.min(a, b));
}

function isInOrder(times: readonly number[]): boolean {
  return [1, -1].some((sign) => times.every((time, i) => i === 0 || sign * (time - times[i - 1]) >= 0));
}
