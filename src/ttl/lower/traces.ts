import { fail } from '../../core/diagnostic.js';
import { didYouMean } from '../../core/suggest.js';
import { formatTerm } from '../../core/term.js';
import type { Expr, Located, OnTrace } from '../../model/formula.js';
import { compare, ALWAYS, and, order, type Goal, type Moment } from '../logic/goal.js';
import { plain, soleVariable, valueOf, type Linear } from '../logic/linear.js';
import { lookup, ZERO, type Value } from '../logic/value.js';
import { chain, just, unconditional, type Cases } from './cases.js';
import { lowerExpr, type Context, type Scope } from './context.js';

type Side = 'start' | 'end';

/** The trace that a node names, or else the one that its surroundings are about. */
export function traceOf(node: OnTrace & Located, scope: Scope): Value {
  if (node.trace) return namedTrace(node.trace, scope);
  return (
    scope.trace ??
    fail('which-trace', 'This does not say which trace it is about, though the property is about several.', {
      span: node.span,
      suggestion: 'Name the trace, as in: p at t in g, always p in g, or g.rate.',
    })
  );
}

function namedTrace(expr: Expr, scope: Scope): Value {
  const { world } = scope.context;
  const known =
    unconditional(lowerExpr(expr, scope)) ??
    fail('unknown-trace', 'A trace is given by a variable or a name.', { span: expr.span });
  scope.context.tieToTrace();
  const value = scope.context.withParameters(valueOf(known));
  if (value.kind !== 'code' || world.run(value.code)) return value;
  const name = formatTerm(world.terms.decode(value.code));
  const given = world.runs.slice(0, 8).map((run) => formatTerm(world.terms.decode(run.code)));
  return fail('unknown-trace', `None of the traces is ${name}.`, {
    span: expr.span,
    notes: [{ message: `They are ${given.join(', ')}${world.runs.length > given.length ? ' and more' : ''}.` }],
    suggestion: /^trace\d+$/.test(name) ? 'Give more traces.' : didYouMean(name, world.names.map(formatTerm)),
  });
}

/** A number that is rounded as a time wherever it is used. */
export function timed(time: () => number): Linear {
  return plain(lookup(time, ZERO, true));
}

/** Where no trace is meant, the bound of the span that all of them share. */
export function boundOf(side: Side, trace: Value | undefined, context: Context): Linear {
  if (!trace || context.world.hasOneSpan) return timed(() => context.world.common[side]);
  return plain(lookup((name) => context.world.run(name)?.trace[side] ?? NaN, trace, true));
}

export function withinSpan(time: Linear, trace: Value | undefined, context: Context): Goal {
  return and(order(boundOf('start', trace, context), '<=', time), order(time, '<', boundOf('end', trace, context)));
}

/** A time variable by itself is kept within the span of each trace that it is used on, by its declaration. */
export function isInSpan({ time, piece, trace }: Moment, context: Context): Goal {
  if (soleVariable(time)?.isTime) return ALWAYS;
  if (piece?.kind !== 'variable' || piece.variable.grid !== 'pieces') return withinSpan(time, trace, context);
  if (context.world.hasOneSpan) return ALWAYS;
  // As bounds on the number of the piece, so that a search for one outside the span goes straight there.
  const pieceAt = (side: Side): Value => ({
    kind: 'lookup',
    apply: (name) => context.pieces().firstFrom(context.world.run(name)?.trace[side] ?? NaN),
    args: [trace],
  });
  return and(compare(pieceAt('start'), '<=', piece), compare(piece, '<', pieceAt('end')));
}

/** The scope of what is read at a node's time, in its trace. */
export function scopesAt(node: OnTrace & Located & { time: Expr; numbered?: boolean }, scope: Scope): Cases<Scope> {
  const trace = traceOf(node, scope);
  return chain(lowerExpr(node.time, { ...scope, trace }), (time) => {
    if (!node.numbered) return just(scopeAt({ trace, time, isWritten: true }, scope));
    const piece = valueOf(time);
    return just(
      scopeAt({ trace, time: plain({ kind: 'piece', side: 'begin', args: [piece] }), piece, isWritten: true }, scope),
    );
  });
}

export function scopeAt(moment: Moment, scope: Scope): Scope {
  const { context } = scope;
  const sole = moment.piece ? undefined : soleVariable(moment.time);
  if (sole?.domain?.kind === 'integer') sole.grid = 'whole';
  if (context.isClassic && sole?.declaration && sole.domain?.kind === 'real')
    context.timesAmongReals.add(sole.declaration);
  context.moments.push(moment);
  return { ...scope, trace: moment.trace, moment, excusesPending: false };
}
