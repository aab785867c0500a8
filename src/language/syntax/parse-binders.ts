import type { Comparison } from '../../model/formula.js';
import type { Cursor } from './cursor.js';
import { parseExpression, parseRangeOrExpression } from './descend.js';
import { BUILTIN_SORTS, COMPARISONS } from './keywords.js';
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
    if (sort && isWord(sort, 'trace')) cursor.traceVariables.push(word.name);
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
  if (BUILTIN_SORTS.has(cursor.key(1)) && COMPARISONS.has(following)) return cursor.key(cursor.pastOperand(3)) === ':';
  const named = cursor.peek(1).kind === 'variable' || BUILTIN_SORTS.has(cursor.key(1));
  return (named && AFTER_SORT.has(following) && !cursor.opensArguments(2)) || rangeFollows(cursor, 1);
}

function rangeFollows(cursor: Cursor, ahead: number): boolean {
  for (;;) {
    while (cursor.key(ahead) === '-') ahead++;
    ahead = cursor.pastOperand(ahead);
    if (!ARITHMETIC.has(cursor.key(ahead))) return cursor.key(ahead) === 'to';
    ahead++;
  }
}
