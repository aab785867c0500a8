import type { Box, WordStyle } from './box.js';

/** The widths in ems of Computer Modern, TeX's usual font. Most others are narrower. */
const WIDTHS = new Map(
  Object.entries({
    "il.,:;!'|[]": 0.28,
    'fj -': 0.33,
    'rst()I': 0.39,
    'cez?': 0.45,
    'ago0123456789J"$*/{}\\_': 0.51,
    bdhknpquvxyS: 0.56,
    'm%#': 0.84,
    MW: 1.03,
  }).flatMap(([characters, width]) => [...characters].map((character) => [character, width] as const)),
);
/** Each letter with its accents. */
export const LETTERS = /\P{M}\p{M}*|\p{M}+/gu;

const OTHER_WIDTH = 0.78;
const STRETCH: Readonly<Record<WordStyle, number>> = { name: 1, variable: 1.06, keyword: 1.16 };

/** Estimates how wide text and formulas come out, in ems. */
export class Measure {
  private readonly widths = new WeakMap<Box, number>();

  /** `widthOfRare` gives the width of a character beyond ASCII, where the format has an opinion. */
  constructor(private readonly widthOfRare: (character: string) => number | undefined = () => undefined) {}

  text(text: string): number {
    let width = 0;
    for (const character of text) {
      const rare = character > '~' ? (this.widthOfRare(character) ?? (character >= '⺀' ? 1 : undefined)) : undefined;
      width += rare ?? WIDTHS.get(character) ?? OTHER_WIDTH;
    }
    return width;
  }

  /** On one line. It is infinite for what always breaks. */
  width(box: Box): number {
    if (!this.widths.has(box)) this.widths.set(box, this.compute(box));
    return this.widths.get(box)!;
  }

  private compute(box: Box): number {
    const total = (items: readonly Box[]): number => items.reduce((sum, item) => sum + this.width(item), 0);
    switch (box.kind) {
      case 'sign':
        return box.width;
      case 'word':
        return this.text(box.text) * STRETCH[box.style] + (box.style === 'variable' ? 0.1 : 0);
      case 'shape':
        return box.width(box.parts.map((part) => this.width(part)));
      case 'row':
        return total(box.items);
      case 'run':
        if (box.breaks === 'always') return Infinity;
        return total(box.items) + (box.gap ? this.width(box.gap) * (box.items.length - 1) : 0);
      case 'either':
        return this.width(box.whole);
    }
  }
}
