import { LeadstoError, type Span } from '../../core/diagnostic.js';
import { BUILTINS } from '../../model/builtins.js';
import { build, cellOf, combine, concatenate, extentAt, refuse, rowVector, select, transpose } from './array.js';
import type { Index, Matrix } from './array.js';
import { FUNCTIONS } from './functions.js';
import { isSymbol, spanOver, type Token } from './tokens.js';

/** A variable whose assignment could not be read holds the reason, in case a matrix uses it. */
export type Variables = ReadonlyMap<string, Matrix | LeadstoError>;

const DEEPEST = 100;
const SINGLE = [1, 1, 1] as const;
const OPERATORS: Readonly<Record<string, (x: number, y: number) => number>> = {
  '+': (x, y) => x + y,
  '-': (x, y) => x - y,
  '*': (x, y) => x * y,
  '/': (x, y) => x / y,
  '^': BUILTINS['^'].apply,
  '==': (x, y) => Number(x === y),
  '~=': (x, y) => Number(x !== y),
  '<': (x, y) => Number(x < y),
  '>': (x, y) => Number(x > y),
  '<=': (x, y) => Number(x <= y),
  '>=': (x, y) => Number(x >= y),
};

/** Works out the constant expressions of one statement: numbers, brackets, arithmetic, ranges and indices. */
export class ExpressionReader {
  private at = 0;
  private depth = 0;
  /** Directly between square brackets, white space and line ends separate. */
  private isInRow = false;
  /** What `end` stands for. */
  private end: number | undefined = undefined;

  constructor(
    private readonly tokens: readonly Token[],
    private readonly variables: Variables,
  ) {}

  /** Reads all the tokens with `read`. */
  whole<Result>(read: (reader: this) => Result): Result {
    const result = read(this);
    return this.peek() ? this.unexpected() : result;
  }

  expression(): Matrix {
    const first = this.peek();
    let value = this.range();
    for (let operator; (operator = this.operator('==', '~=', '<', '>', '<=', '>='));)
      value = { ...combine(value, this.range(), this.since(first), OPERATORS[operator]), isMask: true };
    return value;
  }

  /** `(2, :)`. Where the array has no extent yet, `:` takes its size from `fitted`. */
  indices(matrix: Matrix, fitted?: Matrix): Index[] {
    const count = this.countArguments();
    if (count > 3) refuse('an array has at most three dimensions here', this.since(this.peek()));
    return this.arguments((position) => {
      const [first, outer] = [this.peek(), this.end];
      const extent = extentAt(matrix, position, count);
      if (isSymbol(first, ':') && this.next()) {
        const colons = this.tokens.filter((token) => isSymbol(token, ':')).length;
        const size = colons === 1 ? fitted?.cells.length : fitted?.shape[position];
        return Array.from({ length: extent || (size ?? 0) }, (_, i) => i);
      }
      this.end = extent;
      const { cells, isMask } = this.expression();
      this.end = outer;
      if (isMask) return cells.flatMap(({ value }, i) => (value ? [i] : []));
      return cells.map(({ value }) =>
        Number.isInteger(value) && value > 0 ? value - 1 : refuse(`${value} is not an index`, this.since(first)),
      );
    });
  }

  private range(): Matrix {
    const first = this.peek();
    const parts = [this.sum()];
    while (parts.length < 3 && this.operator(':')) parts.push(this.sum());
    if (parts.length === 1) return parts[0];
    const span = this.since(first);
    if (parts.some(({ cells }) => cells.length !== 1)) refuse('a range needs single numbers', span);
    const [from, step, to] = parts.map(({ cells }) => cells[0].value).toSpliced(1, 0, ...(parts[2] ? [] : [1]));
    const count = step === 0 ? 0 : Math.max(0, Math.floor((to - from) / step + 1e-10) + 1);
    return build([1, count, 1], span, (_, i) => ({ value: from + i * step, span }));
  }

  private sum(): Matrix {
    const first = this.peek();
    let value = this.product();
    for (let operator; (operator = this.operator('+', '-'));)
      value = combine(value, this.product(), this.since(first), OPERATORS[operator]);
    return value;
  }

  private product(): Matrix {
    const first = this.peek();
    let value = this.signed(() => this.power());
    for (let operator; (operator = this.operator('*', '/', '.*', './'));) {
      const right = this.signed(() => this.power());
      value = arithmetic(operator, value, right, this.since(first));
    }
    return value;
  }

  private signed(operand: () => Matrix): Matrix {
    const first = this.peek();
    if (!isSymbol(first, '-', '+', '~')) return operand();
    const { text } = this.next();
    const value = this.nested(this.isInRow, () => this.signed(operand));
    const span = this.since(first);
    if (text === '~') return { ...combine(value, rowVector([0], span), span, OPERATORS['==']), isMask: true };
    return combine(value, rowVector([text === '-' ? -1 : 1], span), span, OPERATORS['*']);
  }

  private power(): Matrix {
    const first = this.peek();
    let value = this.primary();
    for (let operator; (operator = this.operator('^', '.^', "'", ".'"));) {
      const exponent = operator.endsWith('^') && this.signed(() => this.primary());
      const span = this.since(first);
      value = exponent ? arithmetic(operator, value, exponent, span) : transpose(value, span);
    }
    return value;
  }

  private primary(): Matrix {
    const token = this.peek();
    if (token?.kind === 'number') return this.number();
    if (token?.kind === 'name') return this.named(this.next());
    if (isSymbol(token, '[')) return this.brackets();
    const inner = isSymbol(token, '(') ? this.arguments(() => this.expression()) : this.unexpected();
    return inner.length === 1 ? inner[0] : refuse('round brackets hold one value', this.since(token));
  }

  private named(name: Token): Matrix {
    if (name.text === 'end' && this.end !== undefined) return rowVector([this.end], name);
    const following = this.peek();
    const hasArguments = isSymbol(following, '(') && !(this.isInRow && following!.isSpaced);
    const variable = this.variables.get(name.text);
    if (variable instanceof LeadstoError) {
      const [{ message, span }] = variable.diagnostics;
      refuse(`it uses ${name.text}, where ${message}`, span!);
    }
    if (variable && hasArguments) {
      const isColumn = isSymbol(this.tokens[this.at + 1], ':') && isSymbol(this.tokens[this.at + 2], ')');
      const picked = select(variable, this.indices(variable), this.since(name));
      return isColumn ? { ...picked, shape: [picked.cells.length, 1, 1] } : picked;
    }
    // A single number is shown where it is used, which is in its row of the matrix.
    if (variable?.cells.length === 1) return { ...variable, cells: [{ ...variable.cells[0], span: name }] };
    if (variable) return variable;
    const apply =
      FUNCTIONS.get(name.text) ??
      refuse(
        `${name.text} is neither a variable that was set before it nor a function that is read here`,
        name,
        /^nan$/i.test(name.text) ? 'Write NaN.' : 'The script is never run. Write the numbers themselves.',
      );
    return apply(hasArguments ? this.arguments(() => this.expression()) : [], this.since(name));
  }

  private brackets(): Matrix {
    const opening = this.next();
    const rows: Matrix[][] = [[]];
    this.nested(true, () => {
      for (let isSeparated = true; !isSymbol(this.peek(), ']');) {
        const token = this.peek() ?? refuse('this [ is never closed', opening);
        const endsRow = token.kind === 'newline' || isSymbol(token, ';');
        if (endsRow) rows.push([]);
        if (endsRow || isSymbol(token, ',')) this.next();
        else if (isSeparated || token.isSpaced) rows.at(-1)!.push(this.plainEntry() ?? this.expression());
        else this.unexpected();
        isSeparated = endsRow || isSymbol(token, ',');
      }
    });
    const span = spanOver(opening, this.next());
    return concatenate(
      0,
      rows.map((row) => concatenate(1, row, span)),
      span,
    );
  }

  /** Nearly all entries are a bare number or NaN. Taking those at once halves the time to read a large model. */
  private plainEntry(): Matrix | undefined {
    const [token, following] = [this.tokens[this.at], this.tokens[this.at + 1]];
    const isPlain = token.kind === 'number' || (token.kind === 'name' && token.text === 'NaN');
    if (!isPlain || (following?.kind === 'symbol' && !',;]'.includes(following.text))) return undefined;
    return this.number();
  }

  private number(): Matrix {
    const span = this.next();
    return { shape: SINGLE, cells: [{ value: Number(span.text.replace(/d/i, 'e')), span }] };
  }

  private arguments<Item>(read: (position: number) => Item): Item[] {
    const opening = this.next();
    return this.nested(false, () => {
      const items: Item[] = [];
      while (!isSymbol(this.peek(), ')')) {
        if (!this.peek()) refuse('this ( is never closed', opening);
        if (items.length > 0 && !this.operator(',')) this.unexpected();
        items.push(read(items.length));
      }
      this.next();
      return items;
    });
  }

  private countArguments(): number {
    let count = 1;
    for (let at = this.at + 1, depth = 1; depth > 0 && at < this.tokens.length; at++) {
      depth += Number(isSymbol(this.tokens[at], '(', '[')) - Number(isSymbol(this.tokens[at], ')', ']'));
      if (depth === 1 && isSymbol(this.tokens[at], ',')) count++;
    }
    return count;
  }

  private nested<Result>(isInRow: boolean, read: () => Result): Result {
    const outer = this.isInRow;
    if (++this.depth > DEEPEST) refuse('it is nested too deeply', this.tokens[this.at - 1]);
    this.isInRow = isInRow;
    const result = read();
    this.isInRow = outer;
    this.depth--;
    return result;
  }

  private operator(...texts: string[]): string | undefined {
    const token = this.peek();
    if (token?.kind !== 'symbol' || !texts.includes(token.text)) return undefined;
    const isSign = this.isInRow && isSymbol(token, '+', '-') && token.isSpaced && !this.tokens[this.at + 1]?.isSpaced;
    return isSign ? undefined : this.next().text;
  }

  private peek(): Token | undefined {
    while (!this.isInRow && this.tokens[this.at]?.kind === 'newline') this.at++;
    return this.tokens[this.at];
  }

  private next(): Token {
    return this.tokens[this.at++];
  }

  private since(first: Token | undefined): Span {
    return spanOver(first!, this.tokens[Math.max(0, this.at - 1)]);
  }

  private unexpected(): never {
    const token = this.peek();
    if (!token) refuse('it ends too soon', this.tokens.at(-1)!);
    refuse(token.kind === 'string' ? 'text stands where a number should' : `${token.text} is not expected here`, token);
  }
}

function arithmetic(operator: string, left: Matrix, right: Matrix, span: Span): Matrix {
  const [isLeftSingle, isRightSingle] = [left, right].map(({ cells }) => cells.length === 1);
  if (operator === '*' && !isLeftSingle && !isRightSingle && left.shape[1] === right.shape[0]) {
    return build([left.shape[0], right.shape[1], 1], span, (row, column) => {
      let value = 0;
      for (let k = 0; k < left.shape[1]; k++) value += cellOf(left, row, k)!.value * cellOf(right, k, column)!.value;
      return { value, span };
    });
  }
  const isByCell = { '*': isLeftSingle || isRightSingle, '/': isRightSingle, '^': isLeftSingle && isRightSingle };
  if (isByCell[operator as keyof typeof isByCell] === false)
    refuse(
      `${operator} is not read between arrays of these sizes`,
      span,
      `For each cell by itself, write .${operator}`,
    );
  return combine(left, right, span, OPERATORS[operator.at(-1)!]);
}
