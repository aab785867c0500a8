import type { Cursor } from './cursor.js';
import { parseLiteral, parseStateFormula } from './descend.js';
import { PATTERN_WORDS } from './keywords.js';
import type { Token } from './lexer.js';
import { isQuantifier, satisfiesFollows } from './parse-binders.js';
import { parseExpression, parsePrimary, parseTime } from './parse-expression.js';
import { parseAt, parseEvent, parseTrace, temporal } from './parse-measure.js';
import { parseRuleBody } from './parse-rule.js';
import { childrenOf, type Clauses, type Node, type PatternName } from './tree.js';

const ENDS_OPERAND = new Set(['and', 'or', 'implies', 'iff', ',', 'within', 'for', 'between', 'after', 'up']);

function prefixAt(cursor: Cursor, ahead: number): string | undefined {
  const key = cursor.key(ahead);
  if (key === 'in') return cursor.key(ahead + 1) === 'order' ? key : undefined;
  if (key === 'no') return cursor.startsOperand(ahead + 1) && !cursor.opensArguments(ahead + 1) ? key : undefined;
  return PATTERN_WORDS.has(key) && cursor.startsOperand(ahead + 1) ? key : undefined;
}

function infixAt(cursor: Cursor, ahead: number): 'until' | 'since' | 'before' | undefined {
  const key = cursor.key(ahead);
  if (key !== 'until' && key !== 'since' && key !== 'before') return undefined;
  const isTerm = cursor.opensArguments(ahead + 1) && ['(', ',', '='].includes(cursor.key(ahead - 1));
  return !isTerm && cursor.startsOperand(ahead + 1) ? key : undefined;
}

/** Tells the `iff` of `p iff q` from a state of that name. */
function isConnective(cursor: Cursor, ahead: number): boolean {
  return (
    ahead > 1 && cursor.startsOperand(ahead + 1) && !cursor.opensArguments(ahead + 1) && !infixAt(cursor, ahead + 1)
  );
}

/** Whether what follows the connective at the cursor is a pattern or a named property. */
export function patternFollows(cursor: Cursor): boolean {
  let open = 0;
  let quantified = false;
  for (let ahead = 1; cursor.peek(ahead).kind !== 'end'; ahead++) {
    const key = cursor.key(ahead);
    if (prefixAt(cursor, ahead) || (infixAt(cursor, ahead) && open === 0 && cursor.key(ahead + 1) !== '(')) return true;
    if (key === 'settles' || (open === 0 && cursor.vocabulary?.isProperty(key))) return true;
    if (key === '(' || key === '[') open++;
    else if (key === ')' || key === ']') open--;
    else if (isQuantifier(key) || key === ':') quantified = key !== ':';
    if (
      open < 0 ||
      (open === 0 && !quantified && ENDS_OPERAND.has(key) && (key !== 'iff' || isConnective(cursor, ahead)))
    )
      break;
  }
  return false;
}

/** `always p`, `state(g, t) |= p` and the other forms that start with their own word. */
export function parsePrefixPattern(cursor: Cursor): Node | undefined {
  const key = satisfiesFollows(cursor) ? 'state' : prefixAt(cursor, 0);
  if (!key) return undefined;
  const depth = cursor.enter();
  const node = parseAfterPrefix(cursor, cursor.next());
  cursor.leave(depth);
  return node;
}

function parseAfterPrefix(cursor: Cursor, first: Token): Node {
  switch (first.text) {
    case 'state':
      return parseSatisfies(cursor, first);
    case 'obeys':
      return parseObeys(cursor, first);
    case 'in':
      cursor.next();
      return scoped(cursor, first, 'in-order', cursor.list(parseStateFormula));
    case 'no': {
      const later = parseStateFormula(cursor);
      cursor.expect('before', 'The pattern is: no alarm before warning');
      return scoped(cursor, first, 'not-before', [later, parseLiteral(cursor, true)]);
    }
    case 'whenever': {
      const trigger = parseStateFormula(cursor);
      const heldFor = parseLasting(cursor);
      cursor.expect(',', 'The pattern is: whenever p for 2, q within 3');
      return scoped(cursor, first, 'whenever', [trigger, parseStateFormula(cursor)], {
        heldFor,
        ...parseDeadline(cursor),
      });
    }
    case 'eventually':
      return scoped(cursor, first, 'eventually', [parseStateFormula(cursor)], parseDeadline(cursor));
    default:
      return scoped(cursor, first, first.text as PatternName, [parseStateFormula(cursor)]);
  }
}

function parseLasting(cursor: Cursor): Node | undefined {
  return cursor.accept('for', 'at', 'least') || cursor.accept('for') ? parseExpression(cursor) : undefined;
}

function parseDeadline(cursor: Cursor): Clauses {
  const lasting = parseLasting(cursor);
  const window = cursor.accept('within') ? parseWindow(cursor, parseExpression) : {};
  return { ...window, lasting: lasting ?? parseLasting(cursor) };
}

/** In `q within the last 10 at t`, the time belongs to all that precedes it. */
function parseLengthBeforeTime(cursor: Cursor): Node {
  return cursor.key(cursor.pastOperand(0)) === 'at' ? parsePrimary(cursor) : parseTime(cursor);
}

/** `10`, or `3 to 10` */
function parseWindow(cursor: Cursor, parseLength: (cursor: Cursor) => Node): Clauses {
  const first = parseLength(cursor);
  return cursor.accept('to') ? { notBefore: first, within: parseLength(cursor) } : { within: first };
}

function scoped(cursor: Cursor, first: Token, name: PatternName, operands: Node[], clauses: Clauses = {}): Node {
  const scope: Clauses = {};
  if (cursor.accept('between')) {
    scope.after = parseLiteral(cursor, true);
    cursor.expect('and');
    scope.before = parseLiteral(cursor, true);
  } else {
    scope.after = cursor.after('after', parseStateFormula);
    if (scope.after) scope.length = cursor.after('for', parseExpression);
    if (cursor.accept('up', 'to')) scope.before = parseStateFormula(cursor);
  }
  return temporal(cursor, first, { form: 'pattern', name }, operands, {
    ...clauses,
    ...scope,
    trace: parseTrace(cursor),
  });
}

function parseSatisfies(cursor: Cursor, first: Token): Node {
  const bracket = cursor.next();
  const place = parseExpression(cursor);
  const time = cursor.after(',', parseExpression);
  const part = cursor.after(',', parsePrimary);
  cursor.close(bracket);
  const denied = cursor.next().text === '|≠';
  const clauses = time ? { trace: place, time, part } : { time: place };
  const holds = temporal(cursor, first, { form: 'at', truth: 'true' }, [parseLiteral(cursor, true)], clauses);
  return denied ? { kind: 'not', operands: [holds], span: holds.span } : holds;
}

function parseObeys(cursor: Cursor, first: Token): Node {
  const bracket = cursor.peek();
  const { vocabulary } = cursor;
  let rule;
  if (cursor.accept('(')) {
    cursor.vocabulary = undefined;
    rule = parseRuleBody(cursor, cursor.peek());
    cursor.vocabulary = vocabulary;
    cursor.close(bracket);
  } else {
    rule = cursor.word('the name of a rule');
  }
  return temporal(cursor, first, { form: 'obeys', rule }, [], { trace: parseTrace(cursor) });
}

/** `p until q` binds more tightly than `and`. Within a pattern only `since` can stand, and a scope is that pattern's. */
export function parseInfixPattern(cursor: Cursor, inPattern: boolean): Node {
  const first = cursor.peek();
  const left = parseLiteral(cursor, inPattern);
  const name = infixAt(cursor, 0);
  if (!name || (inPattern && name !== 'since')) return left;
  cursor.next();
  const operands = [left, parseLiteral(cursor, true)];
  return inPattern
    ? temporal(cursor, first, { form: 'pattern', name }, operands, {})
    : scoped(cursor, first, name, operands);
}

/** `calm in g` or `(calm and always p) in g`, if that is what follows. */
export function parseOnTrace(cursor: Cursor, first: Token, operand: Node): Node | undefined {
  const isAboutTrace = (node: Node): boolean =>
    node.kind === 'name'
      ? !!cursor.vocabulary?.isProperty(node.name)
      : node.kind === 'temporal'
        ? node.form === 'pattern' || node.form === 'obeys'
        : childrenOf(node).some(isAboutTrace);
  const trace =
    cursor.key() === 'in' &&
    (operand.kind === 'name' || operand.kind === 'group') &&
    isAboutTrace(operand) &&
    parseTrace(cursor);
  return trace ? temporal(cursor, first, { form: 'on-trace' }, [operand], { trace }) : undefined;
}

/** What may follow an atom or a comparison in a property. */
export function parseSuffix(cursor: Cursor, first: Token, operand: Node): Node {
  if (cursor.accept('is')) {
    const truth = cursor.key();
    if (truth !== 'true' && truth !== 'false' && truth !== 'unknown') cursor.unexpected('"true", "false" or "unknown"');
    cursor.next();
    if (cursor.key() !== 'at') cursor.unexpected('"at"', `Give the time, as in: p is ${truth} at t`);
    return parseAt(cursor, first, operand, truth as 'true' | 'false' | 'unknown');
  }
  if (cursor.accept('settles')) {
    cursor.expect('within', 'The pattern is: x settles within 0.01 of 0.5 by 40');
    const within = parseExpression(cursor);
    const target = cursor.after('of', parseExpression);
    return scoped(cursor, first, 'settles', [operand], { within, target, by: cursor.after('by', parseExpression) });
  }
  let state = parseEvent(cursor, first, operand);
  if (cursor.accept('within', 'the', 'last'))
    state = temporal(cursor, first, { form: 'recently' }, [state], parseWindow(cursor, parseLengthBeforeTime));
  return state === operand ? operand : parseAt(cursor, first, state);
}
