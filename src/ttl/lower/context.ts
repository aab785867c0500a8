import { fail, type Span } from '../../core/diagnostic.js';
import { DEFAULT_LIMITS, raiseLimit, type Limits } from '../../core/limits.js';
import type { Term } from '../../core/term.js';
import type { Settings } from '../../model/experiment.js';
import type { Expr, Formula, RuleFrame, Variable } from '../../model/formula.js';
import type { Pieces } from '../data/grid.js';
import { Meter } from '../data/meter.js';
import type { World } from '../data/world.js';
import type { AtomGoal, Goal, Moment } from '../logic/goal.js';
import { plain, type Linear } from '../logic/linear.js';
import { builtin, code, type Value, type Var } from '../logic/value.js';
import { NotFinite, type Environment } from '../run/machine.js';
import { piecesOf } from '../run/mentions.js';
import type { Cases } from './cases.js';

/** What the names in a formula stand for, and where and when it is read. */
export interface Scope {
  readonly context: Context;
  readonly names: ReadonlyMap<string, () => Cases>;
  /** The trace that is meant where none is named. */
  readonly trace?: Value;
  /** Set inside a state formula. */
  readonly moment?: Moment;
  /** Set inside a rule that the trace has to obey, to the model of that rule. */
  readonly obeyed?: RuleFrame;
  /** Obligations whose deadline lies past the end of the trace count as met. */
  readonly excusesPending?: boolean;
}

/** The statement that a formula is true, or that it is false. In a state it may be neither. */
export interface Statement {
  readonly formula: Formula;
  readonly truth: boolean;
  readonly scope: Scope;
}

/** Formulas and expressions hold each other, so the files that lower them call each other through this. */
export interface Lowering {
  statement(statement: Statement): Goal;
  expression(expr: Expr, scope: Scope): Cases;
}

export interface ContextOptions {
  readonly limits?: Partial<Limits>;
  /** Values that take the place of those that a trace records, for parameters that name no trace. */
  readonly settings?: Settings;
}

/** Formulas and expressions that one lowering may hold, for each member that a sort may have. */
const NODES_PER_MEMBER = 0.1;
/** Below this many rows, the order of a search hardly matters. */
const FEW_ROWS = 4096;

/**
 * What the lowering and the checking of one property share. It notes each thing that lowering and planning assume of
 * the trace and the settings, so that their result can serve every other trace of which the same things are true.
 */
export class Context implements Environment {
  variableCount = 0;
  notFinite = new NotFinite();
  readonly meter = new Meter();
  /** Every atom and every moment that has been lowered, in order. */
  readonly atoms: AtomGoal[] = [];
  readonly moments: Moment[] = [];
  /** Classic variables of sort real that have turned out to be times. */
  readonly timesAmongReals = new Set<Variable>();
  /** The values in obeyed rules that draws left unbounded. */
  readonly unbounded = new Set<Span | undefined>();
  /** How many obligations have been found that the end of the trace could cut short. */
  deadlines = 0;
  /** How many comparisons have been found that a draw decides. */
  drawnComparisons = 0;
  private readonly assumptions = new Map<string, () => boolean>();
  private nodes = 0;
  private cut?: Pieces;

  constructor(
    readonly lowering: Lowering,
    private current: World | undefined,
    readonly isClassic: boolean,
    public options: ContextOptions,
  ) {
    this.assume('resolution', () => this.world.resolution.decimals);
    this.assume('span', () => this.world.start < this.world.end);
    this.assume('expansion', () => this.expansion);
  }

  get world(): World {
    return this.current as World;
  }

  get expansion(): number {
    return this.options.limits?.expansion ?? DEFAULT_LIMITS.expansion;
  }

  get root(): Scope {
    const { runs } = this.world;
    return { context: this, names: new Map(), trace: runs.length === 1 ? this.constant('trace1').rest : undefined };
  }

  /** Gives the answer to a question, and notes that what is lowered holds only while the answer stays. */
  assume<Answer>(key: string, ask: () => Answer): Answer {
    const answer = ask();
    if (!this.assumptions.has(key)) this.assumptions.set(key, () => Object.is(ask(), answer));
    return answer;
  }

  hasAssumed(key: string): boolean {
    return this.assumptions.has(key);
  }

  /** Notes that the rows of this very trace have gone into a plan. */
  tieToTrace(): void {
    this.assumptions.set('rows', () => false);
  }

  /** Turns to another trace, in a world with the same codes, and tells whether what is lowered holds there too. */
  moveTo(world: World, options: ContextOptions): boolean {
    this.current = world;
    this.options = options;
    this.notFinite = new NotFinite();
    this.cut = undefined;
    if (this.unbounded.size > 0) this.unbounded.clear();
    for (const holds of this.assumptions.values()) if (!holds()) return false;
    return true;
  }

  /** Lets go of the trace, which may be large. */
  leave(): void {
    this.current = this.cut = undefined;
  }

  closureOf(name: string, arity: number): ReturnType<World['closureOf']> {
    return this.assume(`closure ${name}/${arity}`, () => this.world.closureOf(name, arity));
  }

  /** A plan serves traces of about the size of the one that it was made for. */
  sizeOf(name: string, arity: number): number {
    const magnitude = (): number => Math.floor(Math.log2(Math.max(FEW_ROWS, this.world.sizeOf(name, arity))) / 4);
    this.assume(`size ${name}/${arity}`, magnitude);
    return this.world.sizeOf(name, arity);
  }

  /** The value with its parameters put in place, for where they shape a plan, as in `rate * t`. */
  withParameters(value: Value): Value {
    if (value.kind === 'lookup' && value.parameter !== undefined)
      return code(this.assume(`parameter ${value.parameter}`, () => value.apply(0)));
    if (value.kind !== 'builtin') return value;
    const args = value.args.map((arg) => this.withParameters(arg));
    return builtin(value.name, args, value.span);
  }

  fresh(traits: Partial<Omit<Var, 'id'>> = {}): Var {
    return { isTime: false, ...traits, id: this.variableCount++ };
  }

  constant(term: Term): Linear {
    return plain(code(this.world.terms.encode(term)));
  }

  pieces(): Pieces {
    return (this.cut ??= piecesOf(this.atoms, this));
  }

  /** Named properties that each use the next one twice would otherwise take for ever. */
  spend(span: Span | undefined): void {
    if (++this.nodes <= Math.max(this.expansion, DEFAULT_LIMITS.expansion) * NODES_PER_MEMBER) return;
    fail('limit-expansion', `Written out in full, this has more than ${this.nodes - 1} parts.`, {
      span,
      suggestion: raiseLimit('expansion'),
    });
  }
}

export function lowerFormula(formula: Formula, scope: Scope): Goal {
  return scope.context.lowering.statement({ formula, truth: true, scope });
}

export function lowerExpr(expr: Expr, scope: Scope): Cases {
  return scope.context.lowering.expression(expr, withoutPending(scope));
}

export function valueOfName(name: string, { names }: Scope, span?: Span): Cases {
  return names.get(name)?.() ?? fail('unbound-variable', `${name.replace('#', '')} has no meaning here.`, { span });
}

export function withNames(scope: Scope, names: readonly (readonly [string, () => Cases])[]): Scope {
  return { ...scope, names: new Map([...scope.names, ...names]) };
}

export function withoutPending(scope: Scope): Scope {
  return scope.excusesPending ? { ...scope, excusesPending: false } : scope;
}
