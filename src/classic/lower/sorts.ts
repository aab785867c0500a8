import { raiseLimit } from '../../core/limits.js';
import { didYouMean } from '../../core/suggest.js';
import { formatTerm, signature } from '../../core/term.js';
import type { Expr, Formula, Sort, Variable } from '../../model/formula.js';
import { descendants, is, isName, isTyped, leaf, termOf, type Node } from '../syntax/node.js';
import { allOf, equal, reference, some } from '../../model/build.js';
import { isOpen, type Context, type Scope } from './context.js';
import { areFinite, membership, sortOfExpr, Union, valuesOfMember, type Domain } from './domain.js';
import type { Expressions } from './expressions.js';
import { fitHead, type Fit } from './heads.js';

export interface SortDefinition {
  readonly statement: Node;
  readonly head: Node;
  readonly members: Node;
}

/** The sorts of one file. Each is worked out when it is first used, so a fault in an unused one stops nothing. */
export class Sorts {
  private readonly definitions = new Map<string, SortDefinition[]>();
  private readonly known = new Map<string, Domain>();
  private depth = 0;

  /** `builtIn` is keyed in lower case. */
  constructor(
    private readonly file: Context,
    private readonly expressions: Expressions,
    definitions: readonly SortDefinition[],
    private readonly builtIn: ReadonlyMap<string, Sort>,
  ) {
    for (const definition of definitions) {
      const key = signature(definition.head.name, definition.head.args.length);
      if (!this.definitions.get(key)?.push(definition)) this.definitions.set(key, [definition]);
    }
  }

  has(unresolved: Node, scope: Scope): boolean {
    const node = this.resolve(unresolved, scope);
    return this.definitionsOf(node) !== undefined || this.builtInOf(node) !== undefined || is(node, 'between', 2);
  }

  lower(unresolved: Node, scope: Scope): Domain {
    const node = this.resolve(unresolved, scope);
    if (this.definitionsOf(node)) return this.defined(this.instance(node, scope), scope);
    const sort = this.builtInOf(node);
    if (sort) return { sort };
    if (is(node, 'between', 2)) {
      const [low, high] = node.args.map((arg) => this.expressions.number(arg, scope, 'A bound of between'));
      return { sort: { kind: 'range', low, high } };
    }
    if (node.kind !== 'list') return this.refuse(node);
    const union = new Union();
    this.addMembers(node, scope, union, new Set());
    return union.build();
  }

  /** A constant and a sort may share a name. */
  private resolve(node: Node, scope: Scope): Node {
    const bound = scope.lookup(node.name);
    const isParameter = bound !== undefined && bound.kind !== 'variable';
    return !isParameter && (this.definitionsOf(node) || this.builtInOf(node)) ? node : scope.resolve(node);
  }

  private definitionsOf(node: Node): SortDefinition[] | undefined {
    if (node.kind === 'variable' || (node.name === 'TRACE' && this.builtInOf(node))) return undefined;
    return this.definitions.get(signature(node.name, node.args.length));
  }

  private builtInOf(node: Node): Sort | undefined {
    return isName(node) || node.kind === 'wildcard' ? this.builtIn.get(node.name.toLowerCase()) : undefined;
  }

  /** A sort's name with its arguments closed and computed. */
  private instance(node: Node, scope: Scope): Node {
    return { ...node, args: node.args.map((arg) => this.expressions.computed(arg, scope)) };
  }

  private defined(node: Node, scope: Scope): Domain {
    const name = node.args.length > 0 ? formatTerm(termOf(node)) : node.name;
    const union = new Union();
    if (isOpen(node)) {
      this.addDefinitions(node, scope, union, new Set());
      return union.build();
    }
    const earlier = this.known.get(name);
    if (earlier) return earlier;
    // A member of a recursive sort points to the sort before it is complete.
    const sort: Sort = { name, kind: 'any' };
    this.known.set(name, { sort });
    try {
      this.addDefinitions(node, scope, union, new Set());
    } catch (thrown) {
      this.known.clear();
      throw thrown;
    }
    const built = union.build();
    const domain = {
      sort: Object.assign(sort, built.sort, built.test ? { name: undefined } : { name }),
      test: built.test,
    };
    this.known.set(name, domain);
    return domain;
  }

  /** `included` names the sorts that are in the union already, so that two may be subsorts of each other. */
  private addDefinitions(node: Node, scope: Scope, union: Union, included: Set<string>): void {
    const name = formatTerm(termOf(node));
    if (included.has(name)) return;
    included.add(name);
    const { nesting } = this.file.limits;
    try {
      if (++this.depth > nesting)
        this.file.fail(node, 'limit', `Sorts are nested more than ${nesting} deep.`, raiseLimit('nesting'));
      for (const { fit, members } of this.fitting(node, scope)) {
        this.file.countExpansion(node, 1);
        if (fit.conditions.length === 0) this.addMembers(members, fit.scope, union, included);
        else union.add(this.conditional(fit, members));
      }
    } finally {
      this.depth--;
    }
  }

  private fitting(node: Node, scope: Scope): { fit: Fit; members: Node }[] {
    const definitions = this.definitionsOf(node) as SortDefinition[];
    const fits = (candidates: readonly SortDefinition[]): { fit: Fit; members: Node }[] =>
      candidates.flatMap(({ head, members }) => {
        const fit = fitHead(head, node.args, scope, this.expressions);
        return fit ? [{ fit, members }] : [];
      });
    const found = fits(definitions.length === 1 ? definitions.map(withQuotedParameters) : definitions);
    if (found.length > 0) return found;
    return this.file.fail(node, 'unknown-sort', `No definition of the sort ${node.name} fits ${this.file.show(node)}.`);
  }

  /** `staff(d)`, where `staff(sales)` and `staff(works)` are defined. */
  private conditional({ scope, conditions, variables }: Fit, members: Node): Domain {
    const union = new Union();
    this.addMembers(members, scope, union, new Set());
    const domain = union.build();
    return { sort: domain.sort, test: (value) => some(variables, allOf([...conditions, membership(domain, value)])) };
  }

  private addMembers(unresolved: Node, scope: Scope, union: Union, included: Set<string>): void {
    const members = scope.resolve(unresolved);
    if (members.kind !== 'list')
      this.file.fail(members, 'bad-sort', `The members of a sort are a list, and ${this.file.show(members)} is not.`);
    for (const written of members.args) {
      const member = scope.resolve(written);
      if (is(member, 'SUBSORT', 1)) this.addSubsort(member.args[0], scope, union, included);
      else if (this.declares(member, scope)) this.addSubsort(member.args[1], scope, union, included);
      else this.addMember(member, scope, union);
    }
  }

  private addSubsort(unresolved: Node, scope: Scope, union: Union, included: Set<string>): void {
    const node = this.resolve(unresolved, scope);
    if (this.definitionsOf(node)) this.addDefinitions(this.instance(node, scope), scope, union, included);
    else union.add(this.lower(node, scope));
  }

  private declares(node: Node, scope: Scope): boolean {
    if (!isTyped(node) || scope.lookup(node.args[0].name)) return false;
    return /^[A-Z_]/.test(node.args[0].name) || this.has(node.args[1], scope);
  }

  private addMember(member: Node, outer: Scope, union: Union): void {
    const scope = member.args.length > 0 ? outer.inner() : outer;
    const own: Variable[] = [];
    const tests: Formula[] = [];
    const declareIn = (node: Node): Node => {
      if (!this.declares(node, scope)) return node.args.length > 0 ? { ...node, args: node.args.map(declareIn) } : node;
      const { sort, test } = this.lower(node.args[1], scope);
      const variable = scope.declare(node.args[0].name === '_' ? `_${own.length}` : node.args[0].name, sort, node);
      own.push(variable);
      if (test) tests.push(test(reference(variable)));
      return leaf('variable', variable.name, variable, node.from, node.to);
    };
    const closed = scope.close(declareIn(member));
    const expr = this.file.folding(() => this.expressions.term(closed, scope));
    if (expr.kind === 'constant') return union.addMember(expr.value);
    const used = descendants(closed).flatMap(({ kind, value }) => (kind === 'variable' ? [value as Variable] : []));
    const standsAlone = tests.length === 0 && used.every((variable) => own.includes(variable));
    if (standsAlone && isPattern(expr) && own.every((variable) => !this.file.uses.has(variable)))
      return union.add({ sort: sortOfExpr(expr, own) });
    if (standsAlone && areFinite(own))
      return union.add({ sort: { kind: 'listed', members: valuesOfMember(member, expr, own, this.file) } });
    union.add({ sort: sortOfExpr(expr, used), test: (value) => some(own, allOf([equal(value, expr), ...tests])) });
  }

  private refuse(node: Node): never {
    const names = [...this.definitions.values()].map(([{ head }]) => head.name);
    const suggestion = names.includes(node.name)
      ? `The sort ${node.name} takes another number of parameters.`
      : didYouMean(node.name, [...names, ...this.builtIn.keys(), 'between']);
    return this.file.fail(node, 'unknown-sort', `There is no sort named ${this.file.show(node)}.`, suggestion);
  }
}

function isPattern(expr: Expr): boolean {
  return expr.kind === 'compound' ? expr.args.every(isPattern) : expr.kind === 'constant' || expr.kind === 'variable';
}

/** The editor quotes every capital, so in `sortdef(upto('N'), ...)` a name that the members use is a parameter. */
function withQuotedParameters({ statement, head, members }: SortDefinition): SortDefinition {
  const isParameter = (arg: Node): boolean =>
    isName(arg) && /^[A-Z]/.test(arg.name) && descendants(members).some((node) => is(node, arg.name, 0));
  const args = head.args.map((arg): Node => (isParameter(arg) ? { ...arg, kind: 'wildcard' } : arg));
  return { statement, head: { ...head, args }, members };
}
