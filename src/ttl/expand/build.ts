import { textOf, type Span } from '../../core/diagnostic.js';
import type { BuiltinName } from '../../model/builtins.js';
import type { Expr, Formula, Located, Sort, Variable } from '../../model/formula.js';

export { comparison as is, not } from '../../model/build.js';

/** A formula of an expansion, with what the evidence needs to know of it. */
export type Expanded = Formula & {
  /** How to quote it, since nobody wrote it. */
  readonly text?: string;
  /** What the user wrote, if this adds that it was observed. */
  readonly written?: Formula;
  /** It only limits the times that are meant, so a verdict does not count it as a premise. */
  readonly isGuard?: boolean;
  /** Each violation is of the whole of it, however many times within it are at fault. */
  readonly isWhole?: boolean;
  /** An equation that holds if its right side could come out as the left, to within rounding. */
  readonly isApproximate?: boolean;
  /** Its parts are vacuous only if all of them are. */
  readonly isOneClaim?: boolean;
};

export const START: Expr = { kind: 'bound', side: 'start' };
export const END: Expr = { kind: 'bound', side: 'end' };

/** No user's variable starts with `#`. Evidence shows the rest of the name, unless that starts with `_`. */
export function own(name: string, kind: 'time' | 'real' | 'any' = 'time'): Variable & Expr & { kind: 'variable' } {
  const sort: Sort = { kind };
  return { kind: 'variable', name: `#${name}`, sort };
}

export function call(name: BuiltinName, ...args: Expr[]): Expr {
  return { kind: 'builtin', name, args };
}

export function at(state: Formula, time: Expr): Formula {
  return { kind: 'holds', state, time, truth: 'true', span: state.span };
}

/** The parts that are given. */
export function all(...parts: (Formula | undefined)[]): Formula {
  const operands = parts.filter((part) => part !== undefined);
  return operands.length === 1 ? operands[0] : { kind: 'and', operands };
}

export function any(...operands: Formula[]): Formula {
  return { kind: 'or', operands };
}

export function implies(premise: Formula, conclusion: Formula): Formula {
  return { kind: 'implies', premise, conclusion };
}

export function guarded(guards: readonly Formula[], conclusion: Formula): Formula {
  const premise: Expanded = { ...all(...guards), isGuard: true };
  return guards.length === 0 ? conclusion : implies(premise, conclusion);
}

export function forall(variables: readonly Variable[], body: Formula): Formula {
  return { kind: 'forall', variables, body };
}

export function exists(variables: readonly Variable[], ...parts: (Formula | undefined)[]): Formula {
  return { kind: 'exists', variables, body: all(...parts) };
}

export function quoted(formula: Formula, text: string, span: Span | undefined): Expanded {
  return { ...formula, text, span };
}

/** The text of a node, on one line. */
export function quote(node: Located & { text?: string }): string {
  return node.text ?? (node.span ? textOf(node.span).replace(/\s+/g, ' ') : '…');
}
