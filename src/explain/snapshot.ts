import { isGround, WILDCARD, type Pattern } from '../core/pattern.js';
import { argsOf, type Atom, type Term } from '../core/term.js';
import type { Time } from '../core/time.js';
import { BUILTINS } from '../model/builtins.js';
import { compare, isMember, type Bindings } from '../model/evaluate.js';
import type { Aggregate, AtomExpr, Expr, Formula } from '../model/formula.js';
import { conjunctsOf, partsOf, type Goal } from './goal.js';
import { atomPattern, type Lookup } from './lookup.js';
import { solutions } from './solutions.js';

/** What an answer rests on: an atom that is true, or a pattern of which no atom is. */
export interface Ground {
  readonly atom: Pattern;
  readonly truth: boolean;
}

/** Evaluates the parts of rules in the state at one time, noting in `grounds` what each answer rests on. */
export class Snapshot {
  constructor(
    readonly lookup: Lookup,
    readonly time: Time,
  ) {}

  atoms(pattern: Pattern, truth: boolean = true): Atom[] {
    return this.lookup.at(pattern, this.time).flatMap((row) => (row.truth === String(truth) ? [row.atom] : []));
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
        grounds.push({ atom, truth: holds });
        if (truth || holds) return truth === holds;
        return !isGround(atom) || this.lookup.trace.isClosed(atom as Atom) || this.atoms(atom, false).length > 0;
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
        return this.meetsParts(partsOf({ formula, truth }), (formula.kind === 'and') === truth, bindings, grounds);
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
        const value = args && (BUILTINS[expr.name].apply as (...values: number[]) => number)(...args) + 0;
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
    const outer = new Map([...bindings].filter(([name]) => !variables.some((variable) => variable.name === name)));
    // Only the bindings that pass the body's guards can decide it.
    const guards = conjunctsOf({ formula: body, truth: kind === 'exists' }).filter(
      (goal) => goal.truth && (goal.formula.kind === 'atom' || goal.formula.kind === 'compare'),
    );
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
    const [first] = guards;
    if (gathered.length === 0 && first?.formula.kind === 'atom') {
      const atom = this.patternOf(first.formula.atom, outer);
      if (this.atoms(atom).length === 0) gathered.push({ atom, truth: false });
    }
    for (const ground of gathered) grounds.push(ground);
    return needsAll;
  }

  private aggregate(
    { operator, variables, where, value }: Aggregate,
    bindings: Bindings,
    grounds: Ground[],
  ): Term | undefined {
    const goal = { formula: where, truth: true };
    const items = solutions(this, variables, [goal], bindings).flatMap((each) => {
      const own: Ground[] = [];
      this.meets(goal, each, own);
      const item = operator === 'count' ? 1 : this.valueOf(value, each, own);
      if (typeof item !== 'number') return [];
      grounds.push(...own);
      return [{ item, first: each.get(variables[0]?.name) }];
    });
    if (operator === 'product') return items.reduce((total, { item }) => total * item, 1);
    const sum = items.reduce((total, { item }) => total + item, 0);
    if (operator === 'sum' || operator === 'count') return sum;
    if (items.length === 0) return undefined;
    if (operator === 'avg') return sum / items.length;
    const sign = operator.endsWith('max') ? 1 : -1;
    const best = items.reduce((a, b) => (sign * b.item > sign * a.item ? b : a));
    return operator.startsWith('arg') ? best.first : best.item;
  }
}
