import { warning, type Diagnostic } from '../core/diagnostic.js';
import { formatPattern, type Pattern } from '../core/pattern.js';
import type { Time } from '../core/time.js';
import { drawTraces } from '../figure/draw.js';
import { choosePanels } from '../figure/panels.js';
import type { Trace } from '../trace/trace.js';
import { toPattern } from './text.js';

/** The flags of `leadsto plot`. They are spelled out here so that users' types need none of d3's. */
export interface DrawOptions {
  readonly only?: readonly Pattern[];
  readonly hide?: readonly Pattern[];
  /** The titles of the panels to draw. */
  readonly panels?: readonly string[];
  /** Also draw the atoms that the hints leave out. */
  readonly all?: boolean;
  /** Leave out the atoms that never change. */
  readonly changing?: boolean;
  readonly from?: Time;
  readonly to?: Time;
  /** The instant that planes and graphs show. */
  readonly at?: Time;
  readonly compare?: 'side' | 'overlay' | 'mean' | 'mean-overlay';
  readonly band?: 'ci' | 'sd' | 'range';
  readonly columns?: number;
  /** A name for each run. */
  readonly labels?: readonly string[];
  readonly title?: string;
  readonly timeLabel?: string;
  /** Dates where all the runs were recorded from one moment, unless given. */
  readonly timeAxis?: 'dates' | 'numbers';
  /** The label and the ends of the axis of values, in every panel of curves. */
  readonly yLabel?: string;
  readonly yRange?: readonly [low: number, high: number];
  /** In CSS pixels, 96 to the inch. */
  readonly width?: number;
  readonly height?: number;
  readonly dark?: boolean;
  readonly onWarning?: (warning: Diagnostic) => void;
}

/** A figure of one run or several, as the text of an SVG file. It follows the model's hints. */
export function draw(given: Trace | readonly Trace[], options: DrawOptions = {}): string {
  const [only, hide] = [options.only, options.hide].map((patterns) => patterns?.map(toPattern));
  const traces = [given].flat();
  const svg = drawTraces(traces, { ...options, only, hide });
  for (const pattern of options.onWarning ? (only ?? []) : []) {
    if (choosePanels(traces, { only: [pattern], group: 'state' }).length > 0) continue;
    options.onWarning?.(warning('no-match', `No atom matches ${formatPattern(pattern)}.`));
  }
  return svg;
}
