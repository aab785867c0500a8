import { scaleLinear } from 'd3';
import type { Time } from '../core/time.js';
import type { Calendar } from '../trace/calendar.js';
import { areObservations } from '../trace/queries.js';
import type { Trace } from '../trace/trace.js';
import { horizontalTicks, type Tick } from './axis.js';
import { dateTicks } from './date-axis.js';
import { dotSwatch, lineSwatch, type LegendEntry } from './heading.js';
import type { Series } from './series.js';
import { group, text } from './svg.js';
import { formatNumber, SMALL, widthOf } from './text.js';
import { strokeOf, type Theme } from './theme.js';
import type { Window } from './track.js';

/** One run, or several that share their axes. */
export interface Column {
  readonly title: string;
  readonly x: number;
  /** Positions in each series' tracks, and in the page's traces. */
  readonly runs: readonly number[];
}

/** What all the panels of a figure share. */
export interface Page {
  readonly traces: readonly Trace[];
  readonly names: readonly string[];
  readonly columns: readonly Column[];
  readonly columnWidth: number;
  readonly width: number;
  /** The room left of the first column. */
  readonly gutter: number;
  /** Scales cover the values in this window. */
  readonly window: Window;
  /** Multiplies the heights that can give. */
  readonly stretch: number;
  readonly theme: Theme;
  /** What the band around a mean stands for. */
  readonly bandLabel?: string;
  /** Where times are shown as dates and times of day. */
  readonly calendar?: Calendar;
}

/** What can change without a new layout. */
export interface View extends Window {
  /** The instant that planes and graphs show. */
  readonly time: Time;
  /** The instant was chosen, so paths end there. */
  readonly pinned: boolean;
  readonly grain: number;
  /** Rows outside this range of the block's height may be left out. */
  readonly top?: number;
  readonly bottom?: number;
}

/** A panel or an axis, laid out. */
export interface Block {
  readonly height: number;
  /** Where its plotting area starts, if time runs across it. */
  readonly plotTop?: number;
  /** The room that it turned out to need left of the first column. */
  readonly gutter?: number;
  /** It shows the view's instant. */
  readonly momentary?: boolean;
  draw(view: View): string;
  /** The atom or curve under a point of a column. */
  pick?(y: number, column: Column, time: Time): { series: Series; run: number } | undefined;
  /** The coordinates of a point of a plane, if it lies within the frame. */
  locate?(x: number, y: number): [number, number] | undefined;
  /** The part of its height in which it draws the series with this key. */
  readonly rowOf?: (key: string) => { readonly top: number; readonly height: number } | undefined;
}

export function timeTicks(page: Page, view: Window): Tick[] {
  if (page.calendar) return dateTicks(page.calendar, view, page.columnWidth);
  return horizontalTicks(scaleLinear([view.from, view.to], [0, page.columnWidth]));
}

export function inColumns(page: Page, y: number, draw: (column: Column, index: number) => string): string {
  return page.columns.map((column, i) => group(column.x, y, draw(column, i))).join('');
}

export function isOverlaid(page: Page): boolean {
  return page.columns[0].runs.length > 1;
}

export function runLegend(page: Page): LegendEntry[] {
  return page.names.map((label, run) => {
    const stroke = strokeOf(page.theme, run);
    return {
      label,
      swatch: areObservations(page.traces[run]) ? dotSwatch({ fill: stroke.stroke }) : lineSwatch(stroke),
    };
  });
}

/** `time 12.5`, in the top right corner of a panel that shows one instant. */
export function instantNote({ width, window, theme }: Page): { width: number; draw(view: View): string } {
  const wholeDigits = Math.max(...[window.from, window.to].map((time) => Math.abs(time).toFixed(0).length));
  const digits = Math.min(15, wholeDigits + 4);
  return {
    width: widthOf(`time −0.00${'0'.repeat(digits)}`, SMALL) + 6,
    draw({ time, pinned, to }) {
      const note = `time ${formatNumber(pinned ? time : to, digits)}`;
      return text(note, width, 6.5, { font: SMALL, anchor: 'end', fill: theme.muted });
    },
  };
}
