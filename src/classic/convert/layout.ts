import { DECLARATION_WORDS } from '../../language/syntax/keywords.js';

/** In printed text, a space at which a long line may break. Names hold no raw line ends, so it cannot be mistaken. */
export const BREAK = '\n';

/** Starts an indented line of a declaration, whatever the room. */
export const NEW_LINE = '\r';

const WIDTH = 110;
const QUOTED_OR_BRACKET = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[()[\]\n]/g;

/** The lines of one declaration. It breaks outside brackets before it breaks inside them. */
export function layOut(text: string, indent: number = 0, hanging: number = indent + 2): string[] {
  const flat = (part: string): string => part.replaceAll(BREAK, ' ');
  const pieces = indent + text.length > WIDTH ? outermostPieces(text) : [text];
  if (pieces.length === 1) return [' '.repeat(indent) + flat(text)];
  const lines: string[] = [];
  let isOpen = false;
  for (const piece of pieces) {
    const last = lines.at(-1) ?? '';
    if (isOpen && last.length + 1 + piece.length <= WIDTH && !piece.startsWith('->>')) {
      lines[lines.length - 1] = `${last} ${flat(piece)}`;
      continue;
    }
    const own = layOut(piece, lines.length === 0 ? indent : hanging, hanging + 2);
    for (const line of own) lines.push(line);
    isOpen = own.length === 1 && !(lines.length === 1 && piece.endsWith(':') && indent === 0);
  }
  return lines;
}

function outermostPieces(text: string): string[] {
  const breaks: { at: number; depth: number }[] = [];
  let [depth, least] = [0, Infinity];
  for (const { 0: mark, index: at } of text.matchAll(QUOTED_OR_BRACKET)) {
    if (mark === '(' || mark === '[') depth++;
    else if (mark === ')' || mark === ']') depth--;
    else if (mark === BREAK && !wouldOpenDeclaration(text, at + 1)) {
      breaks.push({ at, depth });
      least = Math.min(least, depth);
    }
  }
  const cuts = [-1, ...breaks.filter((each) => each.depth === least).map(({ at }) => at), text.length];
  return cuts.slice(1).map((to, i) => text.slice(cuts[i] + 1, to));
}

function wouldOpenDeclaration(text: string, at: number): boolean {
  return DECLARATION_WORDS.has(/^\w+(?![\w(])/.exec(text.slice(at, at + 20))?.[0] ?? '');
}
