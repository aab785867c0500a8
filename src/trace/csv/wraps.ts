import { shortened } from '../../core/text.js';
import type { Sheet } from './sheet.js';

export const WITH_HOURS =
  'A spreadsheet may have hidden the hours. In the original, give the column the format h:mm:ss.000 and save it again.';

const HOUR = 3600;

/**
 * Watches the clock times of a file for a clock that starts again: a series of rows that is in order, but for a leap
 * back of half an hour in `59:59.5`, or of half a day in `23:59:59`. Sorting such rows would put the last ones first.
 */
export class WrapWatch {
  /** Whether all the times so far are minutes and seconds. */
  hasNoHours = false;
  /** The latest row of each series: of each trace and subject, and among intervals and events of each atom too. */
  private readonly latest = new Map<string, number>();
  private readonly series: readonly number[];
  private previous = NaN;
  private hasMiddle = false;
  private isShuffled = false;
  private leap?: { line: number; text: string; isInSeries: boolean };

  constructor(private readonly sheet: Sheet) {
    const { roles, subjects, others, layout } = sheet.header;
    const beside = layout === 'table' ? [] : others;
    this.series = [roles.trace, roles.atom, ...subjects, ...beside].filter((column) => column !== undefined);
  }

  note(time: number): void {
    const { scanner, header } = this.sheet;
    if (this.isShuffled) return;
    const [period, least] = this.hasNoHours ? [HOUR, HOUR / 2] : [24 * HOUR, 11 * HOUR];
    const key = this.series.map((column) => scanner.text(column)).join('\n');
    const back = (this.latest.get(key) ?? NaN) - time;
    const isInSeries = back > least;
    this.isShuffled = (back > 0 && !isInSeries) || time >= period;
    this.hasMiddle ||= time >= period / 4 && time < (period * 3) / 4;
    if (
      (isInSeries && !this.leap?.isInSeries) ||
      (!this.leap && this.previous - time > least && header.layout !== 'table' && header.roles.trace === undefined)
    )
      this.leap = { line: scanner.line, text: scanner.text(header.roles.start), isInSeries };
    this.latest.set(key, (this.previous = time));
  }

  /** From one series to the next, time may well go back. That counts only if all the times lie near the turn of the clock. */
  check(): void {
    const { leap, hasNoHours } = this;
    if (!leap || this.isShuffled || (!leap.isInSeries && this.hasMiddle)) return;
    const cause = `the time goes back to ${shortened(leap.text)}, so the clock seems to ${hasNoHours ? 'wrap at the hour' : 'pass midnight or noon'}`;
    const remedy = hasNoHours ? WITH_HOURS : 'Add the dates, or AM and PM.';
    this.sheet.refuse(
      'ambiguous-time',
      cause,
      `${remedy} If the rows are only out of order, add --time-origin 00:00:00.`,
      leap.line,
    );
  }
}
