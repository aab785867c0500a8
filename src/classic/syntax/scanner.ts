import { isUsableNumber } from '../../core/term-table.js';
import { closersOf, readQuoted } from './quoted.js';

/** A `mark` is a bracket or a comma, and `stop` the full stop after a term. A `fault` has its message as its name. */
export type Token = 'name' | 'quoted' | 'wildcard' | 'number' | 'mark' | 'stop' | 'end' | 'fault';

export interface Comment {
  readonly from: number;
  readonly to: number;
}

const [OTHER, SPACE, LOWER, UPPER, DIGIT, SIGN, MARK] = [0, 1, 2, 3, 4, 5, 6];
const CLASSES = new Uint8Array(128);
for (const [kind, characters] of [
  // Old Windows editors end a file with Ctrl-Z.
  [SPACE, ' \t\n\r\f\v\x1a'],
  [LOWER, 'abcdefghijklmnopqrstuvwxyz'],
  [UPPER, 'ABCDEFGHIJKLMNOPQRSTUVWXYZ_'],
  [DIGIT, '0123456789'],
  [SIGN, '+-*/\\^<>=~:.?@#&$'],
  [MARK, '()[]{},'],
] as const) {
  for (let i = 0; i < characters.length; i++) CLASSES[characters.charCodeAt(i)] = kind;
}

const [LINE_FEED, RETURN, PERCENT, STAR, DOT, SLASH, ZERO] = [10, 13, 37, 42, 46, 47, 48];
const WIDE_SPACE = /[\s\u0085\u00ad\u200b-\u200f\u2060]/;
const NUMBER = /0x[\da-fA-F]+|0o[0-7]+|0b[01]+|\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
/** Signs as they come from pasting out of a paper. */
const TYPESET: Readonly<Record<string, string>> = { '−': '-', '–': '-', '×': '*', '≤': '=<', '≥': '>=', '≠': '\\=' };
let wideWord: RegExp | undefined;

/** Holds one token at a time, so that reading allocates nothing but the terms. */
export class Scanner {
  token: Token = 'end';
  name = '';
  value = 0;
  from = 0;
  to = 0;
  /** Where the token before this one ended. */
  previousTo = 0;

  constructor(
    readonly text: string,
    private readonly comments?: Comment[],
  ) {}

  next(): void {
    const { text } = this;
    this.previousTo = this.to;
    const from = (this.from = this.skipLayout(this.to));
    if (from >= text.length) return this.set('end', '', from);
    const code = text.charCodeAt(from);
    const kind = code < 128 ? CLASSES[code] : OTHER;
    if (kind === MARK) this.set('mark', text[from], from + 1);
    else if (kind === LOWER || kind === UPPER) this.word(kind === LOWER ? 'name' : 'wildcard');
    else if (kind === DIGIT) this.number();
    else if (kind === SIGN) this.signs();
    else this.other();
  }

  /** Whether this character comes straight after the token. */
  touches(character: string): boolean {
    return this.text[this.to] === character;
  }

  touchesDigit(): boolean {
    return this.classAt(this.to) === DIGIT;
  }

  private set(token: Token, name: string, to: number): void {
    this.token = token;
    this.name = name;
    this.to = to;
  }

  private classAt(at: number): number {
    if (at >= this.text.length) return SPACE;
    const code = this.text.charCodeAt(at);
    if (code < 128) return CLASSES[code];
    return WIDE_SPACE.test(this.text[at]) ? SPACE : OTHER;
  }

  private skipLayout(start: number): number {
    let at = start;
    while (at < this.text.length) {
      if (this.classAt(at) === SPACE) at++;
      else {
        const to = this.endOfComment(at);
        if (to === at) break;
        this.comments?.push({ from: at, to });
        at = to;
      }
    }
    return at;
  }

  /** Gives `at` itself where no whole comment starts there. */
  private endOfComment(at: number): number {
    const { text } = this;
    const code = text.charCodeAt(at);
    if (code === SLASH && text.charCodeAt(at + 1) === STAR) {
      const close = text.indexOf('*/', at + 2);
      return close < 0 ? at : close + 2;
    }
    if (code !== PERCENT) return at;
    let to = at;
    while (to < text.length && text.charCodeAt(to) !== LINE_FEED && text.charCodeAt(to) !== RETURN) to++;
    return to;
  }

  private word(token: Token): void {
    const { text, from } = this;
    let to = from + 1;
    for (let kind = this.classAt(to); kind >= LOWER && kind <= DIGIT; kind = this.classAt(to)) to++;
    if (to < text.length && text.charCodeAt(to) >= 128) this.wideWord();
    else this.set(token, text.slice(from, to), to);
  }

  private wideWord(): void {
    // Built on demand: Unicode classes are slow to compile.
    wideWord ??= new RegExp('(?:([\\p{Lu}\\p{Lt}_])|\\p{L})[\\p{L}\\p{M}\\p{N}_]*', 'uy');
    wideWord.lastIndex = this.from;
    const match = wideWord.exec(this.text);
    if (match) return this.set(match[1] ? 'wildcard' : 'name', match[0].normalize(), wideWord.lastIndex);
    const code = (this.text.codePointAt(this.from) as number).toString(16).toUpperCase().padStart(4, '0');
    this.set('fault', `The character U+${code} cannot stand outside quotes.`, this.from + 1);
  }

  private number(): void {
    const { text, from } = this;
    let to = from;
    let value = 0;
    while (this.classAt(to) === DIGIT) value = value * 10 + text.charCodeAt(to++) - ZERO;
    const after = this.classAt(to);
    if (to - from > 15 || (after !== MARK && after !== SPACE)) {
      NUMBER.lastIndex = from;
      NUMBER.test(text);
      to = NUMBER.lastIndex;
      value = Number(text.slice(from, to));
    }
    this.value = value;
    if (isUsableNumber(value)) this.set('number', '', to);
    else this.set('fault', 'This number is too large.', to);
  }

  private signs(): void {
    const { text, from } = this;
    if (text.startsWith('/*', from)) return this.set('fault', 'This comment is never closed with */.', text.length);
    let to = from + 1;
    while (this.classAt(to) === SIGN && !text.startsWith('/*', to)) to++;
    if (to === from + 1 && text.charCodeAt(from) === DOT) return this.set('stop', '.', to);
    // Prolog would read `x*-1` as one unknown operator, which nobody means.
    if (to > from + 1 && text[to - 1] === '-' && text[to - 2] !== ':' && text[to - 2] !== '?') to--;
    this.set('name', text.slice(from, to), to);
  }

  private other(): void {
    const { text, from } = this;
    const character = text[from];
    const closers = closersOf(character);
    if (closers) {
      const quoted = readQuoted(text, from, closers);
      if (quoted) this.set('quoted', quoted.name.normalize(), quoted.to);
      else this.set('fault', 'This quote is not closed on its line.', from + 1);
    } else if (text.startsWith('|=', from)) this.set('name', '|=', from + 2);
    else if ('|;!'.includes(character)) this.set('name', character, from + 1);
    else if (character in TYPESET) this.set('name', TYPESET[character], from + 1);
    else this.wideWord();
  }
}
