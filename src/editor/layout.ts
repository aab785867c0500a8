import type { Source, Span } from '../core/diagnostic.js';
import { STATE_WORDS } from '../language/syntax/keywords.js';
import { tokenize, type Token } from '../language/syntax/lexer.js';
import { endOfDeclaration } from '../language/syntax/parse-file.js';

/** The tokens of one declaration, whether or not they can be parsed. */
export interface Declaration {
  /** `state`, also after `persistent` and its like. */
  readonly keyword: string;
  /** The indexes of its first token, of the first after its keywords, and of the first that is not its own. */
  readonly first: number;
  readonly body: number;
  readonly limit: number;
  readonly span: Span;
}

/** What can be told of a `.leadsto` text without parsing it: its tokens, declarations and brackets. */
export class Layout {
  readonly tokens: readonly Token[];
  readonly declarations: Declaration[] = [];
  /** For each token, the index of the bracket that it stands in, or -1. */
  private readonly openers: Int32Array;
  private readonly closers = new Map<number, number>();

  private byText?: Map<string, number[]>;

  constructor(readonly source: Source) {
    const tokens = (this.tokens = tokenize(source.text));
    this.openers = new Int32Array(tokens.length).fill(-1);
    for (let first = 0; tokens[first].kind !== 'end';) {
      const limit = endOfDeclaration(tokens, first);
      let last = first;
      while (last + 1 < limit && STATE_WORDS.has(this.key(last))) last++;
      if (this.key(last) !== 'state') last = first;
      this.declarations.push({ keyword: this.key(last), first, body: last + 1, limit, span: this.span(first, limit) });
      this.matchBrackets(first, limit);
      first = limit;
    }
  }

  private matchBrackets(first: number, limit: number): void {
    const open: number[] = [];
    const close = (at: number): void => void this.closers.set(open.pop()!, at);
    for (let at = first; at < limit; at++) {
      const key = this.key(at);
      if ((key === ')' || key === ']') && open.length > 0) close(at);
      this.openers[at] = open.at(-1) ?? -1;
      if (key === '(' || key === '[') open.push(at);
    }
    while (open.length > 0) close(limit);
  }

  /** The text of a plain word or a sign, and nothing for other tokens. */
  key(index: number): string {
    const token = this.tokens[index];
    return token?.kind === 'name' || token?.kind === 'symbol' ? token.text : '';
  }

  isWord(index: number): boolean {
    const kind = this.tokens[index]?.kind;
    return kind === 'name' || kind === 'variable' || kind === 'quoted';
  }

  /** The tokens with this text. */
  indexesOf(text: string): readonly number[] {
    if (!this.byText) {
      this.byText = new Map();
      for (const [index, token] of this.tokens.entries()) {
        if (!this.byText.has(token.text)) this.byText.set(token.text, []);
        this.byText.get(token.text)!.push(index);
      }
    }
    return this.byText.get(text) ?? [];
  }

  span(first: number, limit: number = first + 1): Span {
    return { source: this.source, from: this.tokens[first].from, to: this.tokens[limit - 1].to };
  }

  openerOf(index: number): number {
    return this.openers[index];
  }

  /** A bracket that is left open reaches to the end of its declaration. */
  closerOf(opener: number): number {
    return this.closers.get(opener)!;
  }

  /** The bracket that a token after this one would stand in. */
  openerAfter(index: number): number {
    return this.closers.has(index) ? index : this.openers[index];
  }

  /** How many of a bracket's own commas come before a token. */
  commasIn(opener: number, limit: number): number {
    let count = 0;
    for (let at = opener + 1; at < limit; at++) if (this.openers[at] === opener && this.key(at) === ',') count++;
    return count;
  }

  /** The number of arguments that are written after a name. */
  arityOf(index: number): number {
    if (this.key(index + 1) !== '(' || this.tokens[index + 1].indent >= 0 || this.key(index + 2) === ')') return 0;
    return this.closers.has(index + 1) ? this.commasIn(index + 1, this.closerOf(index + 1)) + 1 : 0;
  }

  /** The first token of the line that a token is on. */
  startOfLine(index: number): number {
    while (index > 0 && this.tokens[index].indent < 0) index--;
    return index;
  }

  /** The last token that starts before an offset, or -1. */
  indexBefore(offset: number): number {
    return Math.min(
      lastWhere(this.tokens, ({ from }) => from < offset),
      this.tokens.length - 2,
    );
  }

  declarationOf(index: number): Declaration | undefined {
    return this.declarations[lastWhere(this.declarations, ({ first }) => first <= index)];
  }
}

/** For a test that holds up to some item and for none after it. */
function lastWhere<Item>(items: readonly Item[], test: (item: Item) => boolean): number {
  let [low, high] = [-1, items.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (test(items[middle])) low = middle;
    else high = middle - 1;
  }
  return low;
}
