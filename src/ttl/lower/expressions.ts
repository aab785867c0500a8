import { fail } from '../../core/diagnostic.js';
import { FIRST_SYMBOL } from '../../core/term-table.js';
import type { Expr } from '../../model/formula.js';
import { ALWAYS, not, order, type Goal } from '../logic/goal.js';
import { plain, valueOf, type Linear } from '../logic/linear.js';
import { builtin, code, hasDraw, isConstant, ZERO, type Value } from '../logic/value.js';
import { lowerAggregate } from './aggregates.js';
import { apply } from './arithmetic.js';
import { lowerStateValue } from './atoms.js';
import { either, just, merged, provided, suchThat, chain, together, type Cases } from './cases.js';
import { lowerExpr, lowerFormula, valueOfName, withNames, type Context, type Scope } from './context.js';
import { lowerEdge, lowerMeasure, lowerStatistic } from './measures.js';
import { lowerParameter } from './parameters.js';
import { boundOf, scopesAt, traceOf } from './traces.js';

export function casesOfExpr(expr: Expr, scope: Scope): Cases {
  const { context } = scope;
  context.spend(expr.span);
  const all = (args: readonly Expr[]): Cases<readonly Linear[]> => together(args.map((arg) => lowerExpr(arg, scope)));
  switch (expr.kind) {
    case 'constant':
      return just(context.constant(expr.value));
    case 'variable':
      return valueOfName(expr.name, scope, expr.span);
    case 'now':
    case 'period':
      return valueOfName(`#${expr.kind}`, scope, expr.span);
    case 'compound':
      return chain(all(expr.args), (args) => just(plain(compound(expr.name, args.map(valueOf), context))));
    case 'builtin':
      return chain(all(expr.args), (args) => {
        context.spend(expr.span);
        const scalesTime = (expr.name === '*' || expr.name === '/') && args.some(({ times }) => times.length > 0);
        const known = (arg: Linear): Linear =>
          scalesTime && arg.times.length === 0 && isConstant(arg.rest) ? plain(context.withParameters(arg.rest)) : arg;
        return apply(expr.name, args.map(known), expr.span);
      });
    case 'call': {
      const { parameters, body } = expr.definition;
      return chain(all(expr.args), (args) =>
        lowerExpr(
          body,
          withNames(
            scope,
            parameters.map((name, i) => [name, () => just(args[i])]),
          ),
        ),
      );
    }
    case 'if': {
      const before = context.drawnComparisons;
      const condition = lowerFormula(expr.condition, scope);
      const isDrawn = context.drawnComparisons > before;
      const [then, otherwise] = [lowerExpr(expr.then, scope), lowerExpr(expr.otherwise, scope)];
      if (isDrawn) return [...then, ...otherwise];
      const cases = either(condition, then, otherwise);
      return context.drawnComparisons > before ? cases : merged(cases, context);
    }
    case 'fallback': {
      // The value is lowered twice, so a chain has to nest to the right.
      const { value: first } = expr;
      if (first.kind === 'fallback')
        return lowerExpr({ ...first, fallback: { ...expr, value: first.fallback } }, scope);
      const isAbsent = not(suchThat(lowerExpr(expr.value, scope), isPresent));
      const present = chain(lowerExpr(expr.value, scope), (value) => just(value, [isPresent(value)]));
      return merged([...present, ...provided(isAbsent, lowerExpr(expr.fallback, scope))], context);
    }
    case 'value':
      return lowerStateValue(expr.atom, scope);
    case 'aggregate':
      return lowerAggregate(expr, scope);
    case 'at':
      return chain(scopesAt(expr, scope), (inner) => lowerExpr(expr.value, inner));
    case 'parameter':
      return just(plain(lowerParameter(expr, scope)));
    case 'bound':
      return just(boundOf(expr.side, expr.trace ? traceOf(expr, scope) : scope.trace, context));
    case 'measure':
      return lowerMeasure(expr, scope);
    case 'statistic':
      return lowerStatistic(expr, scope);
    case 'edge':
      return lowerEdge(expr, scope);
    case 'piece':
      return chain(lowerExpr(expr.arg, scope), (arg) => just(plain(pieceQuery(expr.query, valueOf(arg), context))));
    case 'last-piece':
      return just(plain({ kind: 'lookup', apply: () => context.pieces().last, args: [ZERO] }));
    case 'margin':
      return fail(
        'undecidable',
        'A margin is a measure of a whole run, and cannot stand in a property or use a variable.',
        {
          span: expr.span,
          suggestion: 'Quantify inside it, as in: margin of (forall A: calm(A))',
        },
      );
    case 'draw':
      if (!scope.obeyed) fail('undecidable', 'A property cannot draw a random number.', { span: expr.span });
      return chain(all(expr.args), (args) => {
        const [first, second] = args.map(valueOf);
        const isBounded = expr.distribution === 'uniform';
        return just(
          plain({ kind: 'draw', isBounded, args: [first, isBounded ? second : builtin('+', [first, second])] }),
        );
      });
  }
}

/** What is computed or looked up may be absent, and then equals nothing, not even itself. */
function isPresent({ rest }: Linear): Goal {
  return rest.kind === 'variable' || hasDraw(rest) ? ALWAYS : order(plain(rest), '=', plain(rest));
}

function compound(name: string, args: readonly Value[], { world: { terms } }: Context): Value {
  const functor = terms.encode(name);
  const codes = args.flatMap((arg) => (arg.kind === 'code' && !Number.isNaN(arg.code) ? [arg.code] : []));
  return codes.length === args.length ? code(terms.compound([functor, ...codes])) : { kind: 'compound', functor, args };
}

function pieceQuery(query: 'begin' | 'end' | 'interval', arg: Value, context: Context): Value {
  if (query !== 'interval') return { kind: 'piece', side: query, args: [arg] };
  const holding = (time: number): number =>
    time < FIRST_SYMBOL ? context.pieces().holding(context.world.resolution.round(time)) : NaN;
  return { kind: 'lookup', apply: holding, args: [arg] };
}
