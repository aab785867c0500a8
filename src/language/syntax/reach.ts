import type { Cursor } from './cursor.js';
import { isQuantifier } from './parse-binders.js';
import { isWord, type Binder } from './tree.js';

const OPENING = new Set(['(', '[']);
const CLOSING = new Set([')', ']']);

/**
 * In a paper, `∃t:TIME [p] ⇒ q` says that q follows if there is such a time: the square brackets end the quantifier.
 * Elsewhere it reaches as far right as it can, and so it does in a paper that goes on to use its variable.
 * The cursor is at the quantifier's body.
 */
export function endsAtBracket(cursor: Cursor, binders: readonly Binder[]): boolean {
  const isOfPaper = ({ sort }: Binder): boolean =>
    ['TRACE', 'TIME'].some((name) => sort && isWord(sort, name) && cursor.vocabulary?.isSort?.(name) === false);
  cursor.isFromPaper ||= binders.some(isOfPaper);
  if (!cursor.isFromPaper || cursor.key(-1) === ':' || !(cursor.key() === '[' || isQuantifier(cursor.key())))
    return false;

  const unseen = new Set(binders.map(({ name }) => name));
  let [open, isPast] = [0, false];
  for (let ahead = 0; cursor.peek(ahead).kind !== 'end' && open >= 0; ahead++) {
    const [key, { kind, text }] = [cursor.key(ahead), cursor.peek(ahead)];
    if (OPENING.has(key)) open++;
    else if (CLOSING.has(key)) isPast = (--open === 0 && key === ']') || isPast;
    else if (isPast && (kind === 'name' || kind === 'variable') && unseen.delete(text)) {
      const isDeclaredAnew = isQuantifier(cursor.key(ahead - 1)) || cursor.key(ahead + 1) === ':';
      if (!isDeclaredAnew) return false;
    }
  }
  return isPast;
}
