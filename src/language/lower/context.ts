import type { Limits } from '../../core/limits.js';
import type { Pattern } from '../../core/pattern.js';
import type { Settings } from '../../model/experiment.js';
import type { Formula } from '../../model/formula.js';
import type { Model } from '../../model/model.js';
import type { Assumptions } from '../declare/assumptions.js';
import type { Clock } from '../declare/clock.js';
import type { Functions, Parameters, Properties } from '../declare/declared.js';
import type { Sorts } from '../declare/sorts.js';
import type { States } from '../declare/states.js';
import type { Tables } from '../declare/tables.js';
import type { Report } from '../report.js';
import type { FileSyntax } from '../syntax/declarations.js';
import type { Node } from '../syntax/tree.js';
import { Pass } from './pass.js';
import type { Slot } from './slot.js';
import type { Expected, Typed } from './typed.js';

/** The names that a file and those that it uses declare. */
export interface Namespace {
  readonly files: readonly FileSyntax[];
  readonly limits: Limits;
  readonly report: Report;
  readonly settings: Settings;
  readonly assumptions: Assumptions;
  readonly parameters: Parameters;
  readonly tables: Tables;
  readonly sorts: Sorts;
  readonly states: States;
  readonly clock: Clock;
  readonly functions: Functions;
  readonly propertyFunctions: Functions;
  /** No state is declared, so properties take states as they are written. */
  readonly undeclared: boolean;
  readonly properties: Properties;
  readonly closed: readonly Pattern[];
  readonly model: Model;
  /** Whether a sort, or a parameter's choices or default, lists the name. */
  isListed(name: string): boolean;
  formulaOf(node: Node, context: Context): Formula;
  expressionOf(node: Node, context: Context, expected: Expected): Typed;
}

export interface Refusal {
  readonly code: string;
  /** Follows the text that reads the state. */
  readonly message: string;
  readonly suggestion?: string;
}

/** What is in scope, and what may be written, at one place in a declaration. */
export interface Context {
  readonly namespace: Namespace;
  readonly pass: Pass;
  readonly scope: ReadonlyMap<string, Slot>;
  /** In rules and facts, a variable is declared by being used. */
  readonly free?: Map<string, Slot>;
  /** Gathers each `_` for the atom or comparison around it. */
  readonly wildcards?: Slot[];
  /** How many forms such as `not`, `or` and `if` lie around. What stands under one need not hold. */
  readonly hedges: number;
  /** Why no state can be read here. */
  readonly noStates?: Refusal;
  readonly draws?: boolean;
  readonly now?: boolean;
  readonly period?: boolean;
  /** In a property or a measure. */
  readonly temporal?: boolean;
  /** Parameters are the model's own, and not read from the trace that is checked. */
  readonly fixesParameters: boolean;
  /** In a fact without conditions, where even a computed argument must be of the right sort. */
  readonly certain?: boolean;
}

const NO_VARIABLES: ReadonlyMap<string, Slot> = new Map();
const BEFORE_THE_RUN: Refusal = {
  code: 'not-constant',
  message: 'reads a state, but this must be known before the run',
};

export function baseContext(namespace: Namespace): Context {
  // Every field is there from the start, so that copies share one shape and are quick to make.
  return {
    namespace,
    pass: new Pass(namespace),
    scope: NO_VARIABLES,
    free: undefined,
    wildcards: undefined,
    hedges: 0,
    noStates: undefined,
    draws: false,
    now: false,
    period: false,
    temporal: false,
    fixesParameters: true,
    certain: false,
  };
}

export function constantContext(namespace: Namespace): Context {
  return { ...baseContext(namespace), noStates: BEFORE_THE_RUN };
}

export function hedged(context: Context): Context {
  return { ...context, hedges: context.hedges + 1 };
}

/**
 * Lowers a declaration, or reports its errors and gives nothing. One with variables is read twice: the first reading
 * finds their sorts, which tell the second what `A = blue` means wherever it stands.
 */
export function reading<Result>(first: Context, lower: (context: Context) => Result): Result | undefined {
  const { namespace } = first;
  let { pass } = first;
  let result = lower(first);
  if (pass.inferred) result = lower({ ...first, pass: (pass = new Pass(namespace, pass.inferred)) });
  for (const diagnostic of pass.diagnostics) namespace.report.add(diagnostic);
  return pass.faults === 0 ? result : undefined;
}

export const NEEDS_TIME: Refusal = {
  code: 'needs-time',
  message: 'reads a state, but nothing says when',
  suggestion: 'Add a time, as in "p at t", or use a pattern or a measure, as in "always p" or "final x".',
};
