import type { Span } from '../../core/diagnostic.js';
import type { Code } from '../../core/term-table.js';
import type { BuiltinName } from '../../model/builtins.js';
import type { AggregateName, Comparison, Sort } from '../../model/formula.js';
import type { StateKey, Target } from '../catalogue.js';
import type { ParameterSlot } from '../layout.js';

/** A variable. Each declaration has a slot of its own, so names never clash. */
export interface Slot {
  readonly kind: 'slot';
  /** Absent for one that the engine made up. */
  readonly name?: string;
  readonly sort: Sort;
  readonly span?: Span;
}

export type Value =
  | Slot
  | ParameterSlot
  | { readonly kind: 'code'; readonly code: Code }
  /** `before(X, Y)` */
  | { readonly kind: 'compound'; readonly functor: Code; readonly args: readonly Value[] }
  | { readonly kind: 'builtin'; readonly name: BuiltinName; readonly args: readonly Value[]; readonly span?: Span }
  | { readonly kind: 'if'; readonly condition: Goal; readonly then: Value; readonly otherwise: Value }
  /** `mood(A) + 1` is `V + 1` under the one solution of `mood(A, V)`. With no solution, it is `otherwise` or absent. */
  | { readonly kind: 'under'; readonly goal: Conjunction; readonly value: Value; readonly otherwise?: Value }
  | {
      readonly kind: 'aggregate';
      readonly operator: AggregateName;
      readonly over: readonly Slot[];
      readonly goal: Conjunction;
      readonly value: Value;
      readonly span?: Span;
      /** The goal gives each binding once, and in the order of terms. */
      readonly isInOrder?: boolean;
    }
  | Element
  /** A standard draw. `site` numbers the draws of one consequent; `over` holds its enclosing `forall` variables. */
  | { readonly kind: 'draw'; readonly normal: boolean; readonly site: number; readonly over: readonly Slot[] }
  | { readonly kind: 'now' | 'period' };

/** What the run's column of this number holds at a position. */
export interface Element {
  readonly kind: 'element';
  readonly column: number;
  readonly at: Value;
  readonly isNumber: boolean;
  /** The state whose cell it is, if any. */
  readonly state?: StateKey;
}

/** Binds `row` to each row, in the run's table of this number, that belongs to the row `above`. */
export interface TableRows {
  readonly kind: 'rows';
  readonly table: number;
  readonly row: Slot;
  readonly above: Slot | undefined;
  /** There is at most one. */
  readonly isSingle: boolean;
  readonly isOrdered?: boolean;
}

/** Some binding of `locals` meets all the goals. */
export interface Conjunction {
  readonly kind: 'all';
  readonly locals: readonly Slot[];
  readonly goals: readonly Goal[];
}

/** `level(I, X)`. The arguments are patterns: a computed one has become a local and an equation. */
export interface Lookup {
  readonly kind: 'lookup';
  readonly state: StateKey;
  readonly args: readonly Value[];
  /** Also finds the atoms that stopped holding in this instant. */
  readonly lately?: boolean;
  /** Finds those that held when this instant began, and no others. */
  readonly formerly?: boolean;
}

export interface Test {
  readonly kind: 'compare';
  readonly operator: Comparison;
  readonly left: Value;
  readonly right: Value;
}

/** A two-valued query on the present state. Unknown is gone: false atoms of open states are a state of their own. */
export type Goal =
  | Conjunction
  | Lookup
  | Test
  | TableRows
  /** The sort mentions no variable. */
  | { readonly kind: 'member'; readonly value: Value; readonly sort: Sort }
  | { readonly kind: 'between'; readonly value: Value; readonly low: Value; readonly high: Value }
  /** The atom is in the closed world. */
  | { readonly kind: 'closed'; readonly name: string; readonly args: readonly Value[] }
  | { readonly kind: 'any'; readonly goals: readonly Goal[] }
  | { readonly kind: 'none'; readonly goal: Goal };

/** A consequent, lowered. */
export type Action =
  | { readonly kind: 'effect'; readonly targets: readonly Target[]; readonly args: readonly Value[] }
  | { readonly kind: 'sequence'; readonly actions: readonly Action[] }
  | { readonly kind: 'each'; readonly goal: Conjunction; readonly action: Action }
  | { readonly kind: 'if'; readonly condition: Goal; readonly then: Action; readonly otherwise: Action }
  | {
      readonly kind: 'choice';
      readonly draw: Value;
      readonly options: readonly { readonly weight: Value; readonly action: Action }[];
      readonly span?: Span;
    };

export type Effect = Action & { kind: 'effect' };

export type Part = Goal | Value;

export function operandsOf(part: Part): readonly Part[] {
  switch (part.kind) {
    case 'compound':
    case 'builtin':
    case 'lookup':
    case 'closed':
      return part.args;
    case 'if':
      return [part.condition, part.then, part.otherwise];
    case 'under':
      return part.otherwise ? [part.goal, part.value, part.otherwise] : [part.goal, part.value];
    case 'aggregate':
      return [part.goal, part.value];
    case 'all':
    case 'any':
      return part.goals;
    case 'compare':
      return [part.left, part.right];
    case 'member':
      return [part.value];
    case 'between':
      return [part.value, part.low, part.high];
    case 'none':
      return [part.goal];
    case 'element':
      return [part.at];
    case 'rows':
      return part.above ? [part.above, part.row] : [part.row];
    default:
      return [];
  }
}

const OPERAND_FIELDS = 'args goals condition then otherwise goal value left right low high at'.split(' ');

/** The same part around other operands. */
export function mapOperands<Mapped extends Part>(part: Mapped, map: (operand: Part) => Part): Mapped {
  if (operandsOf(part).length === 0) return part;
  const mapped: Record<string, unknown> = { ...part, free: undefined };
  for (const field of OPERAND_FIELDS) {
    const operand = mapped[field] as Part | Part[] | undefined;
    if (operand) mapped[field] = Array.isArray(operand) ? operand.map((each) => map(each)) : map(operand);
  }
  return mapped as unknown as Mapped;
}

/** The slots that a part uses and does not declare. They are kept on the part: a WeakMap was a tenth of a short run. */
export function freeSlots(part: Part & { free?: readonly Slot[] }): readonly Slot[] {
  if (part.free) return part.free;
  if (part.kind === 'slot') return (part.free = [part]);
  const scope = part.kind === 'under' || part.kind === 'aggregate' ? part.goal : part;
  const locals = scope.kind === 'all' ? scope.locals : [];
  const free = new Set<Slot>();
  for (const inner of operandsOf(part)) for (const slot of freeSlots(inner)) free.add(slot);
  for (const local of locals) free.delete(local);
  return (part.free = [...free]);
}

export function contains(part: Part, test: (inner: Part) => boolean): boolean {
  return test(part) || operandsOf(part).some((inner) => contains(inner, test));
}

/** The states that some parts read. */
export function statesIn(parts: readonly Part[]): StateKey[] {
  return [...new Set(parts.flatMap((part) => (part.kind === 'lookup' ? [part.state] : statesIn(operandsOf(part)))))];
}

/** Whether a value can be matched against a term, rather than only computed. */
export function isPattern(value: Value): boolean {
  return value.kind === 'slot' || isConstant(value) || (value.kind === 'compound' && value.args.every(isPattern));
}

/** Whether a value is one term for a whole run. */
export function isConstant(value: Value): boolean {
  return value.kind === 'code' || value.kind === 'parameter';
}

export function isIntegral(value: Value): value is Slot {
  return value.kind === 'slot' && (value.sort.kind === 'integer' || value.sort.kind === 'range');
}

export function all(goals: readonly Goal[], locals: readonly Slot[] = []): Conjunction {
  return { kind: 'all', locals, goals };
}

export function equation(left: Value, right: Value): Test {
  return { kind: 'compare', operator: '=', left, right };
}

export function temporary(): Slot {
  return { kind: 'slot', sort: { kind: 'any' } };
}

/** The same action around other goals and values. */
export function mapAction(
  action: Action,
  map: <Mapped extends Part>(part: Mapped) => Mapped,
  mapEffect = (effect: Effect): Effect => ({ ...effect, args: effect.args.map((arg) => map(arg)) }),
): Action {
  const inner = (part: Action): Action => mapAction(part, map, mapEffect);
  switch (action.kind) {
    case 'effect':
      return mapEffect(action);
    case 'sequence':
      return { ...action, actions: action.actions.map(inner) };
    case 'each':
      return { ...action, goal: map(action.goal), action: inner(action.action) };
    case 'if':
      return {
        ...action,
        condition: map(action.condition),
        then: inner(action.then),
        otherwise: inner(action.otherwise),
      };
    case 'choice': {
      const options = action.options.map((option) => ({ weight: map(option.weight), action: inner(option.action) }));
      return { ...action, draw: map(action.draw), options };
    }
  }
}

export function effectsOf(action: Action): Effect[] {
  if (action.kind === 'effect') return [action];
  if (action.kind === 'each') return effectsOf(action.action);
  if (action.kind === 'if') return [action.then, action.otherwise].flatMap(effectsOf);
  const inner = action.kind === 'sequence' ? action.actions : action.options.map((option) => option.action);
  return inner.flatMap(effectsOf);
}
