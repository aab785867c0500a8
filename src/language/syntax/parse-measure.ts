import type { Comparison } from '../../model/formula.js';
import type { Cursor } from './cursor.js';
import { parseExpression, parseFormula, parseLiteral, parsePrimary, parseStateFormula, parseTime } from './descend.js';
import { BUILTIN_SORTS, COMPARISONS } from './keywords.js';
import type { Token } from './lexer.js';
import type { Clauses, Node, TemporalForm } from './tree.js';

export function temporal(cursor: Cursor, first: Token, form: TemporalForm, operands: Node[], clauses: Clauses): Node {
  return { kind: 'temporal', ...form, operands, clauses, span: cursor.since(first) };
}

/** Tells `in g` from `in Agent` and `in 1 to 5`. */
export function namesTrace(cursor: Cursor): boolean {
  const { kind, text } = cursor.peek(1);
  if (kind === 'variable') return cursor.traceVariables.includes(text);
  return cursor.isWord(1) && !BUILTIN_SORTS.has(cursor.key(1)) && cursor.key(2) !== 'to';
}

export function parseTrace(cursor: Cursor): Node | undefined {
  return cursor.key() === 'in' && cursor.isWord(1) ? cursor.after('in', parsePrimary) : undefined;
}

/** `at t in g`, if it follows. */
export function parseAt(cursor: Cursor, first: Token, operand: Node, truth?: 'true' | 'false' | 'unknown'): Node {
  if (!cursor.accept('at')) return operand;
  const time = parseTime(cursor);
  return temporal(cursor, first, { form: 'at', truth }, [operand], { time, trace: parseTrace(cursor) });
}

/**
 * `first time p`, `peak of x`, `g.rate` and their like. The operand is one atom or one comparison of a value, so that
 * `duration of p > 3` compares the duration. A measure that stands `alone` takes a whole formula.
 */
export function parseMeasure(cursor: Cursor, alone = false): Node | undefined {
  const first = cursor.peek();
  if (cursor.isWord() && cursor.key(1) === '.' && cursor.isWord(2)) {
    const trace = parsePrimary(cursor);
    cursor.next();
    return temporal(cursor, first, { form: 'field', name: cursor.next().text }, [], { trace });
  }
  const inTime = cursor.accept('time', 'margin', 'of');
  if (inTime || (startsMargin(cursor) && cursor.accept('margin', 'of')))
    return temporal(
      cursor,
      first,
      { form: 'margin', inTime },
      [alone ? parseMargined(cursor) : parsePrimary(cursor)],
      {},
    );
  const form = acceptMeasure(cursor);
  if (!form) return undefined;
  const operand = form.form === 'statistic' ? parsePrimary(cursor) : parseMeasured(cursor, alone);
  const clauses: Clauses = {};
  if (form.form === 'edge') {
    cursor.expect('at');
    clauses.time = parseTime(cursor);
  } else if (cursor.accept('from')) {
    clauses.from = parseTime(cursor);
    clauses.to = cursor.after('to', parseTime);
  }
  return temporal(cursor, first, form, [operand], { ...clauses, trace: parseTrace(cursor) });
}

/** In `x settles within margin of 3`, the word is a name of the model's own. */
function startsMargin(cursor: Cursor): boolean {
  if (cursor.key() !== 'margin' || cursor.key(1) !== 'of') return false;
  const { tokens } = cursor.stream;
  let at = cursor.index;
  while (at > 0 && !['settles', 'measure', 'property'].includes(tokens[at].text)) at--;
  return tokens[at].text !== 'settles';
}

/** A margin that stands alone takes a pattern without brackets. */
function parseMargined(cursor: Cursor): Node {
  const isOperand = cursor.key() === '(' || cursor.vocabulary?.isProperty(cursor.key());
  return isOperand ? parsePrimary(cursor) : parseFormula(cursor);
}

function acceptMeasure(cursor: Cursor): TemporalForm | undefined {
  const name = cursor.key();
  switch (name) {
    case 'first':
    case 'last':
      return cursor.accept(name, 'time') ? { form: 'measure', name } : undefined;
    case 'duration':
    case 'episodes':
      return cursor.accept(name, 'of') ? { form: 'measure', name } : undefined;
    case 'peak':
    case 'lowest':
    case 'mean':
      return cursor.accept(name, 'of') ? { form: 'statistic', name } : undefined;
    case 'start':
    case 'end':
      return cursor.accept(name, 'of') ? { form: 'edge', name } : undefined;
    case 'initial':
    case 'final':
      if (!cursor.startsOperand(1) || cursor.opensArguments(1) || cursor.peek(1).indent >= 0) return undefined;
      cursor.next();
      return { form: 'statistic', name };
    default:
      return undefined;
  }
}

function parseMeasured(cursor: Cursor, alone: boolean): Node {
  const first = cursor.peek();
  const following = cursor.key(cursor.pastOperand(cursor.key() === 'not' ? 1 : 0));
  if (alone && (following === 'and' || following === 'or' || COMPARISONS.has(following))) {
    return parseStateFormula(cursor);
  }
  if (cursor.key() === 'exists' || cursor.key() === 'forall') return parseLiteral(cursor, true);
  if (cursor.accept('not')) {
    const depth = cursor.enter();
    const operands = [parseMeasured(cursor, false)];
    cursor.leave(depth);
    return { kind: 'not', operands, span: cursor.since(first) };
  }
  let node = parsePrimary(cursor);
  if (
    node.kind === 'name' &&
    COMPARISONS.has(cursor.key()) &&
    cursor.vocabulary?.hasValue(node.name, node.args.length)
  ) {
    const operators = [cursor.next().text as Comparison];
    const other = cursor.key(cursor.pastOperand(0)) === 'at' ? parsePrimary(cursor) : parseExpression(cursor);
    node = { kind: 'compare', operators, operands: [node, other], span: cursor.since(first) };
  }
  return parseEvent(cursor, first, node);
}

/** `p becomes true`, `x rises`, if the words follow. */
export function parseEvent(cursor: Cursor, first: Token, operand: Node): Node {
  const becomes = cursor.accept('becomes');
  const name = cursor.key();
  if (becomes && name !== 'true' && name !== 'false') cursor.unexpected('"true" or "false"');
  if (!becomes && name !== 'rises' && name !== 'falls') return operand;
  cursor.next();
  return temporal(cursor, first, { form: 'event', name: name as 'true' | 'false' | 'rises' | 'falls' }, [operand], {});
}
