import { digitsBetween, rounded } from '../trace/text-digits.js';
import widths from './fonts/widths.json';

/** Arial, Helvetica and Liberation Sans have Arimo's widths, so an SVG keeps its layout wherever it is opened. */
export const FONT_FAMILY = "Arimo, Arial, 'Liberation Sans', Helvetica, 'Small DejaVu', sans-serif";
/** A Linux that lacks all those has DejaVu, which is so much wider that labels would be cut off. */
export const FALLBACK_FACES =
  "@font-face{font-family:'Small DejaVu';src:local('DejaVu Sans');size-adjust:88%}" +
  "@font-face{font-family:'Small DejaVu';font-weight:bold;src:local('DejaVu Sans Bold');size-adjust:84%}";

export interface Font {
  readonly size: number;
  readonly bold?: boolean;
}

export const BODY: Font = { size: 10 };
export const SMALL: Font = { size: 9 };
export const HEADING: Font = { size: 10.5, bold: true };
export const TITLE: Font = { size: 13, bold: true };
export const LINE_HEIGHT = 1.2;

/** In hundredths of the font's size. Another font draws such a character, and ideographs and emoji are the widest. */
const FOREIGN_WIDTH = 125;

/** Each entry of the file gives the widths of the characters from one code point on. */
function unpack(runs: Record<string, string>): Map<number, number> {
  const table = new Map<number, number>();
  for (const [first, run] of Object.entries(runs)) {
    run.split(' ').forEach((width, i) => table.set(Number(first) + i, Number(width)));
  }
  return table;
}

const REGULAR_WIDTHS = unpack(widths.regular);
const BOLD_WIDTHS = unpack(widths.bold);

export function widthOf(text: string, font: Font = BODY): number {
  const table = font.bold ? BOLD_WIDTHS : REGULAR_WIDTHS;
  let width = 0;
  for (const character of text) width += table.get(character.codePointAt(0) as number) ?? FOREIGN_WIDTH;
  return (width * font.size) / 100;
}

export function widest(texts: Iterable<string>, font: Font = BODY): number {
  let width = 0;
  for (const text of texts) width = Math.max(width, widthOf(text, font));
  return width;
}

/** The characters of a text that the package's font cannot draw. */
export function missingCharacters(text: string): string[] {
  return [...new Set(text)].filter((character) => character > ' ' && !REGULAR_WIDTHS.has(character.codePointAt(0)!));
}

const AFTER_PHRASE = /(?<=[ ,(|])/;
/** A hyphen between letters, as opposed to a minus sign. */
const AFTER_WORD = /(?<=_|\p{L}-)/u;

/** Whether `wrap` would have to break a line in the middle of a word. */
export function breaksWord(text: string, width: number, font: Font = BODY): boolean {
  const words = text.split(AFTER_PHRASE).flatMap((phrase) => phrase.split(AFTER_WORD));
  return words.some((word) => widthOf(word.trimEnd(), font) > width);
}

/** Lines no wider than `width`, broken after a space, comma or bracket where there is one. Nothing is left out. */
export function wrap(text: string, width: number, font: Font = BODY): string[] {
  if (widthOf(text, font) <= width) return [text];
  const fitting = (piece: string, breaks: RegExp): string[] =>
    widthOf(piece.trimEnd(), font) <= width ? [piece] : piece.split(breaks);
  const pieces = text
    .split(AFTER_PHRASE)
    .flatMap((piece) => fitting(piece, AFTER_WORD))
    .flatMap((piece) => fitting(piece, /(?!\p{M})/u));
  const lines = [''];
  for (const piece of pieces) {
    const line = lines[lines.length - 1];
    if (line && widthOf((line + piece).trimEnd(), font) > width) lines.push(piece);
    else lines[lines.length - 1] += piece;
  }
  return lines.map((line) => line.trimEnd());
}

/** An exponent must save this many characters to be worth reading. */
const LEAST_SAVED = 3;

/** A number without an exponent, as far as JavaScript writes one so, and with one. Both have a true minus sign. */
function notationsOf(value: number, digits: number): [plain: string, scientific: string] {
  const short = rounded(value, digits);
  const tidy = (text: string): string => text.replace('e+', 'e').replace(/-/g, '−');
  return [tidy(String(short)), short === 0 ? '0' : tidy(short.toExponential())];
}

/** A number for the eye, with an exponent only where that is much shorter. */
export function formatNumber(value: number, digits: number = 15): string {
  const [plain, scientific] = notationsOf(value, digits);
  return scientific.length + LEAST_SAVED <= plain.length ? scientific : plain;
}

/** Numbers that are read together, as along an axis: all have an exponent, or none has. */
export function formatAlike(values: readonly number[], digits: number = 15): string[] {
  const both = values.map((value) => notationsOf(value, digits));
  const [plain, scientific] = [0, 1].map((kind) => both.map((notations) => notations[kind]));
  const longest = (texts: readonly string[]): number => texts.reduce((most, { length }) => Math.max(most, length), 0);
  const isEveryday = values.every((value) => value === 0 || (Math.abs(value) >= 1e-4 && Math.abs(value) < 1e6));
  const saves = !isEveryday && longest(scientific) + LEAST_SAVED <= longest(plain);
  return saves || plain.some((text) => text.includes('e')) ? scientific : plain;
}

/** The ends of a range, with more than `digits` where they are too close for that. */
export function formatRange(low: number, high: number, digits: number): string[] {
  const needed = digitsBetween(low, high, digits);
  return needed > digits ? formatAlike([low, high], needed) : [low, high].map((end) => formatNumber(end, digits));
}
