import { fail, type Span } from '../../core/diagnostic.js';
import { raiseLimit } from '../../core/limits.js';
import type { Vocabulary } from './declarations.js';
import { JOINING_WORDS, RESERVED_WORDS } from './keywords.js';
import type { Token } from './lexer.js';
import type { Node, Word } from './tree.js';

/** What people write out of other languages' habits. */
const HABITS: Record<string, string | undefined> = {
  '->': 'A rule is written with ->>, and an implication with implies.',
  '==': 'Compare with a single =.',
  '**': 'A power is written x ^ 2.',
  '..': 'A range is written 1 to 5.',
  '!': 'Write not.',
  '//': 'A comment starts with #.',
  ':=': 'Give a state its value with =.',
  '+=': 'Write it out, as in: x = x + 1',
  '%': 'A comment starts with #, and a remainder is written with mod.',
  ';': 'A declaration needs no mark at its end.',
  '.': 'A declaration needs no mark at its end.',
  '{': 'Lists need no braces, as in: sort Agent = ann, bo',
};

const CHANCE_WORDS = new Set(['probability', 'prob', 'chance']);
const BY_CHANCE = 'For an effect by chance, write: ->> choose(0.3: p, 0.7: nothing)';

function recasedKeyword(word: string): string | undefined {
  const lower = word.toLowerCase();
  return lower !== word && RESERVED_WORDS.has(lower) ? `Keywords are in small letters: ${lower}` : undefined;
}

type Production = 'Formula' | 'StateFormula' | 'Literal' | 'Expression' | 'RangeOrExpression' | 'Primary' | 'Time';

/** See `descend.ts`. */
export type Grammar = Readonly<Record<`parse${Production}`, (cursor: Cursor, inPattern?: boolean) => Node>>;

export interface TokenStream {
  readonly tokens: readonly Token[];
  readonly nesting: number;
  readonly spanOf: (from: number, to: number) => Span;
}

/** Reads the tokens of one declaration. */
export class Cursor {
  /** Set in properties and measures. Elsewhere the words for time, such as `at` and `always`, are plain names. */
  vocabulary?: Vocabulary;
  /** The declaration has named the sort TRACE or TIME, as only a formula from a paper does. */
  isFromPaper = false;
  readonly traceVariables: string[] = [];
  private depth = 0;
  private readonly end: Token;

  constructor(
    readonly grammar: Grammar,
    readonly stream: TokenStream,
    public index: number,
    readonly limit: number,
  ) {
    const { to } = stream.tokens[limit - 1];
    this.end = { kind: 'end', text: '', from: to, to, indent: -1 };
  }

  peek(ahead = 0): Token {
    return this.index + ahead < this.limit ? this.stream.tokens[this.index + ahead] : this.end;
  }

  next(): Token {
    return this.index < this.limit ? this.stream.tokens[this.index++] : this.end;
  }

  /** The text of a keyword or sign, and nothing for other tokens. */
  key(ahead = 0): string {
    const { kind, text } = this.peek(ahead);
    return kind === 'name' || kind === 'symbol' ? text : '';
  }

  /** Takes the words if they are all there. */
  accept(first: string, second?: string, third?: string): boolean {
    if (this.key() !== first || (second && this.key(1) !== second) || (third && this.key(2) !== third)) return false;
    this.index += third ? 3 : second ? 2 : 1;
    return true;
  }

  expect(key: string, suggestion?: string): void {
    if (!this.accept(key)) this.unexpected(`"${key}"`, suggestion);
  }

  /** Parses what follows a keyword, if the keyword is there. */
  after<Result>(key: string, parse: (cursor: Cursor) => Result): Result | undefined {
    return this.accept(key) ? parse(this) : undefined;
  }

  list<Item>(parse: (cursor: Cursor) => Item): Item[] {
    const items = [parse(this)];
    while (this.accept(',')) items.push(parse(this));
    return items;
  }

  isWord(ahead = 0): boolean {
    const { kind, text } = this.peek(ahead);
    return kind === 'variable' || kind === 'quoted' || (kind === 'name' && !RESERVED_WORDS.has(text));
  }

  word(what: string): Word {
    if (!this.isWord()) this.unexpected(what);
    const token = this.next();
    return { name: token.text, span: this.since(token) };
  }

  optionalString(): string | undefined {
    return this.peek().kind === 'string' ? this.next().text : undefined;
  }

  string(what: string): Word {
    const token = this.peek();
    return { name: this.optionalString() ?? this.unexpected(`${what} in double quotes`), span: this.since(token) };
  }

  /** Whether a bracket opens here, right against the word before it. */
  opensArguments(ahead: number): boolean {
    return this.key(ahead) === '(' && this.peek(ahead).from === this.peek(ahead - 1).to;
  }

  startsOperand(ahead: number): boolean {
    const { kind, text } = this.peek(ahead);
    if (kind === 'symbol') return text === '(' || text === '[';
    return kind !== 'end' && (kind !== 'name' || !JOINING_WORDS.has(text) || this.opensArguments(ahead + 1));
  }

  /** Looks past a number, a name with its arguments, or a pair of brackets. */
  pastOperand(ahead: number): number {
    if (this.key(ahead) !== '(') {
      if (!this.isWord(ahead) || this.key(ahead + 1) !== '(') return ahead + 1;
      ahead++;
    }
    for (let open = 0; this.peek(ahead).kind !== 'end'; ahead++) {
      const key = this.key(ahead);
      if (key === '(') open++;
      else if (key === ')' && --open === 0) return ahead + 1;
    }
    return ahead;
  }

  /** From the token up to the last one taken. */
  since(first: Token): Span {
    return this.stream.spanOf(first.from, Math.max(first.to, this.stream.tokens[this.index - 1].to));
  }

  here(): Span {
    return this.stream.spanOf(this.peek().from, this.peek().to);
  }

  /** Goes deeper into the tree, and gives the depth to which `leave` returns. */
  enter(levels = 1): number {
    const before = this.depth;
    this.depth += levels;
    if (this.depth <= this.stream.nesting) return before;
    return this.fail(`This is nested more than ${this.stream.nesting} deep.`, raiseLimit('nesting'), 'limit');
  }

  leave(depth: number): void {
    this.depth = depth;
  }

  /** For where a number cannot start the next item of a list. */
  refuseDecimalComma(): void {
    if (this.key() === ',' && this.peek(1).kind === 'number') this.fail('Decimals take a point, not a comma.');
  }

  close(bracket: Token): void {
    const closing = bracket.text === '[' ? ']' : ')';
    if (this.accept(closing)) return;
    if (this.peek().kind !== 'end' && this.key() !== '->>')
      this.unexpected(`"${closing}"`, this.key() === 'if' ? 'The condition of an aggregate follows where.' : undefined);
    fail('syntax', 'This bracket is not closed.', { span: this.stream.spanOf(bracket.from, bracket.to) });
  }

  unexpected(expected: string, suggestion?: string): never {
    const { kind, text } = this.peek();
    if (kind === 'invalid') this.fail(text);
    const found = kind === 'end' ? 'the declaration ends here' : `found "${text}"`;
    const reserved = RESERVED_WORDS.has(this.key()) && /^(the|a) name/.test(expected);
    const habit = reserved ? `To use it as a name, quote it: '${text}'.` : kind === 'symbol' ? HABITS[text] : undefined;
    // `NOT p` is read as far as p, since NOT could be a variable.
    const recased = [this.stream.tokens[this.index - 1], this.peek()].map((token) =>
      token?.kind === 'variable' ? recasedKeyword(token.text) : undefined,
    );
    const chance = [this.key(), this.key(1)].some((word) => CHANCE_WORDS.has(word)) ? BY_CHANCE : undefined;
    this.fail(`Expected ${expected}, but ${found}.`, habit ?? recased[1] ?? recased[0] ?? chance ?? suggestion);
  }

  fail(message: string, suggestion?: string, code = 'syntax'): never {
    fail(code, message, { span: this.here(), suggestion });
  }
}
