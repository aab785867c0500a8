// A formula as pieces of TeX, with the places where it may break. All three formats are written from it.

export type WordStyle = 'name' | 'variable' | 'keyword';

/** Users' text is held only by a `word`, which each format escapes in its own way. Widths are in ems. */
export type Box =
  | { readonly kind: 'sign'; readonly tex: string; readonly width: number }
  | { readonly kind: 'word'; readonly text: string; readonly style: WordStyle }
  /** A fraction, a power or the like, which cannot break. */
  | {
      readonly kind: 'shape';
      readonly parts: readonly Box[];
      readonly tex: (parts: readonly string[]) => string;
      readonly width: (parts: readonly number[]) => number;
      readonly isTall: boolean;
    }
  | { readonly kind: 'row'; readonly items: readonly Box[] }
  | ({ readonly kind: 'run'; readonly items: readonly Box[] } & Breaking)
  /** `whole` if that fits on the line, and otherwise the same in a form that can break. */
  | { readonly kind: 'either'; readonly whole: Box; readonly broken: Box };

export interface Breaking {
  /** Between items, a line ends only where it must, or everywhere once it must anywhere, or everywhere. */
  readonly breaks?: 'as needed' | 'together' | 'always';
  /** What stands between two items on one line. */
  readonly gap?: Box;
  /** Further lines are indented even if the first item starts a line. */
  readonly hangs?: boolean;
}

export const sign = (tex: string, width: number): Box => ({ kind: 'sign', tex, width });
export const word = (text: string, style: WordStyle = 'name'): Box => ({ kind: 'word', text, style });
export const row = (...items: (Box | undefined)[]): Box => ({ kind: 'row', items: items.filter((item) => !!item) });
export const either = (whole: Box, broken: Box): Box => ({ kind: 'either', whole, broken });

export function run(items: readonly (Box | undefined)[], breaking: Breaking = {}): Box {
  const present = items.filter((item) => !!item);
  return present.length === 1 ? present[0] : { kind: 'run', items: present, ...breaking };
}

export const SPACE = sign('\\;', 0.28);
export const WIDE_SPACE = sign('\\quad ', 1);
export const COMMA = sign(',', 0.45);
export const COLON = sign('{:}', 0.28);
export const DOTS = sign('\\ldots ', 1.34);

/** Words of the notation, such as `within`. */
export function keyword(words: string): Box {
  return row(...words.split(' ').flatMap((each, i) => [i > 0 ? SPACE : undefined, word(each, 'keyword')]));
}

/** `within 5` */
export function phrase(words: string, operand: Box): Box {
  return row(keyword(words), SPACE, operand);
}

export function commas(items: readonly Box[], breaking?: Breaking): Box {
  return run(
    items.map((item, i) => (i < items.length - 1 ? row(item, COMMA) : item)),
    breaking,
  );
}

const FENCES = {
  round: ['(', ')', 0.39],
  square: ['[', ']', 0.28],
  curly: ['\\{', '\\}', 0.5],
  bars: ['\\lvert ', '\\rvert ', 0.28],
  floor: ['\\lfloor ', '\\rfloor ', 0.45],
  ceiling: ['\\lceil ', '\\rceil ', 0.45],
  interval: ['{[}', '{)}', 0.39],
} as const;

/** Brackets, which grow around a fraction if all of it stays on one line. */
export function fenced(inner: Box, fence: keyof typeof FENCES = 'round'): Box {
  const [open, close, width] = FENCES[fence];
  const plain = row(sign(open, width), inner, sign(close, width));
  if (!isTall(inner)) return plain;
  const bare = (tex: string): string => tex.replace(/^\{(.)\}$/, '$1');
  const grown = shape(
    [inner],
    ([tex]) => `\\left${bare(open)}${tex}\\right${bare(close)}`,
    ([inside]) => inside + 2.1,
    true,
  );
  return either(grown, plain);
}

export function applied(head: Box, args: readonly Box[]): Box {
  return args.length === 0 ? head : row(head, fenced(commas(args)));
}

const tallness = new WeakMap<Box, boolean>();

export function isTall(box: Box): boolean {
  if (box.kind === 'sign' || box.kind === 'word') return false;
  if (box.kind === 'shape') return box.isTall;
  if (!tallness.has(box)) tallness.set(box, box.kind === 'either' ? isTall(box.whole) : box.items.some(isTall));
  return tallness.get(box)!;
}

type Shape = Box & { kind: 'shape' };

function shape(parts: readonly Box[], tex: Shape['tex'], width: Shape['width'], isTall: boolean): Box {
  return { kind: 'shape', parts, tex, width, isTall };
}

/** The size of an index, against that of the text. Its letters are a little wider than if they were only scaled. */
const SCRIPT = 0.8;
export const widest = (widths: readonly number[]): number => widths.reduce((a, b) => Math.max(a, b), 0);

export function scripted(base: Box, mark: '^' | '_', script: Box): Box {
  return shape(
    [base, script],
    ([below, above]) => `${base.kind === 'word' && below.trim().length === 1 ? below : `{${below}}`}${mark}{${above}}`,
    ([a, b]) => a + b * SCRIPT + 0.05,
    isTall(base),
  );
}

export function fraction(numerator: Box, denominator: Box): Box {
  return shape(
    [numerator, denominator],
    ([above, below]) => `\\frac{${above}}{${below}}`,
    (widths) => widest(widths) + 0.6,
    true,
  );
}

export function root(inner: Box): Box {
  return shape(
    [inner],
    ([tex]) => `\\sqrt{${tex}}`,
    ([width]) => width + 1,
    isTall(inner),
  );
}

/** A sign with one or more small lines below it. */
export function withBelow(top: Box, lines: readonly Box[]): Box {
  return shape(
    [top, ...lines],
    ([above, ...below]) =>
      `\\underset{${below.length > 1 ? `\\substack{${below.join('\\\\{}')}}` : below[0]}}{${above}}`,
    ([above, ...below]) => Math.max(above, widest(below) * SCRIPT) + 0.35,
    false,
  );
}

/** What a sum or its like applies to, which Word wants to know. */
export function grouped(inner: Box): Box {
  return shape(
    [inner],
    ([tex]) => `{${tex}}`,
    ([width]) => width,
    isTall(inner),
  );
}

/** Values with their conditions, behind a brace. */
export function cases(rows: readonly (readonly [value: Box, condition: Box])[]): Box {
  const column = <Item>(items: readonly Item[], at: number): Item[] => items.filter((_, i) => i % 2 === at);
  return shape(
    rows.flat(),
    (parts) => {
      const lines = rows.map((_, i) => `{${parts[2 * i]}} & ${parts[2 * i + 1]}`);
      return `\\begin{cases}${lines.join(' \\\\ ')}\\end{cases}`;
    },
    (widths) => widest(column(widths, 0)) + widest(column(widths, 1)) + 2.3,
    true,
  );
}

/** The TeX of a box on one line. `signs` holds the TeX that a format writes otherwise. */
export function texOf(
  box: Box,
  writeWord: (text: string, style: WordStyle) => string,
  signs?: ReadonlyMap<string, string>,
): string {
  const write = (part: Box): string => {
    switch (part.kind) {
      case 'sign':
        return signs?.get(part.tex) ?? part.tex;
      case 'word':
        return writeWord(part.text, part.style);
      case 'shape':
        return part.tex(part.parts.map(write));
      case 'row':
        return part.items.map(write).join('');
      case 'run':
        return part.items.map(write).join(part.gap ? write(part.gap) : '');
      case 'either':
        return write(part.whole);
    }
  };
  // Empty braces keep the space around an operator that starts a line.
  return write(box).replace(/^ /, '{} ').trimEnd();
}
