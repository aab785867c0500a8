import { matches, type Pattern } from '../../core/pattern.js';
import { makeAtom, type Term } from '../../core/term.js';
import type { AtomExpr, Expr } from '../../model/formula.js';
import type { Consequent } from '../../model/model.js';
import { mapConsequent } from '../../model/walk.js';

/** Making a closed-world atom false has no effect, so an effect that can do nothing else becomes an empty one. */
export function withoutIdleEffects<Origin extends { readonly consequent: Consequent }>(
  origins: readonly Origin[],
  closed: readonly Pattern[],
): Origin[] {
  if (closed.length === 0) return [...origins];
  function prune(part: Consequent): Consequent {
    if (part.kind !== 'literal') return mapConsequent(part, (node) => node, prune);
    return part.truth || !closed.some((pattern) => covers(pattern, part.atom)) ? part : idle(part);
  }
  return origins.map((origin) => {
    const consequent = prune(origin.consequent);
    return consequent === origin.consequent ? origin : { ...origin, consequent };
  });
}

function idle({ span }: Consequent): Consequent {
  return { kind: 'all', parts: [], span };
}

/** Whether a pattern matches an atom under every binding. */
function covers(pattern: Pattern, { name, args }: AtomExpr): boolean {
  return matches(pattern, makeAtom(name, args.map(standIn)));
}

/** What is not known before the run stands as a name that no file can spell, so only a wildcard matches it. */
function standIn(expr: Expr): Term {
  if (expr.kind === 'constant') return expr.value;
  if (expr.kind === 'compound') return { name: expr.name, args: expr.args.map(standIn) };
  return `\0${expr.kind === 'variable' ? expr.name : expr.span?.from}`;
}
