import type { Comparison } from '../../model/formula.js';
import type { Cursor } from './cursor.js';
import { COMPARISONS } from './keywords.js';
import { bodyFollows, isQuantifier, parseBinders } from './parse-binders.js';
import { parseExpression, parseIf, parseRangeOrExpression } from './parse-expression.js';
import { namesTrace } from './parse-measure.js';
import { parseInfixPattern, parseOnTrace, parsePrefixPattern, parseSuffix, patternFollows } from './parse-pattern.js';
import { endsAtBracket } from './reach.js';
import type { Node } from './tree.js';

export function parseFormula(cursor: Cursor): Node {
  return parseEquivalence(cursor, false);
}

/** The operand of a pattern. It reaches to the right, but not over another pattern: `always p and never q`. */
export function parseStateFormula(cursor: Cursor): Node {
  return parseEquivalence(cursor, true);
}

function acceptConnective(cursor: Cursor, connective: string, inPattern: boolean): boolean {
  return cursor.key() === connective && !(inPattern && patternFollows(cursor)) && cursor.accept(connective);
}

/** `iff` is a keyword only here, after a whole formula, where no name could stand. */
function parseEquivalence(cursor: Cursor, inPattern: boolean): Node {
  const first = cursor.peek();
  const left = parseImplication(cursor, inPattern);
  if (!acceptConnective(cursor, 'iff', inPattern)) return left;
  const operands = [left, parseImplication(cursor, inPattern)];
  if (cursor.key() === 'iff' && !(inPattern && patternFollows(cursor)))
    cursor.fail('A chain of iff can be read in more than one way.', 'Write: (p iff q) and (q iff r)');
  return { kind: 'iff', operands, span: cursor.since(first) };
}

function parseImplication(cursor: Cursor, inPattern: boolean): Node {
  const first = cursor.peek();
  const premise = parseJunction(cursor, 'or', inPattern);
  if (!acceptConnective(cursor, 'implies', inPattern)) return premise;
  const depth = cursor.enter();
  const operands = [premise, parseImplication(cursor, inPattern)];
  cursor.leave(depth);
  return { kind: 'implies', operands, span: cursor.since(first) };
}

function parseJunction(cursor: Cursor, kind: 'and' | 'or', inPattern: boolean): Node {
  const first = cursor.peek();
  const operands: Node[] = [];
  do {
    if (kind === 'or') operands.push(parseJunction(cursor, 'and', inPattern));
    else if (cursor.vocabulary) operands.push(parseInfixPattern(cursor, inPattern));
    else operands.push(parseLiteral(cursor, inPattern));
  } while (acceptConnective(cursor, kind, inPattern));
  return operands.length === 1 ? operands[0] : { kind, operands, span: cursor.since(first) };
}

/** Anything tighter than `and`, or a form that starts with a keyword and reaches to the right. */
export function parseLiteral(cursor: Cursor, inPattern = false): Node {
  const first = cursor.peek();
  const key = cursor.key();
  if (key === 'if') return parseIf(cursor, parseFormula);
  if (isQuantifier(key)) return parseQuantifier(cursor, key, inPattern);
  if (!cursor.accept('not'))
    return (cursor.vocabulary && parsePrefixPattern(cursor)) ?? parseComparison(cursor, inPattern);
  const depth = cursor.enter();
  const operands = [parseLiteral(cursor, inPattern)];
  cursor.leave(depth);
  return { kind: 'not', operands, span: cursor.since(first) };
}

function parseQuantifier(cursor: Cursor, kind: 'forall' | 'exists', inPattern: boolean): Node {
  const first = cursor.next();
  const depth = cursor.enter();
  const binders = parseBinders(cursor, 'sort or body');
  const where = cursor.after('where', parseFormula);
  if (!bodyFollows(cursor, where ? [] : binders)) {
    cursor.expect(':', `A colon ends the variables, as in: ${kind} A: Agent, B: hears(A, B)`);
  }
  const body = endsAtBracket(cursor, binders) ? parseLiteral(cursor, inPattern) : parseEquivalence(cursor, inPattern);
  cursor.leave(depth);
  return { kind, binders, where, body, span: cursor.since(first) };
}

function parseComparison(cursor: Cursor, inPattern: boolean): Node {
  const first = cursor.peek();
  let node = parseExpression(cursor);
  if (COMPARISONS.has(cursor.key())) {
    const operators: Comparison[] = [];
    const operands = [node];
    while (COMPARISONS.has(cursor.key())) {
      operators.push(cursor.next().text as Comparison);
      operands.push(parseExpression(cursor));
    }
    node = { kind: 'compare', operators, operands, span: cursor.since(first) };
  } else if (cursor.key() === 'in' && !(cursor.vocabulary && namesTrace(cursor))) {
    cursor.next();
    node = { kind: 'member', operands: [node, parseRangeOrExpression(cursor)], span: cursor.since(first) };
  }
  if (!cursor.vocabulary) return node;
  return (!inPattern && parseOnTrace(cursor, first, node)) || parseSuffix(cursor, first, node);
}
