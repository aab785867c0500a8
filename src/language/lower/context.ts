import type { Diagnostic, Span } from '../../core/diagnostic.js';
import { raiseLimit } from '../../core/limits.js';
import type { Sort } from '../../model/formula.js';
import type { Program } from '../declare/program.js';
import { Reporter } from '../report.js';
import type { Slot } from './slot.js';

/** One reading of one declaration. */
export class Pass extends Reporter {
  readonly diagnostics: Diagnostic[] = [];
  /** The sort of each variable, under its binder or, for a free one, its name. */
  inferred?: Map<unknown, Sort>;
  readsStates = false;
  /** Counts the parts, with functions and named properties written out. */
  size = 0;

  constructor(
    private readonly program: Program,
    readonly earlier?: ReadonlyMap<unknown, Sort>,
  ) {
    super();
  }

  add(diagnostic: Diagnostic): void {
    if (diagnostic.severity === 'error') this.faults++;
    this.diagnostics.push(diagnostic);
  }

  excuses(name: string): boolean {
    return this.program.report.excuses(name);
  }

  /** Counts a function or a property that is used. Each may use the last one twice, so the total can explode. */
  grow(size: number, span: Span): boolean {
    const fitted = this.size <= this.program.limits.expansion;
    this.size += size;
    if (this.size <= this.program.limits.expansion) return true;
    if (fitted)
      this.error('limit', 'This is too large once what it uses is written out.', span, raiseLimit('expansion'));
    return false;
  }
}

export interface Refusal {
  readonly code: string;
  /** Follows the text that reads the state. */
  readonly message: string;
  readonly suggestion?: string;
}

/** What is in scope, and what may be written, at one place in a declaration. */
export interface Context {
  readonly program: Program;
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

export function baseContext(program: Program): Context {
  // Every field is there from the start, so that copies share one shape and are quick to make.
  return {
    program,
    pass: new Pass(program),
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

export function constantContext(program: Program): Context {
  return { ...baseContext(program), noStates: BEFORE_THE_RUN };
}

export function hedged(context: Context): Context {
  return { ...context, hedges: context.hedges + 1 };
}

/**
 * Lowers a declaration, or reports its errors and gives nothing. One with variables is read twice: the first reading
 * finds their sorts, which tell the second what `A = blue` means wherever it stands.
 */
export function reading<Result>(first: Context, lower: (context: Context) => Result): Result | undefined {
  const { program } = first;
  let { pass } = first;
  let result = lower(first);
  if (pass.inferred) result = lower({ ...first, pass: (pass = new Pass(program, pass.inferred)) });
  for (const diagnostic of pass.diagnostics) program.report.add(diagnostic);
  return pass.faults === 0 ? result : undefined;
}
