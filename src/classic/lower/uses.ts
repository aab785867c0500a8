import { raiseLimit } from '../../core/limits.js';
import { equalTerms, formatTerm } from '../../core/term.js';
import { isMember } from '../../model/evaluate.js';
import { TRUE, type Expr, type Formula, type Sort, type Variable } from '../../model/formula.js';
import { descendants, isName, isTyped, leaf, termOf, type Node } from '../syntax/node.js';
import { allOf, anyOf, some } from '../../model/build.js';
import { isOpen, Scope } from './context.js';
import { exclude, shapeOf, type Definition, type Definitions } from './definitions.js';
import { membership } from './domain.js';
import type { LeafLowering } from './formulas.js';
import { fitHead, isParameter, parameterName, type Fit } from './heads.js';
import type { Vocabulary } from './vocabulary.js';

/** A use nests a formula within a formula, so it counts for more than one bracket. */
const USES_PER_LEVEL = 0.5;

/** Expands the uses of one file's definitions. */
export class Uses {
  /** The definitions that some property has been expanded with. */
  readonly reached = new Set<Definition>();
  private readonly active: string[] = [];
  private readonly known = new Map<string, { body: Formula; size: number }>();
  private readonly sortIds = new Map<Sort, number>();

  constructor(
    private readonly definitions: Definitions,
    private readonly vocabulary: Vocabulary,
    private readonly lowerBody: LeafLowering,
  ) {}

  /** `green_at(r, t + 1)` */
  lower(use: Node, scope: Scope): Formula {
    const { file, expressions } = this.vocabulary;
    const cases = this.definitions.casesOf(use);
    const settled = use.args.map((arg) => expressions.computed(arg, scope));
    const passed = use.args.map((arg, i) => {
      const { kind } = settled[i];
      if (!file.folds && isMerelyPassed(cases, i, settled[i])) return true;
      return kind === 'variable' || (kind !== 'number' && expressions.yieldOf(arg, scope, false) === 'number');
    });
    // `sent(m)` may be asked about as an atom, so it has to be written out in the body, where m must stay in sight.
    if (settled.some((arg, i) => !passed[i] && isOpen(arg))) return this.expand(use, cases, settled, scope);
    const frame = new Scope(file);
    const parameters = settled.map((arg, i) => {
      const named = cases.map(({ head }) => head.args[i]).find(isParameter);
      const name = named && parameterName(named) !== '_' ? parameterName(named) : `argument${i + 1}`;
      return frame.declare(name, passed[i] ? sortOfArgument(arg) : { kind: 'any' }, named ?? arg);
    });
    const inside = settled.map((arg, i) =>
      passed[i] ? leaf('variable', parameters[i].name, parameters[i], arg.from, arg.to) : arg,
    );
    const args = use.args.map((arg) => expressions.term(arg, scope));
    const body = this.remembered(use, inside, () => this.expand(use, cases, inside, frame));
    return { kind: 'named', name: use.name, parameters, args, body, span: file.span(use) };
  }

  /** Sharing bodies lets a property that doubles at every level meet its limit at once. */
  private remembered(use: Node, args: readonly Node[], expand: () => Formula): Formula {
    const { file } = this.vocabulary;
    const key = this.keyOf(use, args);
    const earlier = this.known.get(key);
    if (earlier) {
      file.countExpansion(use, earlier.size);
      return earlier.body;
    }
    const before = file.expanded;
    const body = expand();
    this.known.set(key, { body, size: file.expanded - before });
    return body;
  }

  private keyOf(use: Node, args: readonly Node[]): string {
    const parts = args.map((arg) => {
      if (arg.kind !== 'variable') return formatTerm(termOf(arg));
      const { sort } = arg.value as Variable;
      if (!this.sortIds.has(sort)) this.sortIds.set(sort, this.sortIds.size);
      return `#${this.sortIds.get(sort)}`;
    });
    return [use.name, ...parts].join(' ');
  }

  private expand(use: Node, cases: readonly Definition[], args: readonly Node[], caller: Scope): Formula {
    const { file } = this.vocabulary;
    const key = this.keyOf(use, args);
    if (this.active.includes(key)) {
      const suggestion = 'A definition may use itself only with fixed arguments that reach another of its cases.';
      file.fail(use, 'recursive-property', `${use.name} is defined in terms of itself.`, suggestion);
    }
    if (this.active.length >= file.limits.nesting * USES_PER_LEVEL) {
      const message = `Expanding ${use.name} goes more than ${this.active.length} definitions deep.`;
      file.fail(use, 'limit', message, raiseLimit('nesting'));
    }
    this.active.push(key);
    try {
      return this.choose(use, cases, args, caller);
    } finally {
      this.active.pop();
    }
  }

  /** The first case that fits. Where that depends on a variable, a disjunction of the cases that may. */
  private choose(use: Node, cases: readonly Definition[], args: readonly Node[], caller: Scope): Formula {
    const { file, expressions } = this.vocabulary;
    const tried: { head: Node; applies: Formula }[] = [];
    const branches: Formula[] = [];
    for (const definition of cases) {
      const { head, body } = definition;
      const fit = fitHead(head, args, caller, expressions);
      const isOverloaded = cases.some(
        (other) => other !== definition && shapeOf(other.head, false) === shapeOf(head, false),
      );
      if (!fit || (isOverloaded && !this.requireSorts(fit))) continue;
      this.reached.add(definition);
      file.countExpansion(use, descendants(body).length);
      const condition = allOf(fit.conditions);
      const unless = tried
        .filter((earlier) => !exclude(earlier.head, head))
        .map(({ applies }): Formula => ({ kind: 'not', operand: applies }));
      const formula = this.lowerBody(body, fit.scope);
      branches.push(allOf([...unless, some(fit.variables, allOf([condition, formula], formula.span))], formula.span));
      if (condition === TRUE) return anyOf(branches, file.span(use));
      tried.push({ head, applies: some(fit.variables, condition) });
    }
    if (branches.length === 0) file.fail(use, 'no-case', `No definition of ${use.name} fits ${file.show(use)}.`);
    this.warnOfGaps(use, cases, args);
    return anyOf(branches, file.span(use));
  }

  /** For cases that differ only in the sorts of their parameters. Says whether the case can still fit. */
  private requireSorts({ typed, scope, conditions }: Fit): boolean {
    const { expressions, sorts } = this.vocabulary;
    for (const { arg, sort } of typed) {
      const domain = sorts.lower(sort, scope);
      if (domain.sort.kind === 'interval' || domain.sort.kind === 'trace') continue;
      const value: Expr = expressions.term(arg, scope);
      if (value.kind !== 'constant' || domain.test) conditions.push(membership(domain, value));
      else if (!isMember(value.value, domain.sort)) return false;
    }
    return true;
  }

  private warnOfGaps(use: Node, cases: readonly Definition[], args: readonly Node[]): void {
    const { file } = this.vocabulary;
    const outside = new Scope(file);
    args.forEach((arg, i) => {
      const sort = arg.kind === 'variable' ? (arg.value as Variable).sort : undefined;
      const parts = cases.map(({ head }) => head.args[i]);
      if (sort?.kind !== 'listed' || parts.some((part) => descendants(part).some(isParameter))) return;
      const fixed = parts.map((part) => termOf(outside.close(part)));
      const missing = sort.members.find((member) => !fixed.some((term) => equalTerms(term, member)));
      if (missing !== undefined)
        file.warn(use, 'no-case', `${use.name} has no definition for ${formatTerm(missing)}, and so is false for it.`);
    });
  }
}

/** The converter keeps one definition for all fixed arguments that could only ever be compared or put in an atom. */
function isMerelyPassed(cases: readonly Definition[], place: number, arg: Node): boolean {
  const [{ head, body }] = cases;
  const parameter = head.args[place];
  if (cases.length > 1 || !isParameter(parameter) || arg.args.length > 0) return false;
  const mentions = (node: Node): boolean => descendants(node).some(({ name }) => name === parameterName(parameter));
  return !descendants(body).some((node) => isTyped(node) && mentions(node.args[1]));
}

const REAL: Sort = { kind: 'real' };
const TRACE: Sort = { kind: 'trace' };
const INTEGER: Sort = { kind: 'integer' };

/** The bounds of a range may use variables that the body cannot see. */
function sortOfArgument(arg: Node): Sort {
  if (isName(arg) && /^trace\d+$/.test(arg.name)) return TRACE;
  if (isName(arg) && arg.name !== 'last_interval') return { kind: 'listed', members: [arg.name] };
  if (arg.kind !== 'variable') return REAL;
  const { sort } = arg.value as Variable;
  return sort.kind === 'range' && (sort.low.kind !== 'constant' || sort.high.kind !== 'constant') ? INTEGER : sort;
}
