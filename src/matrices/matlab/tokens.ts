import type { Source, Span } from '../../core/diagnostic.js';

export interface Token extends Span {
  readonly kind: 'number' | 'name' | 'string' | 'symbol' | 'newline';
  /** A string's is without its quotes. */
  readonly text: string;
  /** White space comes before it, which separates the cells of a row: `[1 -2]` has two, and `[1 - 2]` one. */
  readonly isSpaced: boolean;
}

export interface Comment extends Span {
  readonly text: string;
}

const SPACE = /[^\S\r\n]+/y;
const LINE_END = /\r\n?|\n/y;
const REST_OF_LINE = /[^\r\n]*/y;
const WORDS = [
  // The point of `1.^2`, `1.'` and `1...` is not the number's.
  ['number', /(\d+(\.(?![*/^']|\.\.)\d*)?|\.\d+)([ed][+-]?\d+)?/iy],
  ['name', /[a-z]\w*/iy],
  ['symbol', /\.[*/^']|[=~!<>+\-*/]=|&&|\|\||[^]/y],
] as const;
const STRING = /'((?:[^'\r\n]|'')*)'|"((?:[^"\r\n]|"")*)"/y;
const BLOCK_MARK = /^[^\S\r\n]*[%#]([{}])[^\S\r\n]*$/gm;

/** Splits any text into MATLAB's tokens. Most of a script is code that is never read, so nothing here is an error. */
export function tokenize(source: Source): { tokens: Token[]; comments: Comment[] } {
  const { text } = source;
  const [tokens, comments]: [Token[], Comment[]] = [[], []];
  let [at, isSpaced, isLineStart] = [0, false, true];
  const match = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    const found = pattern.exec(text);
    if (found) at = pattern.lastIndex;
    return found;
  };
  const addComment = (from: number): void =>
    void comments.push({
      source,
      from,
      text: match(REST_OF_LINE)![0]
        .replace(/^[%#\s]+/, '')
        .trim(),
      to: at,
    });

  while (at < text.length) {
    const from = at;
    const add = (kind: Token['kind'], written: string): void => {
      tokens.push({ kind, text: written, isSpaced, source, from, to: at });
      [isSpaced, isLineStart] = [false, kind === 'newline'];
    };
    if (match(SPACE)) isSpaced = true;
    else if (match(LINE_END)) add('newline', '\n');
    else if (text[at] === '%' || text[at] === '#') {
      addComment(from);
      if (!isLineStart) continue;
      if (/^[%#]\{\s*$/.test(text.slice(from, at))) at = endOfBlock(text, at);
      // A line that is all comment does not end a row that `...` has continued.
      match(LINE_END);
    } else if (text.startsWith('...', at)) {
      at += 3;
      addComment(from);
      match(LINE_END);
      [isSpaced, isLineStart] = [true, true];
    } else {
      const quoted = text[at] === "'" && !isSpaced && endsOperand(tokens.at(-1)) ? null : match(STRING);
      if (quoted) add('string', quoted[1]?.replaceAll("''", "'") ?? quoted[2].replaceAll('""', '"'));
      else add(WORDS.find(([, pattern]) => match(pattern))![0], text.slice(from, at).replace('−', '-'));
    }
  }
  return { tokens, comments };
}

function endsOperand(token: Token | undefined): boolean {
  return token?.kind === 'name' || token?.kind === 'number' || isSymbol(token, ')', ']', '}', "'", ".'");
}

export function isSymbol(token: Token | undefined, ...texts: string[]): boolean {
  return token?.kind === 'symbol' && texts.includes(token.text);
}

/** Block comments nest. */
function endOfBlock(text: string, from: number): number {
  BLOCK_MARK.lastIndex = from;
  for (let depth = 1; depth > 0;) {
    const mark = BLOCK_MARK.exec(text);
    if (!mark) return text.length;
    depth += mark[1] === '{' ? 1 : -1;
  }
  return BLOCK_MARK.lastIndex;
}

export function spanOver(first: Span, last: Span = first): Span {
  return { source: first.source, from: first.from, to: last.to };
}
