import { coverage, isPatternVariable, type Pattern } from '../../core/pattern.js';
import {
  constant,
  TRUE,
  type AtomExpr,
  type Expr,
  type Formula,
  type RuleFrame,
  type Sort,
  type Variable,
} from '../../model/formula.js';
import type { Consequent } from '../../model/model.js';
import { hasKind, type Node } from '../../model/walk.js';
import { all, any, at, call, exists, forall, implies, is, not, own, quote, quoted, type Expanded } from './build.js';

const T = own('t');

/** The consequent holds for a length from its onset. A draw may come out any way, so a condition on one obliges nothing. */
export function effectOf(consequent: Consequent, onset: Expr, length: Expr, model: RuleFrame): Formula {
  const inner = (part: Consequent): Formula => effectOf(part, onset, length, model);
  switch (consequent.kind) {
    case 'all':
      return all(...consequent.parts.map(inner));
    case 'each':
      return draws(consequent.guard)
        ? TRUE
        : forall(consequent.variables, implies(consequent.guard, inner(consequent.body)));
    case 'if': {
      const { condition, then, otherwise, span } = consequent;
      if (draws(condition)) return otherwise ? { ...any(inner(then), inner(otherwise)), span } : TRUE;
      const when = (guard: Formula, body: Consequent): Formula => inner({ kind: 'each', variables: [], guard, body });
      return all(when(condition, then), otherwise && when(not(condition), otherwise));
    }
    case 'choice': {
      const options = consequent.options.map(({ weight, body }) =>
        all(draws(weight) ? undefined : is(weight, '>', constant(0)), inner(body)),
      );
      return { ...any(...options), span: consequent.span };
    }
    case 'literal': {
      const { atom, truth } = consequent;
      const span = consequent.span ?? atom.span;
      const state = quoted(truth ? madeTrue(atom) : madeFalse(atom, model), quote({ span }), span);
      const isPersistent = model.states.some(
        ({ name, arity, persistent }) => persistent && name === atom.name && arity === atom.args.length,
      );
      const times = isPersistent ? [is(T, '=', onset)] : [is(onset, '<=', T), is(T, '<', call('+', onset, length))];
      return forall([T], implies(all(...times), at(state, T)));
    }
  }
}

function draws(node: Node): boolean {
  return hasKind(node, 'draw');
}

/** A value that is computed or drawn is read from the trace, and then compared with what it should be. */
function madeTrue(atom: AtomExpr): Formula {
  const found: Variable[] = [];
  const tests: Formula[] = [];
  const read = (arg: Expr, isLast: boolean): Expr => {
    if (arg.kind === 'compound') return { ...arg, args: readAll(arg.args, isLast) };
    const isComputed = isLast && !['constant', 'variable', 'parameter'].includes(arg.kind);
    if (!isComputed && !draws(arg)) return arg;
    const value = own(`_${found.length}`, 'any');
    found.push(value);
    tests.push({ ...is(value, '=', arg), isApproximate: true } as Expanded);
    return value;
  };
  const readAll = (args: readonly Expr[], isLast: boolean): Expr[] =>
    args.map((arg, i) => read(arg, isLast && i === args.length - 1));
  const made: Formula = { kind: 'atom', atom: { ...atom, args: readAll(atom.args, true) } };
  return found.length === 0 ? made : exists(found, made, ...tests);
}

/** In a classic model, which declares no states, making a closed-world atom false has no effect. */
function madeFalse(atom: AtomExpr, { states, closed }: RuleFrame): Formula {
  const { name, args } = atom;
  const covered = states.length > 0 ? 'none' : coverage(closed, name, args.length);
  if (covered === 'all' || args.some(draws)) return TRUE;
  const made = not({ kind: 'atom', atom });
  if (covered === 'none') return made;
  return any(made, {
    kind: 'member',
    value: { kind: 'compound', name, args },
    sort: { kind: 'union', sorts: closed.map(sortOfPattern) },
  });
}

function sortOfPattern(pattern: Pattern): Sort {
  if (typeof pattern !== 'object') return { kind: 'listed', members: [pattern] };
  return isPatternVariable(pattern)
    ? { kind: 'any' }
    : { kind: 'compound', functor: pattern.name, args: pattern.args.map(sortOfPattern) };
}
