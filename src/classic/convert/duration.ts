import { equalTerms } from '../../core/term.js';
import { TRUE, type Aggregate, type Expr, type Formula } from '../../model/formula.js';
import { inline, type Namer } from './rewrite.js';

/** `sum([t:interval], case(F, end(t) - begin(t), 0))` is the duration of F, where F only asks what holds at t. */
export function durationOf(
  { variables, where, value }: Aggregate,
  namer: Namer,
): (Expr & { kind: 'measure' }) | undefined {
  const [{ name, sort }] = variables.length === 1 ? variables : [{ name: '', sort: undefined }];
  if (sort?.kind !== 'interval' || where !== TRUE || value.kind !== 'if') return undefined;
  const isIt = (expr: Expr): boolean => expr.kind === 'variable' && expr.name === name;
  const isBound = (expr: Expr, query: string): boolean =>
    expr.kind === 'piece' && expr.query === query && isIt(expr.arg);
  const { then, otherwise } = value;
  const isLength =
    then.kind === 'builtin' && then.name === '-' && isBound(then.args[0], 'end') && isBound(then.args[1], 'begin');
  if (!isLength || otherwise.kind !== 'constant' || otherwise.value !== 0) return undefined;
  let trace: Expr | undefined;

  function stateOf(formula: Formula): Formula | undefined {
    if (formula.kind === 'named') return stateOf(inline(formula, namer, () => false));
    if (formula.kind === 'and' || formula.kind === 'or') {
      const operands = formula.operands.flatMap((operand) => stateOf(operand) ?? []);
      return operands.length === formula.operands.length ? { ...formula, operands } : undefined;
    }
    if (formula.kind !== 'holds' || !formula.numbered || !isIt(formula.time) || formula.truth === 'unknown')
      return undefined;
    if (!isSame((trace ??= formula.trace as Expr), formula.trace as Expr)) return undefined;
    return formula.truth === 'true' ? formula.state : { kind: 'not', operand: formula.state };
  }

  const state = stateOf(value.condition);
  return state && { kind: 'measure', measure: 'duration', state, trace };
}

function isSame(one: Expr, other: Expr): boolean {
  if (one.kind === 'constant' && other.kind === 'constant') return equalTerms(one.value, other.value);
  return one === other || (one.kind === 'variable' && other.kind === 'variable' && one.name === other.name);
}
