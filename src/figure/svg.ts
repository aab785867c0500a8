import { withEntities } from '../core/text.js';
import { BODY, FALLBACK_FACES, FONT_FAMILY, LINE_HEIGHT, type Font } from './text.js';
import type { Theme } from './theme.js';

export type Attributes = Readonly<Record<string, string | number | undefined>>;

export interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** Text as XML and HTML want it. XML has no way to write control characters or half a surrogate pair. */
export function escapeText(text: string): string {
  return withEntities(text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, '\ufffd'));
}

/** A hundredth of a pixel is finer than any printer. */
export function round(value: number): number {
  return Math.round(value * 100) / 100;
}

/** `content` is markup. Users' text enters a figure only through `text`, which escapes it. */
export function element(name: string, attributes: Attributes, content?: string): string {
  let tag = `<${name}`;
  for (const key in attributes) {
    const value = attributes[key];
    if (value === undefined) continue;
    tag += ` ${key}="${typeof value === 'number' ? round(value) : key === 'd' ? value : escapeText(value)}"`;
  }
  return content === undefined ? `${tag}/>\n` : `${tag}>${content}</${name}>\n`;
}

export function group(x: number, y: number, content: string): string {
  return element('g', { transform: `translate(${round(x)},${round(y)})` }, `\n${content}`);
}

/** Cuts off what lies outside a box at the origin. The id is the size, so figures on one page cannot disagree about it. */
export function clipped(width: number, height: number, content: string): string {
  const id = `clip-${round(width)}-${round(height)}`;
  const box = element('rect', { x: -1, y: -1, width: width + 2, height: height + 2 });
  return element('clipPath', { id }, box) + element('g', { 'clip-path': `url(#${id})` }, content);
}

export function path(d: string, attributes: Attributes): string {
  return d && element('path', { d, fill: 'none', ...attributes });
}

export function rectanglePath(x: number, y: number, width: number, height: number): string {
  return `M${round(x)},${round(y)}h${round(width)}v${round(height)}h${round(-width)}z`;
}

export function segmentPath(x1: number, y1: number, x2: number, y2: number): string {
  return `M${round(x1)},${round(y1)}L${round(x2)},${round(y2)}`;
}

export interface TextStyle {
  readonly font?: Font;
  readonly anchor?: 'start' | 'middle' | 'end';
  readonly fill?: string;
  /** Turned to read upwards. */
  readonly upright?: boolean;
}

/** Lines of text, centred on `y`. The baseline is computed, because converters disagree about `dominant-baseline`. */
export function text(content: string | readonly string[], x: number, y: number, style: TextStyle = {}): string {
  const { font = BODY, anchor, fill, upright } = style;
  const lines = typeof content === 'string' ? [content] : content;
  const drawLine = (line: string, i: number): string =>
    element(
      'text',
      {
        x,
        y: y + font.size * (0.35 + (i - (lines.length - 1) / 2) * LINE_HEIGHT),
        'font-size': font.size === BODY.size ? undefined : font.size,
        'font-weight': font.bold ? 'bold' : undefined,
        'text-anchor': anchor,
        fill,
        transform: upright ? `rotate(-90,${round(x)},${round(y)})` : undefined,
      },
      escapeText(line),
    );
  return lines.map(drawLine).join('');
}

export function heightOf(lines: readonly string[], font: Font = BODY): number {
  return lines.length * font.size * LINE_HEIGHT;
}

export interface Drawing {
  readonly width: number;
  readonly height: number;
  readonly content: string;
  readonly title?: string;
}

/** A whole SVG file, which shows the drawing `scale` times its size. */
export function svgDocument({ width, height, content, title }: Drawing, theme: Theme, scale: number = 1): string {
  const heading = title ? element('title', {}, escapeText(title)) : '';
  return element(
    'svg',
    {
      xmlns: 'http://www.w3.org/2000/svg',
      width: width * scale,
      height: height * scale,
      viewBox: `0 0 ${round(width)} ${round(height)}`,
      'font-family': FONT_FAMILY,
      'font-size': BODY.size,
      fill: theme.ink,
    },
    `\n${heading}${element('style', {}, FALLBACK_FACES)}${element('rect', { width, height, fill: theme.paper })}${content}`,
  );
}
