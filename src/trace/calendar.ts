import type { Time } from '../core/time.js';

/** What the times of a recording stand for. */
export interface Calendar {
  /** Time 0 on the recording's own clock, in seconds from the start of 1970, or from midnight if it has no dates. */
  readonly origin: number;
  /** The seconds in one unit of the trace's time. */
  readonly unit: number;
  readonly hasDates: boolean;
  /** The seconds by which that clock is ahead of UTC, if the timestamps say so. */
  readonly zone?: number;
}

/** A date whose UTC fields show what the recording's clock showed at a time. */
export function dateAt({ origin, unit }: Calendar, time: Time): Date {
  return new Date(Math.round((origin + time * unit) * 1000));
}

/** `2024-03-01 09:30:12.5`, without the parts at its end that are zero; `09:30` where there are no dates. */
export function formatMoment(calendar: Calendar, time: Time): string {
  const [date, clock] = dateAt(calendar, time).toJSON()?.split('T') ?? [];
  if (date === undefined) return String(time);
  const short = clock.replace(/(:00)?\.000Z|0*Z/, '');
  if (!calendar.hasDates) return short;
  return short === '00:00' ? date : `${date} ${short}`;
}

/** The calendar of several traces, if they all have the same one. */
export function sharedCalendar(calendars: readonly (Calendar | undefined)[]): Calendar | undefined {
  const [first] = calendars;
  return calendars.every((each) => each?.origin === first?.origin && each?.unit === first?.unit) ? first : undefined;
}
