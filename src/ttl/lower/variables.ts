import { fail } from '../../core/diagnostic.js';
import type { TermTable } from '../../core/term-table.js';
import { isMember } from '../../model/evaluate.js';
import type { Expr, Sort, Variable } from '../../model/formula.js';
import { NEVER, type AtomGoal, type Goal, type Moment } from '../logic/goal.js';
import { linearOf, valueOf, variablesOfLinear } from '../logic/linear.js';
import {
  builtin,
  code,
  isFiniteDomain,
  variable,
  variablesOfValue,
  type Domain,
  type Value,
  type Var,
} from '../logic/value.js';
import { mentions, termsInPlaceOf } from '../run/mentions.js';
import { just, unconditional } from './cases.js';
import { lowerExpr, withNames, type Context, type Scope } from './context.js';
import { boundOf, withinSpan } from './traces.js';

export interface Declared {
  readonly variables: readonly Var[];
  readonly scope: Scope;
  /** What the variables range over. It depends on how they are used, so it is asked after the body is lowered. */
  ranges(): Goal[];
}

export function declare(declarations: readonly Variable[], outer: Scope): Declared {
  const { context } = outer;
  const [firstAtom, firstMoment] = [context.atoms.length, context.moments.length];
  let scope = outer;
  const variables = declarations.map((declaration) => {
    const { name, sort } = declaration;
    const isTime = sort.kind === 'time' || context.timesAmongReals.has(declaration);
    const domain = isTime ? undefined : domainOf(sort, scope);
    const declared = context.fresh({
      declaration,
      isTime,
      domain,
      grid: sort.kind === 'interval' ? 'pieces' : undefined,
    });
    scope = withNames(scope, [[name, () => just(linearOf(declared))]]);
    return declared;
  });
  const firstInner = context.variableCount;
  const ranges = (): Goal[] =>
    variables.flatMap((each) => {
      const traces = tracesUsedWith(each, context.moments.slice(firstMoment), firstInner);
      if (each.isTime) return rangeOfTime(each, traces, context);
      const member: Goal = { kind: 'member', value: variable(each), domain: each.domain as Domain };
      if (member.domain.kind === 'interval' && context.world.start >= context.world.end) return [NEVER];
      if (isFiniteDomain(member.domain)) return [member];
      if (member.domain.kind === 'integer' && traces.length > 0) return [member, wholeTimes(each, traces, context)];
      const isPiece = ({ piece }: Moment): boolean => piece?.kind === 'variable' && piece.variable === each;
      if (context.moments.slice(firstMoment).some(isPiece))
        return [member, { kind: 'default-range', variable: each, domain: () => allPieces(context) }];
      const atoms = context.atoms.slice(firstAtom).filter((atom) => mentions(atom, each));
      return [member, ...termsInTrace(each, atoms, outer)];
    });
  return { variables, scope, ranges };
}

/** A trace that is declared further in stands for all of them, and is given as nothing. */
function tracesUsedWith(time: Var, moments: readonly Moment[], firstInner: number): (Value | undefined)[] {
  const traces = moments
    .filter((moment) => !moment.piece && variablesOfLinear(moment.time).includes(time))
    .map(({ trace }) => (variablesOfValue(trace).some(({ id }) => id >= firstInner) ? undefined : trace));
  const keyOf = (trace?: Value): unknown =>
    trace?.kind === 'variable' ? trace.variable : trace?.kind === 'code' ? trace.code : trace;
  return [...new Map(traces.map((trace) => [keyOf(trace), trace])).values()];
}

function rangeOfTime(time: Var, traces: readonly (Value | undefined)[], context: Context): Goal[] {
  const { world } = context;
  if (world.start >= world.end) return [NEVER];
  return world.hasOneSpan ? [] : traces.map((trace) => withinSpan(linearOf(time), trace, context));
}

/** An integer that is used as a time. Only in a classic file does that confine one which something else binds. */
function wholeTimes(counter: Var, traces: readonly (Value | undefined)[], context: Context): Goal {
  const [starts, ends] = (['start', 'end'] as const).map((side) =>
    traces.map((trace) => boundOf(side, trace, context).rest),
  );
  const low = starts.reduce((a, b) => builtin('max', [a, b]));
  const high = builtin('-', [builtin('ceiling', [ends.reduce((a, b) => builtin('min', [a, b]))]), code(1)]);
  const domain: Domain = { kind: 'range', low, high };
  if (context.isClassic && counter.grid) return { kind: 'member', value: variable(counter), domain };
  return { kind: 'default-range', variable: counter, domain: () => domain };
}

function allPieces(context: Context): Domain {
  context.tieToTrace();
  return { kind: 'range', low: code(0), high: code(context.pieces().last) };
}

/** For a variable without a sort, and for one that a state formula puts in an open atom, which no row can bind. */
function termsInTrace(of: Var, atoms: readonly AtomGoal[], { context, moment }: Scope): Goal[] {
  const isOpen = ({ name, args }: AtomGoal): boolean => context.closureOf(name, args.length) !== 'all';
  if (atoms.length === 0 || (of.domain?.kind !== 'any' && !(moment && atoms.some(isOpen)))) return [];
  let codes: number[] | undefined;
  const domain = (): Domain => {
    context.tieToTrace();
    return { kind: 'listed', codes: (codes ??= termsInPlaceOf(of, atoms, context)) };
  };
  return [{ kind: 'default-range', variable: of, domain }];
}

const LISTED = new WeakMap<TermTable, WeakMap<Sort, Domain>>();

export function domainOf(sort: Sort, scope: Scope, within: readonly Sort[] = []): Domain {
  const { world } = scope.context;
  const { terms } = world;
  if (within.includes(sort))
    return { kind: 'tested', test: (each) => !Number.isNaN(each) && isMember(terms.decode(each), sort) };
  const domainsOf = (sorts: readonly Sort[]): Domain[] => sorts.map((part) => domainOf(part, scope, [...within, sort]));
  switch (sort.kind) {
    case 'trace':
      scope.context.tieToTrace();
      return { kind: 'listed', codes: world.runs.map((run) => run.code) };
    case 'range':
      return { kind: 'range', low: rangeBound(sort.low, scope), high: rangeBound(sort.high, scope) };
    case 'compound':
      return { kind: 'compound', functor: terms.encode(sort.functor), parts: domainsOf(sort.args) };
    case 'union':
      return { kind: 'union', parts: domainsOf(sort.sorts) };
    case 'listed': {
      const known = LISTED.get(terms) ?? new WeakMap<Sort, Domain>();
      const domain = known.get(sort) ?? {
        kind: 'listed',
        codes: [...new Set(sort.members.map((member) => terms.encode(member)))],
      };
      LISTED.set(terms, known.set(sort, domain));
      return domain;
    }
    default:
      return { kind: sort.kind === 'time' ? 'real' : sort.kind };
  }
}

function rangeBound(bound: Expr, scope: Scope): Value {
  const value = unconditional(lowerExpr(bound, scope));
  if (value) return scope.context.withParameters(valueOf(value));
  return fail('undecidable', 'The bound of a range cannot read the trace.', {
    span: bound.span,
    suggestion: 'Declare the variable as an integer, and compare it with the bound in the formula.',
  });
}
