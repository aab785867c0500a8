import { WORDS_BEFORE_NAMES } from './keywords.js';

export type TokenKind =
  /** `mood`, and every keyword. */
  | 'name'
  /** `A`, `Agent`, `_` */
  | 'variable'
  /** `'Deep Blue'` */
  | 'quoted'
  /** `"A title"` */
  | 'string'
  | 'number'
  | 'symbol'
  | 'comment'
  /** Its text says what is wrong. */
  | 'invalid'
  | 'end';

export interface Token {
  readonly kind: TokenKind;
  /** In its plain spelling: `forall` for ∀, and without quotes or escapes. */
  readonly text: string;
  readonly from: number;
  readonly to: number;
  /** The column of the first token of a line, from 0. For the others, -1. */
  readonly indent: number;
}

// prettier-ignore
const SYMBOLS: readonly (readonly [written: string, plain: string])[] = [
  ['->>', '->>'], ['–>>', '->>'], ['−>>', '->>'], ['—>>', '->>'], ['->»', '->>'], ['-»', '->>'], ['→→', '->>'],
  ['↠', '->>'], ['•→→', '->>'], ['•↠', '->>'], ['->', '->'], ['→', '->'], ['=>', 'implies'], ['⇒', 'implies'], ['⟹', 'implies'],
  ['<=>', 'iff'], ['⇔', 'iff'], ['⟺', 'iff'], ['↔', 'iff'],
  ['∀', 'forall'], ['∃', 'exists'], ['∧', 'and'], ['&&', 'and'], ['&', 'and'], ['∨', 'or'], ['||', 'or'], ['¬', 'not'],
  ['∈', 'in'], ['<=', '<='], ['≤', '<='], ['⩽', '<='], ['>=', '>='], ['≥', '>='], ['⩾', '>='], ['!=', '!='],
  ['≠', '!='], ['==', '=='], ['+=', '+='], ['|=', '|='], ['⊨', '|='], ['⊧', '|='],
  ['|≠', '|≠'], ['|!=', '|≠'], ['⊭', '|≠'], ['**', '**'], ['..', '..'], ['//', '//'], ['/*', '//'], [':=', ':='],
  ['−', '-'], ['–', '-'], ['‐', '-'], ['‑', '-'], ['×', '*'], ['·', '*'], ['⋅', '*'], ['∗', '*'], ['÷', '/'],
  ...[...'()[],:=<>+-*/^|.%;!{}'].map((symbol) => [symbol, symbol] as const),
];

const SYMBOLS_BY_START = new Map<string, (readonly [string, string])[]>();
for (const entry of SYMBOLS) SYMBOLS_BY_START.set(entry[0][0], [...(SYMBOLS_BY_START.get(entry[0][0]) ?? []), entry]);

/** Word processors curl quotes, and not always the right way. A straight quote is closed only by its like. */
const CLOSING_QUOTES: Record<string, string | undefined> = {
  "'": "'",
  '‘': "’‘'",
  '’': "’‘'",
  '"': '"',
  '“': '”“"',
  '”': '”“"',
  '„': '”“"',
};
const ESCAPES: Record<string, string | undefined> = { n: '\n', r: '\r', t: '\t' };
const LINE_END = /[\n\r\u2028\u2029]/g;
const WIDE_SPACE = /[\s\u0085]/;
const INVISIBLE = /[\u00ad\u200b-\u200f\u2060\ufeff]/g;
const NUMBER = /\d*\.?\d+(?:[eE][-+−]?\d+)?/y;
const ASCII_WORD = /\w+/y;
const PRIMES: Record<string, string | undefined> = { "'": "'", '’': "'", '′': "'", '´': "'", '″': "''", '‴': "'''" };
const LOWERED_NUMBER = /[₀-₉]+(?:\.[₀-₉]+)?/y;
let unicode: { word: RegExp; capital: RegExp } | undefined;

/** Never throws: what cannot be read becomes an `invalid` token. The last token is `end`. */
export function tokenize(text: string, { comments = false } = {}): Token[] {
  const tokens: Token[] = [];
  let indent = 0;
  for (let at = 0; at < text.length;) {
    const code = text.charCodeAt(at);
    if (code === 10 || code === 13 || code === 0x2028 || code === 0x2029) {
      indent = 0;
      at++;
    } else if (code > 127 && text[at].search(INVISIBLE) === 0) {
      at++;
    } else if (code === 32 || ((code < 32 || code > 127) && WIDE_SPACE.test(text[at]))) {
      if (indent >= 0) indent += code === 9 ? 4 : 1;
      at++;
    } else {
      const token = readToken(text, at, indent);
      if (comments || token.kind !== 'comment') tokens.push(token);
      indent = -1;
      at = token.to;
    }
  }
  tokens.push({ kind: 'end', text: '', from: text.length, to: text.length, indent: 0 });
  return tokens;
}

function readToken(text: string, from: number, indent: number): Token {
  const first = text[from];
  if ((first >= 'a' && first <= 'z') || (first >= 'A' && first <= 'Z') || first === '_') {
    const to = endOf(ASCII_WORD, text, from);
    if (text.charCodeAt(to) > 127) return readWideWord(text, from, indent);
    const word: Token = { kind: first >= 'a' ? 'name' : 'variable', text: text.slice(from, to), from, to, indent };
    return text[to] === "'" ? withPrimes(word, text) : word;
  }
  if (isDigit(first) || (first === '.' && isDigit(text[from + 1]))) {
    const to = endOf(NUMBER, text, from);
    return { kind: 'number', text: text.slice(from, to).replace('−', '-'), from, to, indent };
  }
  for (const [written, plain] of SYMBOLS_BY_START.get(first) ?? []) {
    if (!text.startsWith(written, from)) continue;
    const kind = plain[0] >= 'a' && plain[0] <= 'z' ? 'name' : 'symbol';
    return { kind, text: plain, from, to: from + written.length, indent };
  }
  if (first >= '₀' && first <= '₉') {
    const to = endOf(LOWERED_NUMBER, text, from);
    return { kind: 'number', text: text.slice(from, to).normalize('NFKC'), from, to, indent };
  }
  if (first === '#') return { kind: 'comment', text: '', from, to: endOfLine(text, from), indent };
  return CLOSING_QUOTES[first] ? readQuoted(text, from, indent) : readWideWord(text, from, indent);
}

function readWideWord(text: string, from: number, indent: number): Token {
  // Built on demand: Unicode classes are slow to compile, and most files never need them.
  unicode ??= {
    word: new RegExp('[\\p{L}_][\\p{L}\\p{M}\\p{Nd}_₀-₉\\u00ad]*', 'uy'),
    capital: new RegExp('^[\\p{Lu}\\p{Lt}_]', 'u'),
  };
  const to = endOf(unicode.word, text, from);
  if (to === from) {
    const code = text.codePointAt(from)!;
    const character = String.fromCodePoint(code);
    const shown = code < 32 || (code > 126 && code < 161) ? '' : `${character} `;
    const message = `The character ${shown}(U+${code.toString(16).toUpperCase().padStart(4, '0')}) has no meaning here.`;
    return { kind: 'invalid', text: message, from, to: from + character.length, indent };
  }
  // Undoes ligatures, mathematical italics and loose accents, so that what looks the same is the same.
  const word = text.slice(from, to).replace(INVISIBLE, '').normalize('NFKC');
  return withPrimes({ kind: unicode.capital.test(word) ? 'variable' : 'name', text: word, from, to, indent }, text);
}

/** `t'` and `t″` are names of their own, however the primes are typed. */
function withPrimes(word: Token, text: string): Token {
  let { to } = word;
  const opensName = CLOSING_QUOTES[text[to]] && WORDS_BEFORE_NAMES.has(word.text);
  if (opensName && readQuoted(text, to, -1).kind !== 'invalid') return word;
  let primes = '';
  while (PRIMES[text[to]]) primes += PRIMES[text[to++]];
  return { ...word, text: word.text + primes, to };
}

function readQuoted(text: string, from: number, indent: number): Token {
  const closing = CLOSING_QUOTES[text[from]]!;
  const kind = closing.includes('"') ? 'string' : 'quoted';
  let content = '';
  let at = from + 1;
  for (; at < text.length && text[at] !== '\n' && text[at] !== '\r'; at++) {
    if (closing.includes(text[at])) return { kind, text: content, from, to: at + 1, indent };
    const next = text[at + 1];
    // In double quotes a backslash is mostly itself, as in a Windows path.
    const escapes = text[at] === '\\' && (kind === 'quoted' ? next >= ' ' : next === '"' || next === '\\');
    if (escapes) at++;
    content += escapes ? (ESCAPES[next] ?? next) : text[at];
  }
  return { kind: 'invalid', text: 'This quote is not closed on its line.', from, to: at, indent };
}

function isDigit(character: string): boolean {
  return character >= '0' && character <= '9';
}

function endOf(sticky: RegExp, text: string, from: number): number {
  sticky.lastIndex = from;
  return sticky.test(text) ? sticky.lastIndex : from;
}

function endOfLine(text: string, from: number): number {
  LINE_END.lastIndex = from;
  return LINE_END.exec(text)?.index ?? text.length;
}
