import { cumsum, max, range } from 'd3';
import { fail } from '../core/diagnostic.js';
import type { Heading } from './heading.js';
import { group, heightOf, svgDocument, text } from './svg.js';
import { TITLE, wrap } from './text.js';
import { DARK, LIGHT, type Theme } from './theme.js';

/** Sizes are in CSS pixels, 96 to the inch. */
export interface SheetOptions {
  readonly title?: string;
  readonly width?: number;
  /** Panels stretch or shrink to meet it. */
  readonly height?: number;
  readonly dark?: boolean;
}

export interface Body {
  readonly height: number;
  draw(): string;
}

/** 190 mm, the width of a journal's page. */
export const PAGE_WIDTH = 718;
/** 140 mm, a column and a half of a journal. */
export const CHART_WIDTH = 530;
const MARGIN = 10;
/** A narrower figure is this one, reduced. */
const NARROWEST = 260;
const STRETCH = { least: 0.75, most: 8 };

export function themeOf({ dark }: SheetOptions): Theme {
  return dark ? DARK : LIGHT;
}

/** One below the other. */
export function stacked(bodies: readonly Body[], gap: number = 14): Body {
  if (bodies.length === 1) return bodies[0];
  const ends = cumsum(bodies, ({ height }) => height + gap);
  return {
    height: (ends.at(-1) ?? gap) - gap,
    draw: () => bodies.map((body, i) => group(0, ends[i - 1] ?? 0, body.draw())).join(''),
  };
}

/** As many in a line as get `least` of the width each, in lines that are equally full. */
export function sideBySide<Item>(
  items: readonly Item[],
  width: number,
  least: number,
  lay: (item: Item, width: number) => Body,
): Body {
  const gap = 14;
  const lines = Math.ceil(items.length / Math.max(1, Math.floor((width + gap) / (least + gap))));
  const perLine = Math.ceil(items.length / lines);
  const pitch = (width + gap) / perLine;
  return stacked(
    range(lines).map((line) => {
      const bodies = items.slice(line * perLine, (line + 1) * perLine).map((item) => lay(item, pitch - gap));
      return {
        height: max(bodies, ({ height }) => height) ?? 0,
        draw: () => bodies.map((body, i) => group(i * pitch, 0, body.draw())).join(''),
      };
    }),
  );
}

export function titled({ height, content }: Heading, body: Body): Body {
  return { height: height + body.height, draw: () => content + group(0, height, body.draw()) };
}

/** Finds, by halving, the greatest number in a range that passes a test which the lower end passes. */
function greatestPassing(low: number, high: number, passes: (value: number) => boolean): number {
  for (let round = 0; round < 9; round++) {
    const middle = Math.sqrt(low * high);
    if (passes(middle)) low = middle;
    else high = middle;
  }
  return low;
}

/** Puts a body, with its title and margins, on a sheet of just the size asked for. Nothing is cut off to fit. */
export function drawSheet(
  options: SheetOptions,
  usualWidth: number,
  lay: (width: number, stretch: number) => Body,
): string {
  const { title, width = usualWidth, height } = options;
  if (!(width > 0 && (height ?? 1) > 0)) fail('bad-size', "A figure's width and height must be more than 0.");
  const layAt = (scale: number, stretch: number): Body => {
    const inner = width / scale - 2 * MARGIN;
    const lines = title ? wrap(title, inner, TITLE) : [];
    const top = MARGIN + (title ? heightOf(lines, TITLE) + 8 : 0);
    const body = lay(inner, stretch);
    const heading = text(lines, MARGIN, MARGIN + heightOf(lines, TITLE) / 2, { font: TITLE });
    return { height: top + body.height + MARGIN, draw: () => heading + group(MARGIN, top, body.draw()) };
  };
  let [scale, stretch] = [Math.min(1, width / NARROWEST), 1];
  if (height !== undefined) {
    const fits = (tried: number, stretched: number): boolean => layAt(tried, stretched).height * tried <= height;
    const squeezed = layAt(scale, STRETCH.least).height;
    if (squeezed * scale > height)
      scale = greatestPassing(height / squeezed / 2, scale, (tried) => fits(tried, STRETCH.least));
    stretch = greatestPassing(STRETCH.least, STRETCH.most, (tried) => fits(scale, tried));
  }
  const sheet = layAt(scale, stretch);
  const size = { width: width / scale, height: height === undefined ? Math.ceil(sheet.height) : height / scale };
  return svgDocument({ ...size, title, content: sheet.draw() }, themeOf(options), scale);
}
