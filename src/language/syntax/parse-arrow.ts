// The ways in which papers write a rule's arrow, and the quantifiers around it.
import { fail } from '../../core/diagnostic.js';
import type { Cursor } from './cursor.js';
import type { Token } from './lexer.js';
import { parseBinders } from './parse-binders.js';
import { parseExpression } from './parse-expression.js';
import type { Binder, Node } from './tree.js';

const OPENING = new Set(['(', '[']);
const CLOSING = new Set([')', ']']);

/** Takes the `∀x:SORT [` of `∀x:SORT [p(x) →→ q(x)]`, where brackets hold the whole rule. */
export function parseOpening(cursor: Cursor): { quantified: Binder[]; brackets: Token[] } {
  const quantified: Binder[] = [];
  const brackets: Token[] = [];
  while (cursor.key() === 'forall' && arrowIsInBrackets(cursor)) {
    cursor.next();
    quantified.push(...parseBinders(cursor, 'sort or body'));
    cursor.accept(':');
    if (OPENING.has(cursor.key())) brackets.push(cursor.next());
  }
  return { quantified, brackets };
}

/** A bracket that is never closed does not count, since its own error says more. */
function arrowIsInBrackets(cursor: Cursor): boolean {
  let open = 0;
  let openAtArrow = 0;
  for (let ahead = 0; cursor.peek(ahead).kind !== 'end' && open >= 0; ahead++) {
    const key = cursor.key(ahead);
    if (key === '->>' && (openAtArrow = open) === 0) return false;
    if (OPENING.has(key)) open++;
    if (CLOSING.has(key) && --open === 0 && openAtArrow > 0) return true;
  }
  return false;
}

/** After an arrow: `[0, 0, 1, 1]`, `(0, 0, 1, 1)`, `_{0,0,1,1}` or a bare `0,0,1,1`. */
export function timingFollows(cursor: Cursor): boolean {
  if (cursor.key() === '[' || (cursor.peek().text === '_' && cursor.key(1) === '{')) return true;
  if (cursor.key() === '(') return cursor.key(2) === ',';
  if (cursor.peek().kind === 'number') return cursor.key(1) === ',';
  // Without an effect after them, four names are effects with commas in place of `and`.
  return [1, 3, 5].every((ahead) => cursor.key(ahead) === ',') && (cursor.key(7) === '[' || cursor.startsOperand(7));
}

export function parseTiming(cursor: Cursor): Node[] {
  const first = cursor.peek();
  let efgh: Node[];
  if (OPENING.has(cursor.key())) {
    cursor.next();
    efgh = cursor.list(parseExpression);
    cursor.close(first);
  } else if (cursor.key(1) === '{') {
    cursor.index += 2;
    efgh = cursor.list(parseExpression);
    cursor.expect('}');
  } else {
    efgh = cursor.list(parseBareTime);
  }
  if (efgh.length === 4) return efgh;
  return fail('syntax', `A rule's timing has four numbers, but this has ${efgh.length}.`, {
    span: cursor.since(first),
    suggestion:
      'They are the least and the greatest delay, how long the antecedent holds, and how long the consequent does.',
  });
}

/** One token, since in `→→e,f,g,h (p & q)` the bracket is the consequent's. */
function parseBareTime(cursor: Cursor): Node {
  const { kind, text } = cursor.peek();
  const node: Node =
    kind === 'number'
      ? { kind, value: Number(text), span: cursor.since(cursor.next()) }
      : { kind: 'name', spelling: kind as 'name', args: [], ...cursor.word('a number') };
  if (['+', '-', '*', '/', '^'].includes(cursor.key()))
    cursor.fail('A timing with arithmetic in it takes brackets.', 'As in: ->>[0, 0, 2 * dt, 1]');
  return node;
}
