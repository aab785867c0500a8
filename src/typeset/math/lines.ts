import { word, type Box } from './box.js';
import { LETTERS, type Measure } from './measure.js';

export interface Line {
  /** In ems. */
  readonly indent: number;
  /** A pair of brackets that stays on the line is inside one of these. */
  readonly items: readonly Box[];
}

const INDENT = 1;
const BETWEEN_WORDS = /(?<=[_ -])|(?<=\p{Ll})(?=\p{Lu})/u;

/** Breaks a formula into lines of at most `width` ems, at its loosest operators first. */
export function breakLines(formula: Box, width: number, measure: Measure): Line[] {
  const lines = [{ indent: 0, items: [] as Box[] }];
  let [line] = lines;
  let column = 0;

  const fits = (box: Box, following: number): boolean => column + measure.width(box) + following <= width;

  const put = (box: Box): void => {
    line.items.push(box);
    column += measure.width(box);
  };

  const newLine = (indent: number): void => {
    if (line.items.length > 0) lines.push((line = { indent: 0, items: [] }));
    column = line.indent = Math.min(indent, Math.floor(width / 3));
  };

  /** The width of the signs that open a box, which should not be parted from what precedes it. */
  const signsAtStart = (items: readonly Box[], from: number, following: number): number => {
    let total = 0;
    for (let i = from; i < items.length; i++) {
      if (items[i].kind !== 'sign') return total;
      total += measure.width(items[i]);
    }
    return total + following;
  };

  /** `following` is the width of the closing brackets and commas that come next. Further lines indent `least` or more. */
  const place = (box: Box, following: number, least: number): void => {
    if (fits(box, following)) return put(box);
    switch (box.kind) {
      case 'either':
        return place(box.broken, following, least);
      case 'row':
        return box.items.forEach((item, i) => place(item, signsAtStart(box.items, i + 1, following), least));
      case 'run':
        return placeRun(box, following, least);
      default:
        return placeWhole(box, Math.min(following, width / 4));
    }
  };

  const placeRun = (
    { items, breaks = 'as needed', gap, hangs }: Box & { kind: 'run' },
    following: number,
    least: number,
  ): void => {
    const indent = Math.max(
      breaks === 'always' ? 0 : least,
      line.indent + (hangs || line.items.length > 0 ? INDENT : 0),
    );
    let wasBroken = false;
    for (const [i, item] of items.entries()) {
      const after = i === items.length - 1 ? following : 0;
      if (i > 0) {
        const staysOnLine = breaks === 'as needed' && !wasBroken && fits(item, after + (gap ? measure.width(gap) : 0));
        if (!staysOnLine) newLine(indent);
        else if (gap) put(gap);
      }
      const before = lines.length;
      // What binds more tightly than this run breaks further in than it does.
      place(item, after, breaks === 'always' ? indent : indent + INDENT);
      wasBroken = lines.length > before;
    }
  };

  /** The last resort: a new line at any place, and a very long name in pieces, between its words if it has any. */
  const placeWhole = (box: Box, following: number): void => {
    const leastGain = box.kind === 'word' ? 0 : 2;
    if (!fits(box, following) && column > line.indent + INDENT + leastGain) newLine(line.indent + INDENT);
    if (box.kind !== 'word' || fits(box, following)) return put(box);
    const { indent } = line;
    let piece = '';
    const isShort = (text: string): boolean => indent + measure.width(word(text, box.style)) + following <= width;
    const parts = box.text.split(BETWEEN_WORDS).flatMap((part) => (isShort(part) ? part : (part.match(LETTERS) ?? [])));
    for (const part of parts) {
      if (piece && !fits(word(piece + part, box.style), following)) {
        put(word(piece, box.style));
        newLine(indent);
        piece = '';
      }
      piece += part;
    }
    put(word(piece, box.style));
  };

  place(formula, 0, 0);
  return lines;
}
