import { LeadstoError, type Source, type Span } from '../../core/diagnostic.js';
import { assign, build, cellOf, refuse, rowVector, type Index, type Matrix, type Shape } from './array.js';
import { ExpressionReader } from './expression.js';
import { isSymbol, spanOver, tokenize, type Comment, type Token } from './tokens.js';

/** What a MATLAB script says outright, without being run. */
export interface Script {
  /** The last value of each variable, or why it is not known. */
  readonly variables: ReadonlyMap<string, Matrix | LeadstoError>;
  /** Where each was last assigned as a whole. */
  readonly places: ReadonlyMap<string, Span>;
  /** The first assignment to each that could not be read, even if a later one could. */
  readonly faults: ReadonlyMap<string, LeadstoError>;
  readonly statements: readonly (readonly Token[])[];
  readonly comments: readonly Comment[];
}

const OPENING = new Set(['for', 'parfor', 'while', 'if', 'switch', 'try', 'do', 'unwind_protect']);
const CLOSING = /^(end(|for|parfor|while|if|switch|function|_try_catch|_unwind_protect)|until)$/;
const ASSIGNING = ['=', '+=', '-=', '*=', '/='];
const EMPTY: Matrix = { shape: [0, 0, 1], cells: [] };

export function readScript(source: Source): Script {
  const { tokens, comments } = tokenize(source);
  const statements = splitStatements(tokens);
  const variables = new Map<string, Matrix | LeadstoError>();
  const [places, faults] = [new Map<string, Span>(), new Map<string, LeadstoError>()];
  const attempt = ({ text: name }: Token, read: () => Matrix): void => {
    try {
      variables.set(name, read());
    } catch (thrown) {
      if (!(thrown instanceof LeadstoError)) throw thrown;
      variables.set(name, thrown);
      if (!faults.has(name)) faults.set(name, thrown);
    }
  };

  const blocks: Token[] = [];
  for (const [i, statement] of statements.entries()) {
    const [first] = statement;
    const word = first.kind === 'name' ? first.text : '';
    // A file may be one function. Those that follow have variables of their own.
    if (word === 'function' && i > 0 && places.size > 0) break;
    if (word === 'function') continue;
    const keywords = keywordsIn(statement);
    const block = blocks[0] ?? keywords.find(({ text }) => OPENING.has(text));
    for (const keyword of keywords) {
      if (OPENING.has(keyword.text)) blocks.push(keyword);
      else blocks.pop();
    }
    for (const { targets, left, sign, right } of assignmentsIn(statement)) {
      for (const [position, target] of targets.entries()) {
        if (left.length === 1 || !places.has(target.text)) places.set(target.text, spanOver(target));
        attempt(target, () => {
          const advice = 'The script is never run. Assign it outside, or vary it with leadsto experiment.';
          if (block) refuse(`it is assigned inside ${block.text} … end`, target, advice);
          if (right.length === 0) refuse('nothing follows the =', sign);
          if (sign.text !== '=') refuse(`${sign.text} is not read`, sign, 'Write the assignment out in full.');
          const value = new ExpressionReader(right, variables).whole((reader) => reader.expression());
          if (isSymbol(left[0], '[')) return sizeAt(position, left, right, value);
          return left.length === 1 ? value : withCells(left, value, variables);
        });
      }
    }
  }
  return { variables, places, faults, statements, comments };
}

function splitStatements(tokens: readonly Token[]): Token[][] {
  const statements: Token[][] = [[]];
  let depth = 0;
  for (const [i, token] of tokens.entries()) {
    // A bracket that is left open must not swallow the assignments after it.
    if (token.kind === 'newline' && depth > 0 && startsAssignment(tokens, i + 1)) depth = 0;
    depth = Math.max(0, depth + nestingOf(token));
    if (depth === 0 && (token.kind === 'newline' || isSymbol(token, ';', ','))) statements.push([]);
    else statements.at(-1)!.push(token);
  }
  return statements.filter(({ length }) => length > 0);
}

/** Those that open or close a block. They need not come first: `else if a`, `if a b = 1 end`. */
function keywordsIn(statement: readonly Token[]): Token[] {
  let depth = 0;
  return statement.filter((token, i) => {
    depth += nestingOf(token);
    if (depth > 0 || token.kind !== 'name' || isSymbol(statement[i - 1], '.')) return false;
    // Only Octave reserves this word.
    if (token.text === 'do' || token.text === 'until') return i === 0 && !isSymbol(statement[1], '=');
    return OPENING.has(token.text) || CLOSING.test(token.text);
  });
}

function nestingOf({ kind, text }: Token): number {
  return kind !== 'symbol' ? 0 : Number('([{'.includes(text)) - Number(')]}'.includes(text));
}

function startsAssignment(tokens: readonly Token[], from: number): boolean {
  if (tokens[from]?.kind !== 'name') return false;
  let at = from + 1;
  if (isSymbol(tokens[at], '(')) {
    while (at < tokens.length && tokens[at].kind !== 'newline' && !isSymbol(tokens[at], ')')) at++;
    at++;
  }
  return isSymbol(tokens[at], '=');
}

interface Assignment {
  readonly targets: readonly Token[];
  readonly left: readonly Token[];
  readonly sign: Token;
  readonly right: readonly Token[];
}

/** There can be several, and they can follow other words: `for i = 1:3 mb(i) = 1`, `else dt = 1`. */
function assignmentsIn(statement: readonly Token[]): Assignment[] {
  const found: Assignment[] = [];
  let [depth, start] = [0, 0];
  for (const [i, token] of statement.entries()) {
    const opens = token.kind === 'name' ? !isSymbol(statement[i - 1], '.') : isSymbol(token, '[');
    if (depth === 0 && opens) start = i;
    depth += nestingOf(token);
    if (depth !== 0 || !isSymbol(token, ...ASSIGNING)) continue;
    const left = statement.slice(start, i);
    let inner = 0;
    const targets = isSymbol(left[0], '[')
      ? left.filter((each) => (inner += nestingOf(each)) === 1 && each.kind === 'name')
      : left.slice(0, 1);
    found.push({ targets, left, sign: token, right: statement.slice(i + 1) });
  }
  return found;
}

/** `[states, links] = size(mb)` */
function sizeAt(position: number, left: readonly Token[], right: readonly Token[], sizes: Matrix): Matrix {
  const outputs = left.filter((token) => token.kind === 'name' || isSymbol(token, '~'));
  if (right[0].text !== 'size' || outputs.length !== sizes.cells.length)
    refuse('it is one of several results of a function', spanOver(left[0], left.at(-1)));
  const target = outputs.filter(({ kind }) => kind === 'name')[position];
  return rowVector([sizes.cells[outputs.indexOf(target)].value], target);
}

/** `mcfpa(4, 2, 2) = 7`, or `mb(3, :) = []`. */
function withCells([name, ...rest]: readonly Token[], value: Matrix, variables: Script['variables']): Matrix {
  const old = variables.get(name.text) ?? EMPTY;
  if (old instanceof LeadstoError) throw old;
  if (!isSymbol(rest[0], '(')) refuse('it is not a plain array', rest[0]);
  const span = spanOver(name, rest.at(-1));
  const indices = new ExpressionReader(rest, variables).whole((reader) => reader.indices(old, value));
  if (indices.length === 0) refuse('an index is missing', span);
  return value.cells.length > 0 ? assign(old, indices, value, span) : without(old, indices, span);
}

function without(matrix: Matrix, given: readonly Index[], span: Span): Matrix {
  const isRow = given.length === 1 && matrix.shape[0] === 1;
  const indices = isRow ? [[0], given[0]] : given;
  const [dimension = 0, ...others] = [0, 1, 2].filter((i) => (indices[i]?.length ?? 1) !== matrix.shape[i]);
  if (others.length > 0 || !indices[dimension]) refuse('only whole rows, columns or pages can be deleted', span);
  const kept = [...Array(matrix.shape[dimension]).keys()].filter((at) => !indices[dimension].includes(at));
  return build(matrix.shape.with(dimension, kept.length) as unknown as Shape, span, (...place) => {
    place[dimension] = kept[place[dimension]];
    return cellOf(matrix, ...place)!;
  });
}
