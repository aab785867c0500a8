import { fail, type Span } from '../../core/diagnostic.js';
import { DEFAULT_LIMITS, raiseLimit, type Limits } from '../../core/limits.js';
import type { Term } from '../../core/term.js';
import type { Variable } from '../../model/formula.js';
import type { Pieces } from '../data/grid.js';
import type { World } from '../data/world.js';
import type { AtomGoal, Moment } from '../logic/goal.js';
import { plain, type Linear } from '../logic/linear.js';
import { code, type Value, type Var } from '../logic/value.js';
import { NotFinite, type Setting } from '../run/machine.js';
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
  /** It is part of a rule that the trace has to obey. */
  readonly isInRule?: boolean;
  /** Obligations whose deadline lies past the end of the trace count as met. */
  readonly isHopeful?: boolean;
}

export interface ContextOptions {
  readonly limits?: Partial<Limits>;
  /** Values that take the place of those that a trace records, for parameters that name no trace. */
  readonly settings?: Readonly<Record<string, Term>>;
}

/** Formulas and expressions that one lowering may hold, for each member that a sort may have. */
const NODES_PER_MEMBER = 0.1;

/** What the lowering and the checking of one property in one world share. */
export class Context implements Setting {
  variableCount = 0;
  readonly expansion: number;
  readonly notFinite = new NotFinite();
  /** Every atom and every moment that has been lowered, in order. */
  readonly atoms: AtomGoal[] = [];
  readonly moments: Moment[] = [];
  /** Classic variables of sort real that have turned out to be times. */
  readonly timesAmongReals = new Set<Variable>();
  /** How many obligations have been found that the end of the trace could cut short. */
  deadlines = 0;
  private nodes = 0;
  private cut?: Pieces;

  constructor(
    readonly world: World,
    readonly isClassic: boolean,
    readonly options: ContextOptions,
  ) {
    this.expansion = options.limits?.expansion ?? DEFAULT_LIMITS.expansion;
  }

  get root(): Scope {
    const { runs } = this.world;
    return { context: this, names: new Map(), trace: runs.length === 1 ? code(runs[0].code) : undefined };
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

export function withNames(scope: Scope, names: readonly (readonly [string, () => Cases])[]): Scope {
  return { ...scope, names: new Map([...scope.names, ...names]) };
}

export function sober(scope: Scope): Scope {
  return scope.isHopeful ? { ...scope, isHopeful: false } : scope;
}
