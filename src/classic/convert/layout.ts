import { DECLARATION_WORDS } from '../../language/syntax/keywords.js';

/** In printed text, a space at which a long line may break. Names hold no raw line ends, so it cannot be mistaken. */
export const BREAK = '\n';

/** Starts an indented line of a declaration, whatever the room. */
export const NEW_LINE = '\r';

export const WIDTH = 110;
const QUOTED_OR_BRACKET = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[()[\]\n]/g;

/** The kinds of break within one pair of brackets, in the order in which they are taken. */
const [BETWEEN_CLAUSES, BETWEEN_ALTERNATIVES, BETWEEN_ITEMS, IN_SUM, IN_PRODUCT] = [0, 1, 2, 3, 4];
const KINDS = 5;

/** The lines of one declaration. It breaks outside brackets first, and at the loosest joints. */
export function layOut(text: string, indent: number = 0, hanging: number = indent + 2): string[] {
  if (indent + text.length <= WIDTH) return [' '.repeat(indent) + text.replaceAll(BREAK, ' ')];
  const { pieces, kind } = loosestPieces(text);
  if (pieces.length === 1) return [' '.repeat(indent) + text.replaceAll(BREAK, ' ')];
  const lines: string[] = [];
  let hasRoom = false;
  for (const piece of pieces) {
    if (hasRoom && (lines.at(-1) as string).length + 1 + piece.length <= WIDTH) {
      lines[lines.length - 1] += ` ${piece.replaceAll(BREAK, ' ')}`;
      continue;
    }
    const own = layOut(piece, lines.length === 0 ? indent : hanging, hanging + 2);
    for (const line of own) lines.push(line);
    hasRoom = own.length === 1 && kind !== BETWEEN_CLAUSES;
  }
  return lines;
}

function loosestPieces(text: string): { pieces: string[]; kind: number } {
  const breaks: { at: number; rank: number }[] = [];
  let [depth, least] = [0, Infinity];
  for (const { 0: mark, index: at } of text.matchAll(QUOTED_OR_BRACKET)) {
    if (mark === '(' || mark === '[') depth++;
    else if (mark === ')' || mark === ']') depth--;
    else if (mark === BREAK) {
      const following = text.slice(at + 1, at + 20);
      // First on its line, such a word would open a declaration.
      if (DECLARATION_WORDS.has(/^\w+(?![\w(])/.exec(following)?.[0] ?? '')) continue;
      // A piece may start inside brackets, and so go below a depth of 0.
      const rank = (depth + text.length) * KINDS + kindOf(text[at - 1], following);
      breaks.push({ at, rank });
      least = Math.min(least, rank);
    }
  }
  const cuts = [-1, ...breaks.filter(({ rank }) => rank === least).map(({ at }) => at), text.length];
  return { pieces: cuts.slice(1).map((to, i) => text.slice(cuts[i] + 1, to)), kind: least % KINDS };
}

function kindOf(preceding: string, following: string): number {
  if (preceding === ':' || /^(->>|implies )/.test(following)) return BETWEEN_CLAUSES;
  if (/^[-+] /.test(following)) return IN_SUM;
  if (/^(\*|\/|mod) /.test(following)) return IN_PRODUCT;
  return following.startsWith('or ') ? BETWEEN_ALTERNATIVES : BETWEEN_ITEMS;
}
