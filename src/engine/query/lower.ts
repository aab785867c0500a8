import { fail, type Span } from '../../core/diagnostic.js';
import { raiseLimit } from '../../core/limits.js';
import { evaluate, partsOfSort } from '../../model/evaluate.js';
import type { AtomExpr, Expr, Formula, Sort, Variable } from '../../model/formula.js';
import type { Consequent } from '../../model/model.js';
import { hasKind } from '../../model/walk.js';
import type { Layout } from '../layout.js';
import { all, equation, freeSlots, isIntegral, isPattern, temporary } from './goal.js';
import type { Action, Conjunction, Goal, Slot, Value } from './goal.js';

export type Scope = ReadonlyMap<string, Value>;

/** A conjunction in the making. The states that an expression reads become lookups in it. */
export class Draft {
  readonly locals: Slot[] = [];
  readonly goals: Goal[] = [];

  local(): Slot {
    this.locals.push(temporary());
    return this.locals[this.locals.length - 1];
  }

  done(): Conjunction {
    return all(this.goals, this.locals);
  }
}

const MOST_PARTS = 200_000;

/** Turns the formulas, expressions and consequent of one rule or fact into goals, values and actions. */
export class Lowering {
  /** Whether anything lowered depends on chance or on the time. */
  usesMoment = false;
  private drawSites = 0;
  private drawnOver: readonly Slot[] = [];
  private parts = 0;

  constructor(
    private readonly layout: Layout,
    private readonly expansionLimit: number,
    private readonly span: Span,
  ) {}

  /** Gives the variables slots, and adds the conditions that their sorts make. */
  declare(variables: readonly Variable[], outer: Scope, draft: Draft): { scope: Scope; slots: Slot[] } {
    const scope = new Map(outer);
    const slots = variables.map(({ name, sort, span }) => {
      const slot: Slot = { kind: 'slot', name, sort, span: span ?? this.span };
      if (sort.kind !== 'any') draft.goals.push(this.member(slot, sort, scope, draft));
      scope.set(name, slot);
      return slot;
    });
    return { scope, slots };
  }

  /** Adds the goals under which a formula is true, or is false. */
  require(formula: Formula, truth: boolean, scope: Scope, draft: Draft): void {
    switch (formula.kind) {
      case 'truth':
        if (formula.value !== truth) draft.goals.push({ kind: 'any', goals: [] });
        return;
      case 'not':
        return this.require(formula.operand, !truth, scope, draft);
      case 'implies': {
        const operands: Formula[] = [{ kind: 'not', operand: formula.premise }, formula.conclusion];
        return this.require({ kind: 'or', operands }, truth, scope, draft);
      }
      case 'and':
      case 'or':
        if ((formula.kind === 'and') === truth)
          formula.operands.forEach((part) => this.require(part, truth, scope, draft));
        else draft.goals.push({ kind: 'any', goals: formula.operands.map((part) => this.goal(part, truth, scope)) });
        return;
      case 'exists':
      case 'forall': {
        const inner = new Draft();
        const { scope: within, slots } = this.declare(formula.variables, scope, inner);
        inner.locals.push(...slots);
        const some = (formula.kind === 'exists') === truth;
        if (some) this.require(formula.body, truth, within, inner);
        else inner.goals.push(...failing(this.goal(formula.body, truth, within)));
        draft.goals.push(some ? inner.done() : { kind: 'none', goal: inner.done() });
        return;
      }
      case 'atom':
        if (!truth) return this.requireFalse(formula, scope, draft);
        return this.lookUp(formula.atom, true, scope, draft);
      case 'compare':
      case 'member':
        if (!truth) draft.goals.push({ kind: 'none', goal: this.goal(formula, true, scope) });
        else if (formula.kind === 'compare') this.compare(formula, scope, draft);
        else draft.goals.push(this.member(this.value(formula.value, scope, draft), formula.sort, scope, draft));
        return;
      default:
        this.refuseTemporal(formula.span);
    }
  }

  /** An expression on its own, with whatever it reads looked up only when it is evaluated. */
  lazy(expr: Expr, scope: Scope, otherwise?: Value): Value {
    const draft = new Draft();
    const value = this.value(expr, scope, draft);
    return draft.goals.length === 0 && !otherwise ? value : { kind: 'under', goal: draft.done(), value, otherwise };
  }

  action(consequent: Consequent, scope: Scope): Action {
    switch (consequent.kind) {
      case 'literal':
        return this.effect(consequent.atom, consequent.truth, scope);
      case 'all':
        return { kind: 'sequence', actions: consequent.parts.map((part) => this.action(part, scope)) };
      case 'each': {
        const draft = new Draft();
        const { scope: within, slots } = this.declare(consequent.variables, scope, draft);
        draft.locals.push(...slots);
        const outer = this.drawnOver;
        this.drawnOver = [...outer, ...slots];
        this.require(consequent.guard, true, within, draft);
        const action = this.action(consequent.body, within);
        this.drawnOver = outer;
        return { kind: 'each', goal: draft.done(), action };
      }
      case 'if': {
        const { condition, then, otherwise } = consequent;
        // A seed's draws are promised for good, and in their numbering an `if` that draws and has an `else` counts too.
        if (otherwise && hasKind(condition, 'draw')) this.drawSites++;
        return {
          kind: 'if',
          condition: this.goal(condition, true, scope),
          then: this.action(then, scope),
          otherwise: this.action(otherwise ?? { kind: 'all', parts: [] }, scope),
        };
      }
      case 'choice': {
        const draw = this.draw(false);
        const options = consequent.options.map(({ weight, body }) => ({
          weight: this.lazy(weight, scope),
          action: this.action(body, scope),
        }));
        return { kind: 'choice', draw, options, span: consequent.span };
      }
    }
  }

  private effect({ name, args }: AtomExpr, truth: boolean, scope: Scope): Action {
    const values = args.map((arg) => this.lazy(arg, scope));
    const closedness = this.layout.states.closedness(name, args.length);
    const effect = (closed: boolean): Action => ({
      kind: 'effect',
      targets: this.layout.states.targets(name, args.length, truth, closed),
      args: values,
    });
    if (closedness !== 'some' || (truth && !this.layout.states.state(name, args.length).persistent)) {
      return effect(closedness === 'all');
    }
    const closed: Goal = { kind: 'closed', name, args: values };
    const actions: Action[] = [
      { kind: 'each', goal: all([closed]), action: effect(true) },
      { kind: 'each', goal: all([{ kind: 'none', goal: closed }]), action: effect(false) },
    ];
    return { kind: 'sequence', actions };
  }

  private goal(formula: Formula, truth: boolean, scope: Scope): Goal {
    const draft = new Draft();
    this.require(formula, truth, scope, draft);
    return draft.goals.length === 1 && draft.locals.length === 0 ? draft.goals[0] : draft.done();
  }

  private lookUp({ name, args }: AtomExpr, truth: boolean, scope: Scope, draft: Draft, last?: Value): void {
    const patterns = args.map((arg) => this.pattern(this.value(arg, scope, draft), draft));
    if (last) patterns.push(last);
    draft.goals.push({ kind: 'lookup', state: this.layout.states.state(name, patterns.length, truth), args: patterns });
  }

  private pattern(value: Value, draft: Draft): Value {
    if (isPattern(value)) return value;
    if (value.kind === 'compound') return { ...value, args: value.args.map((arg) => this.pattern(arg, draft)) };
    const local = draft.local();
    draft.goals.push(equation(local, value));
    return local;
  }

  private requireFalse(formula: Formula & { kind: 'atom' }, scope: Scope, draft: Draft): void {
    const { name, args } = formula.atom;
    const closedness = this.layout.states.closedness(name, args.length);
    if (closedness === 'none') return this.lookUp(formula.atom, false, scope, draft);
    const absent: Goal = { kind: 'none', goal: this.goal(formula, true, scope) };
    if (closedness === 'all') return void draft.goals.push(absent);
    const madeFalse = new Draft();
    this.lookUp(formula.atom, false, scope, madeFalse);
    const closed: Goal = { kind: 'closed', name, args: args.map((arg) => this.lazy(arg, scope)) };
    draft.goals.push({ kind: 'any', goals: [all([closed, absent]), madeFalse.done()] });
  }

  private compare({ operator, left, right }: Formula & { kind: 'compare' }, scope: Scope, draft: Draft): void {
    const [read, other] = left.kind === 'value' ? [left, right] : [right, left];
    if (operator === '=' && read.kind === 'value') {
      return this.lookUp(read.atom, true, scope, draft, this.pattern(this.value(other, scope, draft), draft));
    }
    const [first, second] = [left, right].map((side) => this.value(side, scope, draft));
    draft.goals.push({ kind: 'compare', operator, left: first, right: second });
  }

  private member(value: Value, sort: Sort, scope: Scope, draft: Draft): Goal {
    if (sort.kind === 'range') {
      const [low, high] = [sort.low, sort.high].map((bound) => this.value(bound, scope, draft));
      return { kind: 'between', value, low, high };
    }
    if (sort.kind === 'union' && !hasConstantBounds(sort)) {
      return { kind: 'any', goals: sort.sorts.map((part) => this.member(value, part, scope, draft)) };
    }
    if (sort.kind === 'compound' && !hasConstantBounds(sort)) {
      const args = sort.args.map(temporary);
      const shape = equation(value, { kind: 'compound', functor: this.layout.terms.encode(sort.functor), args });
      return all([shape, ...args.map((arg, i) => this.member(arg, sort.args[i], scope, draft))], args);
    }
    return { kind: 'member', value, sort };
  }

  private value(expr: Expr, scope: Scope, draft: Draft): Value {
    if (++this.parts > Math.max(MOST_PARTS, this.expansionLimit / 10)) {
      fail('limit-expansion', 'this is too large once its functions are written out', {
        span: this.span,
        suggestion: `Give a repeated part a variable of its own. ${raiseLimit('expansion')}`,
      });
    }
    const values = (args: readonly Expr[]): Value[] => args.map((arg) => this.value(arg, scope, draft));
    const { terms } = this.layout;
    if (expr.fixed) return this.layout.slotFor(expr);
    switch (expr.kind) {
      case 'constant':
        return { kind: 'code', code: terms.encode(expr.value) };
      case 'variable':
        return (
          scope.get(expr.name) ?? fail('unbound', `${expr.name} has no value here`, { span: expr.span ?? this.span })
        );
      case 'compound': {
        const [functor, args] = [terms.encode(expr.name), values(expr.args)];
        if (!args.every((arg) => arg.kind === 'code')) return { kind: 'compound', functor, args };
        return { kind: 'code', code: terms.compound([functor, ...args.map((arg) => arg.code)]) };
      }
      case 'builtin': {
        const args = values(expr.args);
        const isShift = (expr.name === '+' || expr.name === '-') && args.some(isIntegral);
        if (isShift) for (const arg of args) if (arg.kind === 'parameter') this.layout.noteWhetherWhole(arg);
        return { kind: 'builtin', name: expr.name, args, span: expr.span };
      }
      case 'call': {
        const args = values(expr.args).map((arg) => this.pattern(arg, draft));
        const { parameters, body } = expr.definition;
        return this.value(body, new Map(parameters.map((name, i) => [name, args[i]])), draft);
      }
      case 'if': {
        const condition = this.goal(expr.condition, true, scope);
        return {
          kind: 'if',
          condition,
          then: this.lazy(expr.then, scope),
          otherwise: this.lazy(expr.otherwise, scope),
        };
      }
      case 'value': {
        const local = draft.local();
        this.lookUp(expr.atom, true, scope, draft, local);
        return local;
      }
      case 'fallback':
        return this.lazy(expr.value, scope, this.lazy(expr.fallback, scope));
      case 'aggregate': {
        const inner = new Draft();
        const { scope: within, slots } = this.declare(expr.variables, scope, inner);
        inner.locals.push(...slots);
        this.require(expr.where, true, within, inner);
        const value = this.value(expr.value, within, inner);
        return { kind: 'aggregate', operator: expr.operator, over: slots, goal: inner.done(), value, span: expr.span };
      }
      case 'draw': {
        const draw = this.draw(expr.distribution === 'normal');
        const [first, second] = values(expr.args).map((arg) => this.pattern(arg, draft));
        const apply = (name: '+' | '-' | '*', ...args: Value[]): Value => ({
          kind: 'builtin',
          name,
          args,
          span: expr.span,
        });
        return apply('+', first, apply('*', expr.distribution === 'normal' ? second : apply('-', second, first), draw));
      }
      case 'now':
      case 'period':
        this.usesMoment = true;
        return { kind: expr.kind };
      default:
        return this.refuseTemporal(expr.span);
    }
  }

  private draw(normal: boolean): Value {
    this.usesMoment = true;
    return { kind: 'draw', normal, site: this.drawSites++, over: this.drawnOver };
  }

  private refuseTemporal(span: Span | undefined): never {
    fail('temporal-in-rule', 'a rule reads only the present state', {
      span: span ?? this.span,
      suggestion: 'Times and traces belong in properties.',
    });
  }
}

/** The goals under which a goal has no solution. `not (p implies q)` gives `p`, which can then bind variables. */
function failing(goal: Goal): Goal[] {
  if (goal.kind === 'any') return goal.goals.flatMap(failing);
  if (goal.kind === 'none') return [goal.goal];
  const negative = goal.kind === 'all' && goal.locals.length === 0 && goal.goals.every((part) => part.kind === 'none');
  if (negative && freeSlots(goal).length > 0)
    return [{ kind: 'any', goals: goal.goals.map((part) => all(failing(part))) }];
  return [{ kind: 'none', goal }];
}

/** Whether a sort mentions no variable. */
function hasConstantBounds(sort: Sort, seen: Set<Sort> = new Set()): boolean {
  if (sort.kind === 'range') return evaluate(sort.low) !== undefined && evaluate(sort.high) !== undefined;
  return seen.has(sort) || (seen.add(sort) && partsOfSort(sort).every((part) => hasConstantBounds(part, seen)));
}
