import { fail, type Span } from '../../core/diagnostic.js';
import { makeAtom, type Compound } from '../../core/term.js';
import type { AtomExpr, Expr } from '../../model/formula.js';
import { FALSE, TRUE, UNKNOWN } from '../../trace/table.js';
import { ALWAYS, and, compare, not, or, order, type AtomGoal, type Goal, type Moment } from '../logic/goal.js';
import { linearOf, valueOf, type Linear } from '../logic/linear.js';
import { code, lookup, variable, type Value } from '../logic/value.js';
import { just, suchThat, chain, together, type Cases } from './cases.js';
import { lowerExpr, type Context, type Scope } from './context.js';
import { isInSpan } from './traces.js';

export function momentOf({ moment }: Scope, span: Span | undefined): Moment {
  return (
    moment ??
    fail('no-time', 'This reads the trace, but does not say when.', {
      span,
      suggestion: 'Give a time, as in: p at t. Or use a pattern, as in: always p.',
    })
  );
}

/** The atom is true, or it is false. Where it is unknown, neither goal holds. */
export function lowerAtom(atom: AtomExpr, truth: boolean, scope: Scope): Goal {
  const { context } = scope;
  const moment = momentOf(scope, atom.span);
  const cases = argumentsOf(atom.args, scope);
  const rows = (args: readonly Value[], ...truths: number[]): Goal => rowsOf(atom, args, truths, scope);
  if (truth) return suchThat(cases, (args) => rows(args, TRUE));
  const closure = context.closureOf(atom.name, atom.args.length);
  const inSpan = isInSpan(moment, context);
  if (closure === 'all') return and(inSpan, not(suchThat(cases, (args) => rows(args, TRUE, UNKNOWN))));
  const recorded = suchThat(cases, (args) => {
    if (closure === 'none') return rows(args, FALSE);
    const byDefault = and(inSpan, not(rows(args, TRUE, UNKNOWN)), isClosed(atom.name, args, moment.trace, context));
    return or(rows(args, FALSE), byDefault);
  });
  return or(recorded, and(inSpan, not(suchThat(cases, () => ALWAYS))));
}

/** `mood(A)` */
export function lowerStateValue(atom: AtomExpr, scope: Scope): Cases {
  return chain(argumentsOf(atom.args, scope), (args) => {
    const value = scope.context.fresh();
    return just(linearOf(value), [rowsOf(atom, [...args, variable(value)], [TRUE], scope)], [value]);
  });
}

function rowsOf({ name, span }: AtomExpr, args: readonly Value[], truths: readonly number[], scope: Scope): Goal {
  const mask = truths.reduce((bits, truth) => bits | (1 << truth), 0);
  const goal: AtomGoal = {
    kind: 'atom',
    name,
    args,
    truths: mask,
    moment: momentOf(scope, span),
    isInRule: scope.obeyed !== undefined,
    span,
  };
  scope.context.atoms.push(goal);
  return goal;
}

/** A time among the arguments is read from a row, and then compared. */
function argumentsOf(args: readonly Expr[], scope: Scope): Cases<readonly Value[]> {
  const asValue = (value: Linear): Cases<Value> => {
    if (value.times.length === 0 || valueOf(value).kind === 'variable')
      return just(scope.context.withParameters(valueOf(value)));
    const read = scope.context.fresh();
    return just(variable(read), [order(linearOf(read), '=', value)], [read]);
  };
  return together(args.map((arg) => chain(lowerExpr(arg, scope), asValue)));
}

function isClosed(name: string, args: readonly Value[], trace: Value, context: Context): Goal {
  const test = (pair: number): number => {
    const { world } = context;
    if (Number.isNaN(pair)) return NaN;
    const [run, ...terms] = (world.terms.decode(pair) as Compound).args;
    return Number(world.run(world.terms.encode(run))?.trace.isClosed(makeAtom(name, terms)));
  };
  return compare(
    lookup(test, { kind: 'compound', functor: context.world.terms.encode(name), args: [trace, ...args] }),
    '=',
    code(1),
  );
}
