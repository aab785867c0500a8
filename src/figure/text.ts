import widths from './fonts/widths.json';

/** Arial, Helvetica and Liberation Sans have Arimo's widths, so an SVG keeps its layout wherever it is opened. */
export const FONT_FAMILY = "Arimo, Arial, 'Liberation Sans', Helvetica, sans-serif";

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

/** Lines no wider than `width`, broken after a space, comma or bracket where there is one. Nothing is left out. */
export function wrap(text: string, width: number, font: Font = BODY): string[] {
  if (widthOf(text, font) <= width) return [text];
  const fitting = (piece: string, breaks: RegExp): string[] =>
    widthOf(piece, font) <= width ? [piece] : piece.split(breaks);
  const pieces = text
    .split(/(?<=[ ,(|])/)
    .flatMap((piece) => fitting(piece, /(?<=_)/))
    .flatMap((piece) => fitting(piece, /(?:)/u));
  const lines = [''];
  for (const piece of pieces) {
    const line = lines[lines.length - 1];
    if (line && widthOf((line + piece).trimEnd(), font) > width) lines.push(piece);
    else lines[lines.length - 1] += piece;
  }
  return lines.map((line) => line.trimEnd());
}

/** A number for the eye: with a true minus sign, and with an exponent only where that is much shorter. */
export function formatNumber(value: number, digits: number = 15): string {
  const rounded = Number.isInteger(value) && Math.abs(value) < 1e6 ? value : Number(value.toPrecision(digits));
  const plain = String(rounded).replace('e+', 'e');
  const scientific = rounded.toExponential().replace('e+', 'e');
  return (scientific.length + 3 <= plain.length ? scientific : plain).replace(/-/g, '−');
}
