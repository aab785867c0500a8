import { isGround, WILDCARD, type Pattern } from '../core/pattern.js';
import { argsOf, type Atom, type Term } from '../core/term.js';
import type { Time } from '../core/time.js';
import { BUILTINS } from '../model/builtins.js';
import { compare, isFiniteSort, isMember, type Bindings } from '../model/evaluate.js';
import type { Aggregate, AtomExpr, Expr, Formula, Variable } from '../model/formula.js';
import { conjunctsOf, operandGoals, type Goal } from './goal.js';
import type { Ground, Member } from './ground.js';
import { atomPattern, type Lookup } from './lookup.js';
import { solutions } from './solutions.js';

/** An aggregate with no more members than this is shown by its members alone. */
const FEW_MEMBERS = 2;

/** Evaluates the parts of rules in the state at one time, noting in `grounds` what each answer rests on. */
export class Snapshot {
  constructor(
    readonly lookup: Lookup,
    readonly time: Time,
  ) {}

  atoms(pattern: Pattern, truth: boolean = true): Atom[] {
    return this.lookup.at(pattern, this.time).flatMap((row) => (row.truth === String(truth) ? [row.atom] : []));
  }

  isUnknown(atom: Pattern): boolean {
    return isGround(atom) && !this.lookup.trace.isClosed(atom as Atom) && this.lookup.at(atom, this.time).length === 0;
  }

  /** The atom with a hole for each argument that has no value. */
  patternOf({ name, args }: AtomExpr, bindings: Bindings, grounds: Ground[] = [], more: Pattern[] = []): Pattern {
    const hole = (expr: Expr): Pattern =>
      expr.kind === 'compound'
        ? { name: expr.name, args: expr.args.map(hole) }
        : (this.valueOf(expr, bindings, grounds) ?? WILDCARD);
    return atomPattern(name, [...args.map(hole), ...more]);
  }

  /** Whether the formula has this truth; unknown has neither. The grounds are those of the answer, yes or no. */
  meets({ formula, truth }: Goal, bindings: Bindings, grounds: Ground[] = []): boolean {
    switch (formula.kind) {
      case 'truth':
        return formula.value === truth;
      case 'not':
        return this.meets({ formula: formula.operand, truth: !truth }, bindings, grounds);
      case 'atom': {
        const atom = this.patternOf(formula.atom, bindings, grounds);
        const holds = isGround(atom) && this.atoms(atom).length > 0;
        const notFalse = !truth && !holds && this.isUnknown(atom);
        grounds.push({ atom, truth: holds, notFalse });
        return truth === holds && !notFalse;
      }
      case 'compare': {
        const [left, right] = [formula.left, formula.right].map((side) => this.valueOf(side, bindings, grounds));
        return (left !== undefined && right !== undefined && compare(formula.operator, left, right)) === truth;
      }
      case 'member': {
        const value = this.valueOf(formula.value, bindings, grounds);
        return (value !== undefined && isMember(value, formula.sort, bindings)) === truth;
      }
      case 'implies':
      case 'and':
      case 'or':
        return this.meetsParts(operandGoals({ formula, truth }), (formula.kind === 'and') === truth, bindings, grounds);
      case 'exists':
      case 'forall':
        return this.meetsQuantifier(formula, truth, bindings, grounds);
      default:
        return false;
    }
  }

  valueOf(expr: Expr, bindings: Bindings, grounds: Ground[] = []): Term | undefined {
    const all = (args: readonly Expr[]): Term[] | undefined => {
      const values = args.map((arg) => this.valueOf(arg, bindings, grounds));
      return values.includes(undefined) ? undefined : (values as Term[]);
    };
    switch (expr.kind) {
      case 'constant':
        return expr.value;
      case 'variable':
        return bindings.get(expr.name);
      case 'compound': {
        const args = all(expr.args);
        return args && { name: expr.name, args };
      }
      case 'builtin': {
        const args = all(expr.args)?.map((arg) => (typeof arg === 'number' ? arg : NaN));
        const value = args && BUILTINS[expr.name].apply(...args) + 0;
        return Number.isNaN(value) ? undefined : value;
      }
      case 'call': {
        const args = all(expr.args);
        const { parameters, body } = expr.definition;
        return args && this.valueOf(body, new Map(parameters.map((name, i) => [name, args[i]])), grounds);
      }
      case 'if': {
        const taken = this.meets({ formula: expr.condition, truth: true }, bindings, grounds);
        return this.valueOf(taken ? expr.then : expr.otherwise, bindings, grounds);
      }
      case 'value': {
        if (!all(expr.atom.args)) return undefined;
        const pattern = this.patternOf(expr.atom, bindings, [], [WILDCARD]);
        const atom = this.atoms(pattern).at(0);
        grounds.push({ atom: atom ?? pattern, truth: atom !== undefined });
        return atom && argsOf(atom).at(-1);
      }
      case 'fallback': {
        const read: Ground[] = [];
        const value = this.valueOf(expr.value, bindings, read);
        if (value !== undefined) grounds.push(...read);
        return value ?? this.valueOf(expr.fallback, bindings, grounds);
      }
      case 'aggregate':
        return this.aggregate(expr, bindings, grounds);
      default:
        return undefined;
    }
  }

  /** One part that decides the matter is ground enough. Otherwise all of them are. */
  private meetsParts(parts: readonly Goal[], needsAll: boolean, bindings: Bindings, grounds: Ground[]): boolean {
    const gathered: Ground[] = [];
    for (const part of parts) {
      const own: Ground[] = [];
      if (this.meets(part, bindings, own) !== needsAll) {
        grounds.push(...own);
        return !needsAll;
      }
      gathered.push(...own);
    }
    grounds.push(...gathered);
    return needsAll;
  }

  private meetsQuantifier(
    { kind, variables, body }: Formula & { kind: 'exists' | 'forall' },
    truth: boolean,
    bindings: Bindings,
    grounds: Ground[],
  ): boolean {
    const needsAll = (kind === 'forall') === truth;
    const outer = without(bindings, variables);
    // Only the bindings that pass the body's guards can decide it. An open atom is no guard, as it may be unknown.
    const canList = variables.every(({ sort }) => isFiniteSort(sort));
    const isGuard = ({ formula, truth }: Goal): boolean =>
      truth &&
      (formula.kind === 'atom'
        ? !canList || this.lookup.trace.isClosedState(formula.atom.name, formula.atom.args.length)
        : formula.kind === 'compare');
    const guards = conjunctsOf({ formula: body, truth: kind === 'exists' }).filter(isGuard);
    const leading = kind === 'forall' ? guards.filter(({ formula }) => formula.kind === 'atom') : [];
    const searched = needsAll ? leading : [{ formula: body, truth }];
    const gathered: Ground[] = [];
    for (const each of solutions(this, variables, needsAll && leading.length === 0 ? guards : searched, outer)) {
      const own: Ground[] = [];
      if (this.meets({ formula: body, truth }, each, own) !== needsAll) {
        grounds.push(...own);
        return !needsAll;
      }
      gathered.push(...own);
    }
    for (const ground of gathered.length > 0 ? gathered : this.missing(guards, variables, bindings))
      grounds.push(ground);
    return needsAll;
  }

  /** Where variables range over nothing, the first of their guards that no atom fits. */
  private missing(guards: readonly Goal[], variables: readonly Variable[], bindings: Bindings): Ground[] {
    const outer = without(bindings, variables);
    const atom = guards
      .flatMap(({ formula, truth }) => {
        if (truth && formula.kind === 'atom') return [this.patternOf(formula.atom, outer)];
        if (!truth || formula.kind !== 'compare' || formula.left.kind !== 'value') return [];
        return [this.patternOf(formula.left.atom, outer, [], [WILDCARD])];
      })
      .find((pattern) => this.atoms(pattern).length === 0);
    return atom === undefined ? [] : [{ atom, truth: false }];
  }

  private aggregate(aggregate: Aggregate, outer: Bindings, grounds: Ground[]): Term | undefined {
    const { operator, variables, where, value: term } = aggregate;
    const goal = { formula: where, truth: true };
    const members = solutions(this, variables, [goal], outer).flatMap((bindings) => {
      const own: Ground[] = [];
      this.meets(goal, bindings, own);
      const item = operator === 'count' ? 1 : this.valueOf(term, bindings, own);
      return typeof item === 'number' ? [{ bindings, item, grounds: own }] : [];
    });
    const value = combined(aggregate, members);
    if (value === undefined || members.length === 0) grounds.push(...this.missing(conjunctsOf(goal), variables, outer));
    else if (members.length <= FEW_MEMBERS) grounds.push(...members.flatMap((member) => member.grounds));
    else if (members.some((member) => member.grounds.length > 0)) grounds.push({ aggregate, value, members });
    return value;
  }
}

/** A quantifier's or an aggregate's own variables hide those of the same names around it. */
function without(bindings: Bindings, variables: readonly Variable[]): Bindings {
  return new Map([...bindings].filter(([name]) => !variables.some((variable) => variable.name === name)));
}

function combined({ operator, variables }: Aggregate, members: readonly Member[]): Term | undefined {
  if (operator === 'product') return members.reduce((total, { item }) => total * item, 1);
  const sum = members.reduce((total, { item }) => total + item, 0);
  if (operator === 'sum' || operator === 'count') return sum;
  if (members.length === 0) return undefined;
  if (operator === 'avg') return sum / members.length;
  const sign = operator.endsWith('max') ? 1 : -1;
  const best = members.reduce((a, b) => (sign * b.item > sign * a.item ? b : a));
  return operator.startsWith('arg') ? best.bindings.get(variables[0].name) : best.item;
}
