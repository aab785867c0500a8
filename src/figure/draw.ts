import { fail } from '../core/diagnostic.js';
import { formatPattern, isPatternVariable } from '../core/pattern.js';
import { didYouMean } from '../core/suggest.js';
import { signature } from '../core/term.js';
import type { Time } from '../core/time.js';
import type { Trace } from '../trace/trace.js';
import { requireRanges, type AxisOptions } from './axis-options.js';
import type { View } from './block.js';
import { arrange, layOut, spanOf, type Arrangement } from './layout.js';
import { choosePanels, hintsOf, type Panel, type Selection } from './panels.js';
import { drawSheet, PAGE_WIDTH, themeOf, type SheetOptions } from './sheet.js';
import { group } from './svg.js';
import type { Window } from './track.js';

export interface DrawOptions extends Selection, Arrangement, SheetOptions, AxisOptions {
  /** The window of time. Each end is the runs' own unless given. */
  readonly from?: Time;
  readonly to?: Time;
  /** The instant that planes and graphs show: the last of the window unless given. */
  readonly at?: Time;
  /** Draw only the panels with these titles, in this order. */
  readonly panels?: readonly string[];
}

/** Half a pixel is 200 to the inch. */
const PRINT_GRAIN = 0.5;
/** A figure is as wide as a page, unless more columns are asked for than fit on one. */
const ROOM = { labels: 158, column: 140 };

/** Draws runs as an SVG document, in the way that their model's hints ask. */
export function drawTraces(traces: readonly Trace[], options: DrawOptions = {}): string {
  requireRanges(options);
  const window = windowOf(traces, options);
  const panels = panelsOf(traces, options).map((panel) =>
    panel.kind === 'curves'
      ? { ...panel, axisLabel: options.yLabel ?? panel.axisLabel, axisRange: options.yRange }
      : panel,
  );
  const arranged = arrange(panels, traces, options);
  if (arranged.panels.length === 0) failEmpty(traces, options);
  const { length: labels } = options.labels ?? [];
  if (labels > arranged.names.length) {
    fail('bad-labels', `There are ${labels} labels, and only ${arranged.names.length} to put them on.`);
  }
  const view = viewOf(window, options.at, PRINT_GRAIN);
  const usualWidth = Math.max(
    PAGE_WIDTH,
    ROOM.labels + ROOM.column * Math.min(arranged.columns.length, options.columns ?? 1),
  );
  const [timeLabel, theme] = [options.timeLabel ?? options.xLabel, themeOf(options)];
  const title = options.title ?? hintsOf(traces).title;
  return drawSheet({ ...options, title }, usualWidth, (width, stretch) => {
    const { height, placed } = layOut(arranged, { ...options, timeLabel, width, stretch, window, theme });
    return { height, draw: () => placed.map(({ block, y }) => group(0, y, block.draw(view))).join('') };
  });
}

/** A window does not hold its own end, so its last instant lies just before. */
export function viewOf({ from, to }: Window, at: Time | undefined, grain: number): View {
  const last = to - Math.max((to - from) * 1e-12, Math.abs(to) * Number.EPSILON);
  return { from, to, grain, time: Math.min(at ?? last, last), pinned: at !== undefined && at < last };
}

function windowOf(traces: readonly Trace[], options: DrawOptions): Window {
  if (traces.length === 0) fail('nothing-to-draw', 'There is no run to draw.');
  const span = spanOf(traces);
  const [start, end] = options.xRange ?? [span.from, span.to];
  const { from = start, to = end, at = from } = options;
  const suggestion = `The ${traces.length === 1 ? 'run goes' : 'runs go'} from ${span.from} to ${span.to}.`;
  if (!(from < to && from < span.to && to > span.from)) {
    fail('empty-window', `There is nothing to draw from ${from} to ${to}.`, { suggestion });
  }
  if (at < from || at > to) fail('outside-window', `The time ${at} is not between ${from} and ${to}.`, { suggestion });
  return { from, to };
}

function panelsOf(traces: readonly Trace[], options: DrawOptions): Panel[] {
  const panels = choosePanels(traces, options);
  if (!options.panels?.length) return panels;
  const titles = panels.flatMap((panel) => panel.title ?? []);
  return options.panels.flatMap((wanted) => {
    const found = panels.filter((panel) => panel.title?.toLowerCase() === wanted.toLowerCase());
    if (found.length > 0) return found;
    const known = titles.length > 0 ? `The panels are: ${titles.join('; ')}.` : 'No panel has a title.';
    return fail('unknown-panel', `No panel has the title ${wanted}.`, {
      suggestion: didYouMean(wanted, titles) ?? known,
    });
  });
}

function failEmpty(traces: readonly Trace[], { only = [] }: DrawOptions): never {
  const tables = traces.flatMap((trace) => trace.data.tables).filter((table) => table.length > 0);
  if (tables.length === 0) fail('nothing-to-draw', 'There is nothing to draw: no atom ever holds.');
  const [pattern] = only;
  if (pattern === undefined) {
    fail('nothing-to-draw', 'There is nothing to draw: every atom is hidden, or in no panel.', {
      suggestion: 'Draw those that the hints leave out with --all.',
    });
  }
  const name = typeof pattern === 'object' && !isPatternVariable(pattern) ? pattern.name : formatPattern(pattern);
  const states = [...new Set(tables.map((table) => signature(table.name, table.arity)))];
  const listed = `The states are ${states.slice(0, 20).join(', ')}${states.length > 20 ? ' and more' : ''}.`;
  fail('nothing-to-draw', `No atom matches ${only.map(formatPattern).join(' or ')}.`, {
    suggestion:
      didYouMean(
        name,
        tables.map((table) => table.name),
      ) ?? listed,
  });
}
