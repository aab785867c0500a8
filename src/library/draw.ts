import { drawTraces, type DrawOptions } from '../figure/draw.js';
import type { Trace } from '../trace/trace.js';
import { toPattern } from './text.js';

/** A figure of one run or several, as the text of an SVG file. It follows the model's hints. */
export function draw(traces: Trace | readonly Trace[], options: DrawOptions = {}): string {
  const [only, hide] = [options.only, options.hide].map((patterns) => patterns?.map(toPattern));
  return drawTraces([traces].flat(), { ...options, only, hide });
}
