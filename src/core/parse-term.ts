import { fail } from './diagnostic.js';
import { DEFAULT_LIMITS, raiseLimit } from './limits.js';
import { anyAtomOf, isPatternVariable, type Pattern } from './pattern.js';
import { isUsableNumber } from './term-table.js';
import type { Atom, Term } from './term.js';

export interface TermSyntax {
  /** As in recorded data: a name may hold spaces and punctuation without being quoted. */
  readonly loose?: boolean;
  /** Changes each name that is not quoted. */
  readonly rename?: (name: string) => string;
  readonly nesting?: number;
  /** Where the text came from, for messages. */
  readonly file?: string;
  readonly line?: number;
}

/** Reads what `formatTerm` writes, and what people type: `mood( Kim ) = 0.7` is `mood('Kim',0.7)`. */
export function parseTerm(text: string, syntax: TermSyntax = {}): Term {
  return new TermParser(text, syntax, false).whole() as Term;
}

export function parseAtom(text: string, syntax: TermSyntax = {}): Atom {
  const term = parseTerm(text, syntax);
  if (typeof term !== 'number') return term;
  const { file, line } = syntax;
  return fail('bad-term', `${text.trim()} is a number, where an atom such as rain or mood(kim,0.7) is needed`, {
    file,
    line,
  });
}

/** As `parseTerm`, but `_` and names with a capital are variables, and `mood/2` is `mood(_,_)`. */
export function parsePattern(text: string, syntax: TermSyntax = {}): Pattern {
  const [, name, arity] = /^([^(]+)\/\s*(\d{1,2})\s*$/.exec(text) ?? [];
  const pattern = new TermParser(name ?? text, syntax, true).whole();
  if (name === undefined) return pattern;
  return typeof pattern === 'string' ? anyAtomOf(pattern, Number(arity)) : new TermParser(text, syntax, true).whole();
}

const NUMBER = /^[-+−]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;
const WORD = /[^(),|=]*/y;
const SPACE = /[\s\u200b]*/y;
const PLAIN_WORD = /^[\w\u00a1-\uffff]+$/;
const CLOSERS: Record<string, string> = { "'": "'", '"': '"', '‘': '’', '’': '’', '“': '”' };
const ESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

class TermParser {
  private at = 0;

  constructor(
    private readonly text: string,
    private readonly syntax: TermSyntax,
    private readonly hasVariables: boolean,
  ) {}

  whole(): Pattern {
    let term = this.term(0);
    if (this.take('=')) term = this.withValue(term, this.term(0));
    if (this.peek() !== '') this.refuse(this.peek() === ')' ? 'a ) closes nothing' : `${this.peek()} is out of place`);
    return term;
  }

  private withValue(state: Pattern, value: Pattern): Pattern {
    if (typeof state === 'string') return { name: state, args: [value] };
    if (typeof state === 'number' || isPatternVariable(state)) this.refuse('a state must stand before =');
    return { name: state.name, args: [...state.args, value] };
  }

  private term(depth: number): Pattern {
    const limit = this.syntax.nesting ?? DEFAULT_LIMITS.nesting;
    if (depth > limit) this.refuse(`it is nested more than ${limit} deep`, 'limit-nesting', raiseLimit('nesting'));
    const part = this.primary(depth);
    return this.take('|') ? { name: '|', args: [part, this.term(depth + 1)] } : part;
  }

  private primary(depth: number): Pattern {
    if (this.take('(')) return this.closed(this.term(depth + 1));
    const head = this.peek() in CLOSERS ? this.quoted() : this.word();
    if (!this.take('(')) return head;
    if (typeof head === 'number') this.refuse('a number cannot take arguments');
    const name = typeof head === 'string' ? head : head.variable;
    if (this.take(')')) return name;
    const args = [this.term(depth + 1)];
    while (this.take(',')) args.push(this.term(depth + 1));
    return this.closed({ name, args });
  }

  private closed(term: Pattern): Pattern {
    if (!this.take(')')) this.refuse(this.peek() === '' ? 'a ) is missing' : `${this.peek()} is out of place`);
    return term;
  }

  private word(): number | string | { variable: string } {
    const word = this.match(WORD).replaceAll('\u200b', '').trim().normalize();
    if (word === '')
      this.refuse(`a name or a number is missing ${this.peek() ? `before ${this.peek()}` : 'at the end'}`);
    if (NUMBER.test(word)) {
      const value = Number(word.replace('−', '-')) + 0;
      return isUsableNumber(value) ? value : this.refuse(`${word} is too large a number`);
    }
    if (this.syntax.loose ? /[;"\p{Cc}]/u.test(word) : !PLAIN_WORD.test(word) || /^\d/.test(word))
      this.refuse(`${shortened(word)} is not a name`, 'bad-term', 'Put a name with other signs in single quotes.');
    if (this.hasVariables && (word[0] === '_' || word[0] !== word[0].toLowerCase())) return { variable: word };
    const name = word.replace(/\s+/g, ' ');
    return this.syntax.rename?.(name) ?? name;
  }

  private quoted(): string {
    const closer = CLOSERS[this.text[this.at++]];
    let name = '';
    while (this.at < this.text.length) {
      const character = this.text[this.at++];
      if (character === closer && this.text[this.at] !== closer) return name;
      if (character !== closer && character !== '\\') name += character;
      else name += ESCAPED[this.text[this.at++]] ?? this.text[this.at - 1] ?? '';
    }
    return this.refuse(`a closing ${closer} is missing`);
  }

  private peek(): string {
    this.match(SPACE);
    return this.text[this.at] ?? '';
  }

  private take(sign: string): boolean {
    const isNext = this.peek() === sign;
    if (isNext) this.at++;
    return isNext;
  }

  private match(token: RegExp): string {
    token.lastIndex = this.at;
    const [found] = token.exec(this.text) as RegExpExecArray;
    this.at += found.length;
    return found;
  }

  private refuse(cause: string, code: string = 'bad-term', suggestion?: string): never {
    const { file, line } = this.syntax;
    return fail(code, `cannot read "${shortened(this.text)}": ${cause}`, { file, line, suggestion });
  }
}

/** A user's text, fit to be shown in a message. */
export function shortened(text: string): string {
  const shown = text.length > 60 ? `${text.slice(0, 57)}...` : text;
  return shown.replace(/\p{Cc}/gu, ' ').trim();
}
