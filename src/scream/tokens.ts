import { fail, type Source, type Span } from '../core/diagnostic.js';
import type { Name, Quantity } from './syntax.js';

export interface Token {
  readonly kind: 'name' | 'number' | 'quoted' | '{' | '}' | ',' | '.' | 'end';
  readonly text: string;
  readonly span: Span;
}

/** Space or a comment, a quoted text, a sign, or a word. A full stop that ends a word is no part of it. */
const PIECE = /(\s+|#[^\r\n]*)|("[^"\r\n]*"?)|([{},])|([^\s{},"#]*[^\s{},"#.]|\.)/y;
const NUMBER = /^[-+−]?(\d+(\.\d+)?|\.\d+)(e[-+]?\d+)?$/i;
const ASCII_NAME = /^[a-z_][\w:?!-]*$/i;

/** Built only when needed: a literal with Unicode classes would slow the start of every command. */
function isName(text: string): boolean {
  return ASCII_NAME.test(text) || new RegExp(String.raw`^[\p{L}_][\p{L}\p{M}\p{N}_:?!-]*$`, 'u').test(text);
}

function tokenise(source: Source): Token[] {
  const tokens: Token[] = [];
  for (let from = 0; from < source.text.length; from = PIECE.lastIndex) {
    PIECE.lastIndex = from;
    const [text, skipped] = PIECE.exec(source.text) as RegExpExecArray;
    const span = { source, from, to: PIECE.lastIndex };
    if (skipped === undefined) tokens.push({ kind: kindOf(text, span), text: text.normalize(), span });
  }
  const end = tokens.at(-1)?.span.to ?? 0;
  return [...tokens, { kind: 'end', text: '', span: { source, from: end, to: end } }];
}

function kindOf(text: string, span: Span): Token['kind'] {
  if (text === '{' || text === '}' || text === ',' || text === '.') return text;
  if (NUMBER.test(text)) return 'number';
  if (isName(text)) return 'name';
  if (text.length > 1 && text.startsWith('"') && text.endsWith('"')) return 'quoted';
  if (text.startsWith('"')) fail('scream-syntax', 'This quotation is never closed.', { span });
  fail('scream-syntax', 'This is neither a name nor a number.', { span, suggestion: adviceOn(text) });
}

function adviceOn(text: string): string {
  if (/^(\/[/*]|%|;)/.test(text)) return 'A comment starts with #.';
  if (/[()[\]]/.test(text)) return 'Slots and lists go in braces, as in eats {ID1 ID2}.';
  if (/^[-+−–—.\d]/.test(text)) return 'Write numbers like 2, -0.5 or 1e-3.';
  return 'A name starts with a letter, and goes on with letters, digits and the signs - _ : ? and !.';
}

/** Reads a file's tokens in order, and fails with what it expected. */
export class Cursor {
  private readonly tokens: Token[];
  private index = 0;

  constructor(source: Source) {
    this.tokens = tokenise(source);
  }

  peek(ahead = 0): Token {
    return this.tokens[Math.min(this.index + ahead, this.tokens.length - 1)];
  }

  accept(kind: Token['kind']): Token | undefined {
    return this.peek().kind === kind ? this.tokens[this.index++] : undefined;
  }

  expect(kind: Token['kind'], what: string, example: string): Token {
    const token = this.accept(kind);
    if (token) return token;
    const { kind: found, text, span } = this.peek();
    const isDecimalComma = found === ',' && this.peek(1).kind === 'number';
    fail('scream-syntax', `Expected ${what}, but found ${found === 'end' ? 'the end of the file' : `"${text}"`}.`, {
      span,
      suggestion: isDecimalComma ? 'Write decimals with a point, as in 0.5.' : `The form is: ${example}`,
    });
  }

  name(what: string, example: string): Name {
    return this.expect('name', what, example);
  }

  quantity(what: string, example: string): Quantity {
    const { text, span } = this.expect('number', what, example);
    const value = Number(text.replace('−', '-')) + 0;
    if (!Number.isFinite(value)) fail('scream-range', 'This number is too large.', { span });
    return { value, span };
  }

  nonNegative(what: string, example: string): number {
    const { value, span } = this.quantity(what, example);
    if (value < 0) fail('scream-range', `Expected ${what} of 0 or more, but found ${value}.`, { span });
    return value;
  }

  /** `{ item item ... }` */
  list<Item>(what: string, example: string, item: () => Item): Item[] {
    const open = this.expect('{', `{ to open ${what}`, example);
    const items: Item[] = [];
    while (!this.accept('}')) {
      if (this.peek().kind === 'end') {
        fail('scream-syntax', 'This brace is never closed.', {
          span: open.span,
          suggestion: `Add } after ${what}.`,
        });
      }
      items.push(item());
    }
    return items;
  }

  /** From the start of `first` to the end of the last token read. */
  since(first: Span): Span {
    return { ...first, to: this.tokens[this.index - 1].span.to };
  }
}
