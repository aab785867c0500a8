import { scaleUtc, utcFormat } from 'd3';
import { dateAt, sharedCalendar, type Calendar } from '../trace/calendar.js';
import type { Trace } from '../trace/trace.js';
import { fittingTicks, type Tick } from './axis.js';
import type { Window } from './track.js';

export type TimeAxisKind = 'dates' | 'numbers';

const [MINUTE, DAY] = [60_000, 86_400_000];

/** The calendar that a figure's times are shown by. Unless dates are asked for, all its runs must have the same one. */
export function calendarOf(traces: readonly Trace[], kind?: TimeAxisKind): Calendar | undefined {
  const calendars = traces.map(({ data }) => data.calendar);
  return kind === 'numbers' ? undefined : sharedCalendar(kind === 'dates' ? calendars.filter(Boolean) : calendars);
}

/** Round dates or times of day. Among times of day, midnight shows its date. */
export function dateTicks(calendar: Calendar, { from, to }: Window, width: number): Tick[] {
  const scale = scaleUtc([dateAt(calendar, from), dateAt(calendar, to)], [0, width]);
  return fittingTicks(width, (count) => {
    const dates = scale.ticks(count);
    const step = dates.length > 1 ? +dates[1] - +dates[0] : +scale.domain()[1] - +scale.domain()[0];
    const clock = step < 1000 ? '%H:%M:%S.%L' : step < MINUTE ? '%H:%M:%S' : '%H:%M';
    const day = step >= 360 * DAY ? '%Y' : step >= 28 * DAY ? '%b %Y' : '%-d %b';
    return dates.map((date) => ({
      at: scale(date),
      label: utcFormat(calendar.hasDates && +date % DAY === 0 ? day : clock)(date),
    }));
  });
}

/** `1 March 2024`, or `1 March 2024 to 5 March 2024 (UTC+01:00)` */
export function dateCaption(calendar: Calendar, { from, to }: Window): string {
  const days = [+dateAt(calendar, from), +dateAt(calendar, to) - 1].map((time) =>
    utcFormat('%-d %B %Y')(new Date(time)),
  );
  const { zone, hasDates } = calendar;
  const offset = zone ? `${zone < 0 ? '−' : '+'}${utcFormat('%H:%M')(new Date(Math.abs(zone) * 1000))}` : '';
  return `${hasDates ? [...new Set(days)].join(' to ') : 'time of day'}${zone === undefined ? '' : ` (UTC${offset})`}`;
}
