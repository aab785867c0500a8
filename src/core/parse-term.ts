import { fail, LeadstoError } from './diagnostic.js';
import { DEFAULT_LIMITS, raiseLimit } from './limits.js';
import { anyAtomOf, isPatternVariable, type Pattern } from './pattern.js';
import { isUsableNumber } from './term-table.js';
import { INFIX, LIST, type Atom, type Term } from './term.js';
import { shortened } from './text.js';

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

/** As `parseTerm`, but nothing where the text is no term. */
export function tryParseTerm(text: string, syntax: TermSyntax = {}): Term | undefined {
  try {
    return parseTerm(text, syntax);
  } catch (thrown) {
    if (thrown instanceof LeadstoError) return undefined;
    throw thrown;
  }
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

const NUMBER = /[-+−]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?(?![\w.\u00a1-\u1fff])/iy;
const ONLY_NUMBER = /^[-+−]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;
const WORD = /[^()[\],|=+*/:-]*/y;
/** In recorded data a name may hold operators too, as `Jean-Luc` and `09:30` do. */
const LOOSE_WORD = /[^()[\],|=]*/y;
/** What `formatTerm` writes for an operator's term, up to a bracket or a quote: `a-1*b`, or the `a+` of `a+'B'`. */
const OPERAND = String.raw`(?:[a-z\u00df-\uffff][\w\u00a1-\uffff]*|(?:0|[1-9]\d*)(?:\.\d+)?(?:e[-+]\d+)?)`;
const OPERATION = new RegExp(`(?:${OPERAND}[-+*/:])+(?:['([]|${OPERAND}\\s*(?:[()\\],|=]|$))`, 'y');
const SPACE = /[\s\u200b]*/y;
const PLAIN_WORD = /^[\w\u00a1-\uffff]+$/;
const CLOSERS: Record<string, string> = { "'": "'", '"': '"', '‘': '’', '’': '’', '“': '”' };
const ESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t' };
const USE_QUOTES = 'Put a name with other signs in single quotes.';
const USE_COMMAS = 'An atom has commas between its arguments, and points in its numbers: mood(kim,0.7).';

/** A whole number that a float would change. In recorded data it is an identifier. */
export function isLongInteger(text: string): boolean {
  return /^\d{16,}$/.test(text) && Number(text) > Number.MAX_SAFE_INTEGER && String(Number(text)) !== text;
}

/** East Asian keyboards type wide brackets and commas. Within quotes they would be a part of a name. */
export function withNarrowSigns(text: string): string {
  return text.includes("'") ? text : text.replace(/[（），]/g, (sign) => sign.normalize('NFKC'));
}

class TermParser {
  private at = 0;
  private readonly text: string;

  constructor(
    text: string,
    private readonly syntax: TermSyntax,
    private readonly hasVariables: boolean,
  ) {
    this.text = withNarrowSigns(text);
  }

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

  /** A term whose operators bind no more loosely than `loosest`. */
  private term(outerDepth: number, loosest: number = Infinity): Pattern {
    let depth = outerDepth;
    let term = this.primary(depth);
    for (let sign = this.peek(); (INFIX.get(sign) ?? NaN) <= loosest; sign = this.peek()) {
      this.at++;
      const looseness = INFIX.get(sign) as number;
      term = { name: sign, args: [term, this.term(++depth, sign === '|' || sign === ':' ? looseness : looseness - 1)] };
    }
    return term;
  }

  private primary(depth: number): Pattern {
    const limit = this.syntax.nesting ?? DEFAULT_LIMITS.nesting;
    if (depth > limit) this.refuse(`it is nested more than ${limit} deep`, 'limit-nesting', raiseLimit('nesting'));
    if (this.take('(')) return this.closed(this.term(depth + 1), ')');
    if (this.take('[')) return this.withArguments(LIST, ']', depth);
    const head = this.peek() in CLOSERS ? this.quoted() : this.word();
    if (!this.take('(')) return head;
    if (typeof head === 'number') this.refuse('a number cannot take arguments');
    return this.withArguments(typeof head === 'string' ? head : head.variable, ')', depth);
  }

  private withArguments(name: string, closer: string, depth: number): Pattern {
    if (this.take(closer)) return name;
    const args = [this.term(depth + 1)];
    while (this.take(',')) args.push(this.term(depth + 1));
    return this.closed({ name, args }, closer);
  }

  private closed(term: Pattern, closer: string): Pattern {
    if (!this.take(closer))
      this.refuse(this.peek() === '' ? `a ${closer} is missing` : `${this.peek()} is out of place`);
    return term;
  }

  private word(): number | string | { variable: string } {
    OPERATION.lastIndex = this.at;
    const isWhole = this.syntax.loose && !OPERATION.test(this.text);
    const found = isWhole ? this.match(LOOSE_WORD) : this.match(NUMBER) || this.match(WORD);
    const word = found.replaceAll('\u200b', '').trim().normalize();
    if (word === '')
      this.refuse(`a name or a number is missing ${this.peek() ? `before ${this.peek()}` : 'at the end'}`);
    if (this.syntax.loose && isLongInteger(word)) return word;
    if (ONLY_NUMBER.test(word)) {
      const value = Number(word.replace('−', '-')) + 0;
      return isUsableNumber(value) ? value : this.refuse(`${word} is too large a number`);
    }
    if (this.syntax.loose ? /[;"]|[^ -~\u00a0-\uffff]/.test(word) : !PLAIN_WORD.test(word) || /^\d/.test(word))
      this.refuse(`${shortened(word)} is not a name`, 'bad-term', word.includes(';') ? USE_COMMAS : USE_QUOTES);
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
    const [found] = token.exec(this.text) ?? [''];
    this.at += found.length;
    return found;
  }

  private refuse(cause: string, code: string = 'bad-term', suggestion?: string): never {
    const { file, line } = this.syntax;
    return fail(code, `cannot read "${shortened(this.text)}": ${cause}`, { file, line, suggestion });
  }
}

export { shortened };
