import { error, LeadstoError, type Diagnostic, type Source } from '../../core/diagnostic.js';
import { raiseLimit } from '../../core/limits.js';
import { compound, is, leaf, list, type Node } from './node.js';
import { INFIX, LOOSEST, PREFIX, type Infix } from './operators.js';
import { Scanner, type Comment } from './scanner.js';

/** A long sum is a deep term, but not what a person would call deeply nested. */
const DEPTH_OF_OPERATOR = 0.25;
const CLOSERS: Readonly<Record<string, string>> = { '(': ')', '[': ']', '{': '}' };

/** Reads a file's terms one at a time. */
export class Reader {
  private readonly scanner: Scanner;
  private depth = 0;
  /** The arguments of all the compounds that are open, so that each gets an array of just the right size. */
  private readonly stack: Node[] = [];
  private height = 0;

  constructor(
    private readonly source: Source,
    private readonly nesting: number,
    comments?: Comment[],
    position: number = 0,
  ) {
    this.scanner = new Scanner(source.text, comments);
    this.moveTo(position);
  }

  get done(): boolean {
    return this.scanner.token === 'end';
  }

  /** Where the next term starts. */
  get position(): number {
    return this.scanner.from;
  }

  /** The next term and its full stop. After an error, `recover` moves on to the term after it. */
  read(): Node {
    const { scanner } = this;
    this.depth = this.height = 0;
    const node = this.term(LOOSEST, true);
    if (scanner.token !== 'stop') {
      const span = { source: this.source, from: scanner.previousTo - 1, to: scanner.previousTo };
      if (this.done || this.startsLine()) this.refuse(error('syntax', 'A full stop is missing after this.', { span }));
      this.unexpected('an operator or a full stop');
    }
    scanner.next();
    return node;
  }

  /** Goes on from another place in the text. */
  moveTo(position: number): void {
    this.scanner.to = position;
    this.scanner.next();
  }

  recover(): void {
    const { scanner } = this;
    // At depth 0 the term was whole and lacked only its full stop, so a new line starts the next one.
    if (this.depth === 0 && this.startsLine()) return;
    while (scanner.token !== 'stop' && scanner.token !== 'end') scanner.next();
    scanner.next();
  }

  private startsLine(): boolean {
    const { token, text, previousTo, from } = this.scanner;
    return token === 'name' && /[\n\r]/.test(text.slice(previousTo, from));
  }

  /** With `commas`, a comma is an operator rather than the end of an argument. */
  private term(loosest: number, commas: boolean): Node {
    const { scanner, depth } = this;
    const from = scanner.from;
    this.descend(1);
    let left = this.primary(commas);
    for (let operator = this.infix(commas); operator && operator.priority <= loosest; operator = this.infix(commas)) {
      const name = scanner.name;
      scanner.next();
      this.descend(DEPTH_OF_OPERATOR - 1);
      const right = this.term(operator.right, commas);
      this.depth++;
      left = compound(name, [left, right], from, scanner.previousTo);
    }
    this.depth = depth;
    return left;
  }

  private infix(commas: boolean): Infix | undefined {
    const { token, name } = this.scanner;
    if (token === 'mark') return commas ? INFIX.get(name) : undefined;
    // Some Prolog systems write `a'|'b`.
    return token === 'name' || (token === 'quoted' && name[0] === '|') ? INFIX.get(name) : undefined;
  }

  private primary(commas: boolean): Node {
    const { scanner } = this;
    const { token, name, value, from, to } = scanner;
    if (token === 'name' || token === 'quoted') return scanner.touches('(') ? this.call() : this.named(commas);
    if (token === 'mark' && name in CLOSERS) return this.bracketed();
    if (token !== 'number' && token !== 'wildcard') this.unexpected('a term');
    if (token === 'wildcard' && scanner.touches('('))
      this.refuseToken('syntax', `${name} starts with a capital, so it needs quotes.`, `Write '${name}'(...).`);
    scanner.next();
    return leaf(token, name, token === 'number' ? value : undefined, from, to);
  }

  private call(): Node {
    const { scanner } = this;
    const { name, from } = scanner;
    scanner.next();
    const args = this.items(')');
    const to = scanner.previousTo;
    return args.length > 0 ? compound(name, args, from, to) : leaf('name', name, undefined, from, to);
  }

  /** A name by itself, a negative number, or a prefix operator with its operand. */
  private named(commas: boolean): Node {
    const { scanner } = this;
    const { token, name, from, to } = scanner;
    const priority = token === 'name' ? PREFIX.get(name) : undefined;
    const negative = priority !== undefined && name === '-' && scanner.touchesDigit();
    scanner.next();
    if (negative) return leaf('number', '', 0 - (this.primary(commas).value as number), from, scanner.previousTo);
    if (priority === undefined || !this.startsOperand(name)) return leaf('name', name, undefined, from, to);
    return compound(name, [this.term(priority, commas)], from, scanner.previousTo);
  }

  private startsOperand(operator: string): boolean {
    const { token, name } = this.scanner;
    if (token === 'mark') return name in CLOSERS;
    if (token === 'name' && INFIX.has(name)) return PREFIX.has(name) && !/^[a-z]/.test(operator);
    return token !== 'stop' && token !== 'end';
  }

  private bracketed(): Node {
    const { scanner } = this;
    const { name, from } = scanner;
    if (name === '[') return list(withTail(this.items(']')), from, scanner.previousTo);
    scanner.next();
    const inner = this.term(LOOSEST, true);
    this.close(CLOSERS[name], from, 'an operator');
    return name === '(' ? inner : compound('{}', [inner], from, scanner.previousTo);
  }

  /** From an opening bracket to its `closer`. */
  private items(closer: string): Node[] {
    const { scanner, stack, height } = this;
    const opened = scanner.from;
    scanner.next();
    if (!this.atMark(closer)) {
      for (;;) {
        const item = this.term(LOOSEST, false);
        stack[this.height++] = item;
        if (!this.atMark(',')) break;
        scanner.next();
      }
    }
    this.close(closer, opened, 'a comma');
    const items = stack.slice(height, this.height);
    this.height = height;
    return items;
  }

  private atMark(mark: string): boolean {
    return this.scanner.token === 'mark' && this.scanner.name === mark;
  }

  private close(closer: string, opened: number, alternative: string): void {
    if (!this.atMark(closer)) {
      const span = { source: this.source, from: opened, to: opened + 1 };
      this.unexpected(`${alternative} or ${closer}`, [{ message: 'The bracket was opened here.', span }]);
    }
    this.scanner.next();
  }

  private descend(levels: number): void {
    this.depth += levels;
    if (this.depth > this.nesting)
      this.refuseToken('limit', `This term is nested more than ${this.nesting} deep.`, raiseLimit('nesting'));
  }

  private unexpected(expected: string, notes?: Diagnostic['notes']): never {
    const { token, name, text, from, to, previousTo } = this.scanner;
    if (token === 'fault') this.refuseToken('syntax', name);
    const { source } = this;
    if (token === 'end') {
      const span = { source, from: Math.max(0, previousTo - 1), to: previousTo };
      this.refuse(error('syntax', 'The file ends in the middle of a term.', { span, notes }));
    }
    const found = token === 'stop' ? 'a full stop' : text.slice(from, Math.min(to, from + 40));
    const suggestion = this.atMark('(') ? 'No space may stand between a name and its opening bracket.' : undefined;
    const span = { source, from, to };
    this.refuse(error('syntax', `Expected ${expected}, but found ${found}.`, { span, notes, suggestion }));
  }

  private refuseToken(code: string, message: string, suggestion?: string): never {
    const { from, to } = this.scanner;
    this.refuse(error(code, message, { span: { source: this.source, from, to }, suggestion }));
  }

  private refuse(diagnostic: Diagnostic): never {
    throw new LeadstoError([diagnostic]);
  }
}

/** `[a|[b, c]]` is `[a, b, c]`. Any other bar in a list joins the parts of one member. */
function withTail(items: Node[]): Node[] {
  const last = items.at(-1);
  if (!last || !is(last, '|', 2) || last.args[1].kind !== 'list') return items;
  return [...items.slice(0, -1), last.args[0], ...last.args[1].args];
}
