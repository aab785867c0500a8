import {
  symbol,
  symbolCircle,
  symbolCross,
  symbolDiamond,
  symbolSquare,
  symbolStar,
  symbolTriangle,
  symbolWye,
} from 'd3';
import { element, group, heightOf, path, round, text, type Attributes } from './svg.js';
import { HEADING, SMALL, widest, wrap } from './text.js';
import { strokeOf, type Theme } from './theme.js';
import type { Point } from './thin.js';

export interface LegendEntry {
  readonly label: string;
  /** Drawn SWATCH_WIDTH wide, around the line y = 0. */
  readonly swatch: string;
}

export interface Heading {
  readonly height: number;
  readonly content: string;
}

export const SWATCH_WIDTH = 18;
const LABEL_OFFSET = SWATCH_WIDTH + 4;
const ENTRY_GAP = 12;
const LINE = 13;
const SYMBOLS = [symbolCircle, symbolTriangle, symbolSquare, symbolDiamond, symbolCross, symbolStar, symbolWye];

/** A point's symbol. Each look has its own shape as well as its colour. */
export function mark([x, y]: Point, look: number, theme: Theme, hollow = false): string {
  const { stroke: colour } = strokeOf(theme, look);
  const paint = hollow
    ? { fill: theme.paper, stroke: colour, 'stroke-width': 1 }
    : { fill: colour, stroke: theme.paper, 'stroke-width': 0.6 };
  const shape = symbol(SYMBOLS[look % SYMBOLS.length], hollow ? 26 : 38).digits(1);
  return path(shape() ?? '', { transform: `translate(${round(x)},${round(y)})`, ...paint });
}

export function lineSwatch(stroke: Attributes): string {
  return path(`M0,0h${SWATCH_WIDTH}`, stroke);
}

export function dotSwatch(attributes: Attributes): string {
  return element('circle', { cx: SWATCH_WIDTH - 4, cy: 0, r: 2.3, ...attributes });
}

export function boxSwatch(attributes: Attributes, height: number = 7): string {
  return element('rect', { x: 4, y: -height / 2, width: SWATCH_WIDTH - 4, height, ...attributes });
}

/** A panel's title, with its legend beside it from `indent` on, flowing over as many lines as it needs. */
export function heading(
  title: string | undefined,
  legend: readonly LegendEntry[],
  width: number,
  indent: number,
): Heading {
  const titleLines = title ? wrap(title, width, HEADING) : [];
  let height = titleLines.length > 0 ? Math.max(LINE, heightOf(titleLines, HEADING)) : 0;
  let content = text(titleLines, 0, height / 2, { font: HEADING });
  let [x, y] = [Math.max(indent, title ? widest(titleLines, HEADING) + 16 : 0), 0];
  for (const { label, swatch } of legend) {
    const lines = wrap(label, width - indent - LABEL_OFFSET, SMALL);
    const entryWidth = LABEL_OFFSET + widest(lines, SMALL);
    if (x + entryWidth > width) [x, y] = [indent, height];
    const entryHeight = Math.max(LINE, heightOf(lines, SMALL) + 2);
    content += group(x, y + entryHeight / 2, swatch + text(lines, LABEL_OFFSET, 0, { font: SMALL }));
    x += entryWidth + ENTRY_GAP;
    height = Math.max(height, y + entryHeight);
  }
  return { height: height && height + 6, content };
}
