import { fail, type Span } from '../../core/diagnostic.js';
import { FIRST_SYMBOL } from '../../core/term-table.js';
import type { BuiltinName } from '../../model/builtins.js';
import type { Aggregate, AggregateName, Expr, Formula } from '../../model/formula.js';
import { ALWAYS, and, not, order, type Goal } from '../logic/goal.js';
import { linearOf, minus, plain, plus, scaled, valueOf, type Linear } from '../logic/linear.js';
import { builtin, code, isTimed, ZERO, type Value, type Var } from '../logic/value.js';
import { lowerStateValue } from './atoms.js';
import { either, just, merged, provided, single, suchThat, chain, together, type Cases } from './cases.js';
import { sober, withNames, type Context, type Scope } from './context.js';
import { lowerFormula } from './formulas.js';
import { lowerEdge, lowerMeasure, lowerStatistic } from './measures.js';
import { boundOf, lowerParameter, scopesAt, traceOf } from './traces.js';
import { declare } from './variables.js';

export function lowerExpr(expr: Expr, outer: Scope): Cases {
  const scope = sober(outer);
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
        return apply(expr.name, args, expr.span);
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
    case 'if':
      return merged(
        either(lowerFormula(expr.condition, scope), lowerExpr(expr.then, scope), lowerExpr(expr.otherwise, scope)),
        context,
      );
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
      return just(lowerParameter(expr, scope));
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
    case 'draw':
      return fail('undecidable', 'A property cannot draw a random number.', { span: expr.span });
  }
}

export function valueOfName(name: string, { names }: Scope, span?: Span): Cases {
  return names.get(name)?.() ?? fail('unbound-variable', `${name.replace('#', '')} has no meaning here.`, { span });
}

/** What is computed or looked up may be absent, and then equals nothing, not even itself. */
function isPresent({ rest }: Linear): Goal {
  return rest.kind === 'variable' ? ALWAYS : order(plain(rest), '=', plain(rest));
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

/** Times stay apart from the rest for as long as the arithmetic is linear, or linear case by case. */
export function apply(name: BuiltinName, args: readonly Linear[], span?: Span): Cases {
  const linear = args.some(({ times }) => times.length > 0) ? applyToTimes(name, args) : undefined;
  return linear ?? just(plain(builtin(name, args.map(valueOf), span)));
}

function applyToTimes(name: BuiltinName, args: readonly Linear[]): Cases | undefined {
  const [a, b] = args;
  const numberOf = ({ times, rest }: Linear): number | undefined =>
    times.length === 0 && rest.kind === 'code' && rest.code < FIRST_SYMBOL ? rest.code : undefined;
  switch (name) {
    case '+':
      return just(plus(a, b));
    case '-':
      return just(minus(a, b));
    case 'negate':
      return just(scaled(a, -1));
    case '*': {
      const factor = numberOf(a) ?? numberOf(b);
      return factor === undefined ? undefined : just(scaled(a.times.length > 0 ? a : b, factor));
    }
    case '/': {
      const divisor = numberOf(b);
      return divisor ? just(scaled(a, 1 / divisor)) : undefined;
    }
    case 'abs':
      return applyToTimes('max', [a, scaled(a, -1)]);
    case 'clamp':
      return chain(apply('max', [a, b]), (raised) => apply('min', [raised, args[2]]));
    case 'min':
    case 'max': {
      const [lesser, greater] = name === 'min' ? [a, b] : [b, a];
      const first = [...just(a, [order(lesser, '<=', greater)]), ...just(b, [order(lesser, '>', greater)])];
      return args.length === 2 ? first : chain(first, (best) => apply(name, [best, ...args.slice(2)]));
    }
    default:
      return undefined;
  }
}

function lowerAggregate({ operator, variables, where, value }: Aggregate, outer: Scope): Cases {
  const declared = declare(variables, outer);
  const { conditions, term } = operator === 'sum' ? withoutZeros(value) : { conditions: [], term: value };
  const condition = and(...[where, ...conditions].map((each) => lowerFormula(each, declared.scope)));
  const cases = lowerExpr(term, declared.scope);
  return aggregateOver(
    operator,
    declared.variables,
    provided(and(condition, ...declared.ranges()), cases),
    outer.context,
  );
}

/** In `sum([x:real], case(C, x, 0))` only the bindings that meet C add anything, so C can bind the variables. */
function withoutZeros(value: Expr): { conditions: Formula[]; term: Expr } {
  if (value.kind === 'if' && value.otherwise.kind === 'constant' && value.otherwise.value === 0) {
    const { conditions, term } = withoutZeros(value.then);
    return { conditions: [value.condition, ...conditions], term };
  }
  if (value.kind !== 'builtin' || (value.name !== '*' && value.name !== '/')) return { conditions: [], term: value };
  const factors = value.args.map((arg, i) =>
    value.name === '/' && i > 0 ? { conditions: [], term: arg } : withoutZeros(arg),
  );
  return {
    conditions: factors.flatMap(({ conditions }) => conditions),
    term: { ...value, args: factors.map(({ term }) => term) },
  };
}

/** The cases give the value for each binding of the variables, and may bind further ones that do not count. */
export function aggregateOver(
  operator: AggregateName,
  variables: readonly Var[],
  cases: Cases,
  context: Context,
): Cases {
  const { locals, needs, value } = single(cases, context);
  const isExtreme = operator === 'min' || operator === 'max';
  const result = context.fresh({ isTimed: (isExtreme || operator === 'sum') && isTimed(valueOf(value)) });
  const goal: Goal = {
    kind: 'aggregate',
    operator,
    variables: isExtreme ? [] : variables,
    locals: [...variables, ...locals],
    body: and(...needs),
    value: valueOf(value),
    result,
  };
  return just(linearOf(result), [goal], [result]);
}
