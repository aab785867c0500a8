import type { BuiltinName } from '../../model/builtins.js';
import type { AggregateName } from '../../model/formula.js';
import type { Cursor } from './cursor.js';
import { parseFormula } from './descend.js';
import { COMPARISONS } from './keywords.js';
import type { Token } from './lexer.js';
import { parseBinders } from './parse-binders.js';
import { parseAt, parseMeasure } from './parse-measure.js';
import type { NameNode, Node } from './tree.js';

const AGGREGATES = new Set(['sum', 'product', 'count', 'avg', 'min', 'max', 'argmin', 'argmax']);
/** A long sum makes a deep tree, but is no sign of a runaway file. */
const DEPTH_OF_LINK = 0.1;

/** Anything tighter than a comparison. */
export function parseExpression(cursor: Cursor): Node {
  const first = cursor.peek();
  const value = parseSum(cursor);
  if (!cursor.accept('otherwise')) return value;
  const depth = cursor.enter();
  const operands = [value, parseExpression(cursor)];
  cursor.leave(depth);
  return { kind: 'otherwise', operands, span: cursor.since(first) };
}

/** An expression, or `1 to 5`. */
export function parseRangeOrExpression(cursor: Cursor): Node {
  const first = cursor.peek();
  const low = parseExpression(cursor);
  if (!cursor.accept('to')) return low;
  return { kind: 'range', operands: [low, parseExpression(cursor)], span: cursor.since(first) };
}

/** The time after `at`. In `x at t - y at t`, it stops before the second value. */
export function parseTime(cursor: Cursor): Node {
  const goesOn = (): boolean => cursor.key(cursor.pastOperand(1)) !== 'at';
  const product = (): Node => parseChain(cursor, PRODUCT, parseSigned, goesOn);
  return parseChain(cursor, SUM, product, goesOn);
}

const SUM = ['+', '-'];
const PRODUCT = ['*', '/', 'mod'];

function parseSum(cursor: Cursor): Node {
  return parseChain(cursor, SUM, parseProduct);
}

function parseProduct(cursor: Cursor): Node {
  return parseChain(cursor, PRODUCT, parseSigned);
}

function parseChain(
  cursor: Cursor,
  operators: string[],
  operand: (cursor: Cursor) => Node,
  goesOn?: () => boolean,
): Node {
  const first = cursor.peek();
  const depth = cursor.enter(0);
  let left = operand(cursor);
  while (operators.includes(cursor.key()) && (goesOn?.() ?? true)) {
    cursor.enter(DEPTH_OF_LINK);
    const operator = cursor.next().text as BuiltinName;
    left = { kind: 'arithmetic', operator, operands: [left, operand(cursor)], span: cursor.since(first) };
  }
  cursor.leave(depth);
  return left;
}

function parseSigned(cursor: Cursor): Node {
  const first = cursor.peek();
  const depth = cursor.enter();
  let node: Node;
  if (cursor.accept('-')) {
    const operand = parseSigned(cursor);
    const span = cursor.since(first);
    if (operand.kind === 'number') node = { kind: 'number', value: 0 - operand.value, span };
    else node = { kind: 'arithmetic', operator: 'negate', operands: [operand], span };
  } else {
    node = cursor.vocabulary
      ? (parseMeasure(cursor) ?? parseAt(cursor, first, parsePrimary(cursor)))
      : parsePrimary(cursor);
    if (cursor.accept('^')) {
      node = { kind: 'arithmetic', operator: '^', operands: [node, parseSigned(cursor)], span: cursor.since(first) };
    }
  }
  cursor.leave(depth);
  return node;
}

/** A number, a term or a pair of brackets, or several joined by `|`. */
export function parsePrimary(cursor: Cursor): Node {
  const first = cursor.peek();
  const part = parseOperand(cursor);
  if (!cursor.accept('|')) return part;
  const depth = cursor.enter();
  const args = [part, parsePrimary(cursor)];
  cursor.leave(depth);
  return { kind: 'name', spelling: 'quoted', name: '|', args, span: cursor.since(first) };
}

function parseOperand(cursor: Cursor): Node {
  const first = cursor.peek();
  if (first.kind === 'number') {
    const value = Number(first.text);
    if (value > 1e308) cursor.fail('This number is too large.');
    return { kind: 'number', value, span: cursor.since(cursor.next()) };
  }
  if (cursor.isWord()) return parseName(cursor);
  if (cursor.accept('(') || cursor.accept('[')) {
    const operands = [parseFormula(cursor)];
    cursor.close(first);
    return { kind: 'group', operands, span: cursor.since(first) };
  }
  if (cursor.key() === 'if') return parseIf(cursor, parseExpression);
  const suggestion = first.kind === 'string' ? `A name takes single quotes: '${first.text}'.` : undefined;
  return cursor.unexpected('a name, a number or a bracket', suggestion);
}

export function parseIf(cursor: Cursor, parseBranch: (cursor: Cursor) => Node): Node {
  const first = cursor.next();
  const depth = cursor.enter();
  const operands = [parseFormula(cursor)];
  cursor.expect('then');
  operands.push(parseBranch(cursor));
  if (cursor.accept('else')) operands.push(parseBranch(cursor));
  cursor.leave(depth);
  return { kind: 'if', operands, span: cursor.since(first) };
}

function parseName(cursor: Cursor): Node {
  const key = cursor.key();
  const first = cursor.next();
  const bracket = cursor.peek();
  const spelling = first.kind as NameNode['spelling'];
  if (spelling !== 'quoted' && namesColumn(cursor, first)) {
    cursor.next();
    const name = `${first.text}.${cursor.next().text}`;
    return { kind: 'name', spelling: 'variable', name, args: [], span: cursor.since(first) };
  }
  let args: Node[] = [];
  if (bracket.indent < 0 && cursor.accept('(')) {
    const special =
      key === 'choose' ? parseChoice(cursor) : AGGREGATES.has(key) ? parseAggregate(cursor, key) : undefined;
    if (special && !Array.isArray(special)) {
      cursor.close(bracket);
      return { ...special, span: cursor.since(first) };
    }
    args = special ?? (cursor.key() === ')' ? [] : cursor.list(parseArgument));
    if (cursor.key() === 'for') cursor.unexpected('")"', `The aggregates are ${[...AGGREGATES].join(', ')}.`);
    cursor.close(bracket);
  }
  return { kind: 'name', spelling, name: first.text, args, span: cursor.since(first) };
}

/** `R.weight`, `people.id`, `R.'2nd wave'`, without spaces. In a property the dot reads a parameter of a trace. */
function namesColumn(cursor: Cursor, owner: Token): boolean {
  if (cursor.key() !== '.' || cursor.vocabulary) return false;
  const { kind, from } = cursor.peek(1);
  return from === owner.to + 1 && (kind === 'name' || kind === 'variable' || kind === 'quoted');
}

function parseArgument(cursor: Cursor): Node {
  const following = cursor.key(1);
  // Files of many facts are mostly plain arguments, which need not descend through every operator.
  return following === ',' || following === ')' ? parseOperand(cursor) : parseRangeOrExpression(cursor);
}

/** Gives plain arguments where the word turns out to be the name of a state or a term. */
function parseChoice(cursor: Cursor): Node | Node[] {
  let weight = parseArgument(cursor);
  if (cursor.key() !== ':') return moreArguments(cursor, weight);
  const options = [];
  for (;;) {
    cursor.expect(':');
    options.push({ weight, body: parseFormula(cursor) });
    if (!cursor.accept(',')) return { kind: 'choose', options, span: weight.span };
    weight = parseExpression(cursor);
  }
}

function parseAggregate(cursor: Cursor, name: string): Node | Node[] {
  const body = name === 'count' && startsBinders(cursor) ? undefined : parseArgument(cursor);
  if (body && cursor.key() === 'where') {
    cursor.unexpected('"for"', `Name the variables, as in ${name}(mood(B) for B where hears(A, B)).`);
  }
  if (body && !cursor.accept('for')) return moreArguments(cursor, body);
  const binders = parseBinders(cursor, 'sort');
  const where = cursor.after('where', parseFormula);
  return { kind: 'aggregate', operator: name as AggregateName, binders, where, body, span: binders[0].span };
}

function startsBinders(cursor: Cursor): boolean {
  if (cursor.vocabulary && cursor.key() === 'traces') return true;
  let ahead = 1;
  while (cursor.isWord(ahead - 1) && cursor.key(ahead) === ',') ahead += 2;
  const key = cursor.key(ahead);
  return cursor.isWord(ahead - 1) && (key === 'where' || key === ':' || key === 'in' || COMPARISONS.has(key));
}

function moreArguments(cursor: Cursor, first: Node): Node[] {
  return cursor.accept(',') ? [first, ...cursor.list(parseArgument)] : [first];
}
