import type { Comparison } from '../../model/formula.js';
import type { Cursor } from './cursor.js';
import { parseExpression, parseRangeOrExpression } from './descend.js';
import { BUILTIN_SORTS, COMPARISONS, SORTS_OF_PAPERS } from './keywords.js';
import { isWord, type Binder, type Node } from './tree.js';

const AFTER_SORT = new Set([':', ',', '[', '(', 'where', 'forall', 'exists', 'each', 'every', 'when']);
const ARITHMETIC = new Set(['+', '-', '*', '/', '^', 'mod']);

/** `A, K: 1 to 3, u < t`. In a quantifier or a rule, a colon may also be the one that opens the body. */
export function parseBinders(cursor: Cursor, colon: 'sort' | 'sort or body'): Binder[] {
  let shared: Node | undefined;
  if (cursor.vocabulary && (cursor.key() === 'traces' || cursor.key() === 'trace') && cursor.isWord(1)) {
    shared = { kind: 'name', spelling: 'name', name: 'trace', args: [], span: cursor.since(cursor.next()) };
  }
  const binders: Binder[] = [];
  do {
    const word = cursor.word('a variable');
    let sort = shared;
    if (cursor.key() === 'in' || (cursor.key() === ':' && (colon === 'sort' || sortFollows(cursor)))) {
      cursor.next();
      sort =
        cursor.key(1) === '(' && colon !== 'sort' && !rangeFollows(cursor, 0)
          ? bareName(cursor)
          : parseRangeOrExpression(cursor);
    }
    if (sort && (isWord(sort, 'trace') || isWord(sort, 'TRACE'))) cursor.traceVariables.push(word.name);
    const bounded = COMPARISONS.has(cursor.key());
    const bound = bounded ? { operator: cursor.next().text as Comparison, limit: parseExpression(cursor) } : undefined;
    binders.push({ ...word, sort, bound });
  } while (cursor.accept(',') && !isQuantifier(cursor.key()));
  return binders;
}

export function isQuantifier(key: string): key is 'forall' | 'exists' {
  return key === 'forall' || key === 'exists';
}

function bareName(cursor: Cursor): Node {
  const spelling = cursor.peek().kind === 'variable' ? 'variable' : 'name';
  return { kind: 'name', spelling, args: [], ...cursor.word('a sort') };
}

function sortFollows(cursor: Cursor): boolean {
  const following = cursor.key(2);
  if (following === '.' && !cursor.vocabulary) return AFTER_SORT.has(cursor.key(4));
  if (BUILTIN_SORTS.has(cursor.key(1)) && COMPARISONS.has(following)) return cursor.key(cursor.pastOperand(3)) === ':';
  const { kind, text } = cursor.peek(1);
  if (kind === 'variable' && SORTS_OF_PAPERS.has(text) && COMPARISONS.has(following)) return boundFollows(cursor, 3);
  const named = kind === 'variable' || BUILTIN_SORTS.has(cursor.key(1));
  if (named && AFTER_SORT.has(following) && !cursor.opensArguments(2)) return true;
  return (kind === 'variable' && opensBody(cursor, 2)) || rangeFollows(cursor, 1);
}

/** Papers write `∀x ∃y [...]`, `∀x:SORT p(x)` and `∀t state(γ, t) |= p`, with no colon before the body. */
export function bodyFollows(cursor: Cursor, binders: readonly Binder[]): boolean {
  const key = cursor.key();
  if (isQuantifier(key) || key === '[' || key === '(' || key === 'not' || satisfiesFollows(cursor)) return true;
  return binders.at(-1)?.sort !== undefined && opensBody(cursor, 0);
}

/** Whether `state(...) |=` or `state(...) |≠` stands here. */
export function satisfiesFollows(cursor: Cursor): boolean {
  return cursor.key() === 'state' && ['|=', '|≠'].includes(cursor.key(cursor.pastOperand(0)));
}

function opensBody(cursor: Cursor, ahead: number): boolean {
  const key = cursor.key(ahead);
  return (
    key === '[' || key === '(' || (cursor.peek(ahead).kind === 'name' && key !== 'iff' && cursor.startsOperand(ahead))
  );
}

/** In `∃u:TIME > t + 1 [...]`, a body follows the comparison, which therefore is not the body itself. */
function boundFollows(cursor: Cursor, ahead: number): boolean {
  const past = pastArithmetic(cursor, ahead);
  return cursor.key(past) === ':' || opensBody(cursor, past);
}

function rangeFollows(cursor: Cursor, ahead: number): boolean {
  return cursor.key(pastArithmetic(cursor, ahead)) === 'to';
}

function pastArithmetic(cursor: Cursor, ahead: number): number {
  for (;;) {
    while (cursor.key(ahead) === '-') ahead++;
    ahead = cursor.pastOperand(ahead);
    if (!ARITHMETIC.has(cursor.key(ahead))) return ahead;
    ahead++;
  }
}
