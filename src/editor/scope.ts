// The scopes of variables, told from the tokens alone, since a declaration that is being typed cannot be parsed.
import { BUILTIN_SORTS, COMPARISONS, RESERVED_WORDS } from '../language/syntax/keywords.js';
import type { Declaration, Layout } from './layout.js';
import { AGGREGATES } from './words.js';

/** The token that declares a variable, and the tokens among which it is known. */
export interface Binder {
  readonly index: number;
  readonly first: number;
  readonly limit: number;
}

/** In these, a variable is declared by being used. */
const WITH_FREE_VARIABLES = new Set(['rule', 'define', 'given', 'draw', 'closed']);

export function hasFreeVariables({ keyword }: Declaration): boolean {
  return WITH_FREE_VARIABLES.has(keyword);
}

/** Of two with one name that reach a token, the later is the inner one. */
export function bindersIn(layout: Layout, { keyword, first, body, limit }: Declaration): Binder[] {
  const binders: Binder[] = [];
  const declare = (start: number, from: number, to: number): void => {
    for (const index of listedAt(layout, start, to)) binders.push({ index, first: from, limit: to });
  };
  if ((keyword === 'function' || keyword === 'property') && layout.key(body + 1) === '(')
    declare(body + 2, first, limit);
  for (let at = body; at < limit; at++) {
    const [key, opener] = [layout.key(at), layout.openerOf(at)];
    const end = opener < 0 ? limit : layout.closerOf(opener);
    if (key === 'forall') declare(at + 1, at, end);
    else if (key === 'exists') declare(at + 1, at, nextArrow(layout, at, end));
    else if (key === 'for' && keyword === 'rule' && at <= body + 1) declare(at + 1, first, limit);
    else if (key === 'for' && opener > 0 && AGGREGATES.has(layout.key(opener - 1))) declare(at + 1, opener, end);
    else if (key === '(' && layout.key(at - 1) === 'count' && layout.key(at + 2) !== '(' && layout.key(at + 2) !== ')')
      declare(at + 1, at, layout.closerOf(at));
  }
  return binders.sort((a, b) => a.first - b.first);
}

function nextArrow(layout: Layout, at: number, limit: number): number {
  while (at < limit && layout.key(at) !== '->>') at++;
  return at;
}

/** The variables in `A, K: 1 to 3, u < t`. */
function listedAt(layout: Layout, start: number, limit: number): number[] {
  const opener = layout.openerOf(start);
  const found: number[] = [];
  let at = /^traces?$/.test(layout.key(start)) && layout.isWord(start + 1) ? start + 1 : start;
  while (at < limit && layout.isWord(at) && !RESERVED_WORDS.has(layout.key(at))) {
    found.push(at++);
    const namesSort = /variable|number/.test(layout.tokens[at + 1]?.kind) || BUILTIN_SORTS.has(layout.key(at + 1));
    if ((layout.key(at) === ':' && namesSort) || layout.key(at) === 'in' || COMPARISONS.has(layout.key(at))) {
      const isInside = (index: number): boolean => layout.openerOf(index) > opener;
      const ends = (key: string): boolean => [',', ':', '[', '->>'].includes(key) || RESERVED_WORDS.has(key);
      for (at++; at < limit && (isInside(at) || (layout.openerOf(at) === opener && !ends(layout.key(at))));) at++;
    }
    if (layout.key(at++) !== ',') break;
  }
  return found;
}
