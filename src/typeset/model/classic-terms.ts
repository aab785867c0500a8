// Classic terms as syntax of the notation, with their own names, constants and numbered intervals.
import { NAMED_NUMBERS, operationOf } from '../../classic/lower/arithmetic.js';
import { keyOf } from '../../classic/lower/constants.js';
import { isConjunction, isNegation } from '../../classic/lower/formulas.js';
import { ENDLESS } from '../../classic/lower/rules.js';
import { chainOf, COMPARISONS, isComparison } from '../../classic/lower/vocabulary.js';
import { is, isName, isTyped, type Node as Term } from '../../classic/syntax/node.js';
import type { Source, Span } from '../../core/diagnostic.js';
import { LIST } from '../../core/term.js';
import type { Binder, NameNode, Node } from '../../language/syntax/tree.js';
import type { Variable } from '../../model/formula.js';
import { MeaningsReport } from './reading.js';

/** The variables in scope, each with its sort. */
export type Variables = ReadonlyMap<string, Node | undefined>;

const MIRRORED = { '<': '>', '>': '<', '<=': '>=', '>=': '<=', '=': '=', '!=': '!=' } as const;
const VARIABLE: Variable = { name: '', sort: { kind: 'any' } };

export class ClassicTerms {
  readonly meanings = new MeaningsReport();
  /** The atoms of states that have been met, with the variables around them. */
  readonly atoms: { readonly atom: Term; readonly variables: Variables }[] = [];

  constructor(
    private readonly source: Source,
    private readonly constants: ReadonlyMap<string, Term>,
    /** In a file of properties, a name outside `holds` is a property. */
    private readonly hasProperties: boolean,
  ) {}

  span({ from, to }: Pick<Term, 'from' | 'to'>): Span {
    return { source: this.source, from, to };
  }

  /** What a constant stands for, where its shape matters: a delay, a range or a list. */
  resolved(term: Term): Term {
    for (let steps = this.constants.size; steps > 0 && this.constants.has(keyOf(term)); steps--)
      term = this.constants.get(keyOf(term))!;
    return term;
  }

  name(term: Term, name: string, args: readonly Node[] = [], meaning?: string | Variable): NameNode {
    const node: NameNode = { kind: 'name', spelling: 'quoted', name, args, span: this.span(term) };
    if (meaning) this.meanings.mention(meaning, node);
    return node;
  }

  number(term: Term, value: number): Node {
    return { kind: 'number', value, span: this.span(term) };
  }

  /** With `computing`, the term is an operand of arithmetic, in which every function computes. */
  value(term: Term, variables: Variables, computing = false): Node {
    const span = this.span(term);
    const { name, args } = term;
    if (term.kind === 'number') return this.number(term, term.value as number);
    if (isTyped(term) && variables.has(args[0].name)) return this.value(args[0], variables);
    if (term.kind === 'wildcard' || (isName(term) && variables.has(name))) return this.name(term, name, [], VARIABLE);
    const values = (computes: boolean): Node[] => args.map((arg) => this.value(arg, variables, computes));
    if (this.constants.has(keyOf(term)))
      return this.name(term, name, values(false), args.length > 0 ? 'term' : 'parameter');
    if (computing && isName(term) && ENDLESS.has(name)) return this.number(term, ENDLESS.get(name)!);
    if (computing && name === 'pi' && NAMED_NUMBERS.has(name)) return this.name(term, name, [], 'builtin');
    const builtin = operationOf(term, computing)?.builtin;
    if (builtin)
      return builtin === 'same'
        ? values(true)[0]
        : { kind: 'arithmetic', operator: builtin, operands: values(true), span };
    if (this.hasProperties && is(term, 'case', 3)) {
      const branches = args.slice(1).map((arg) => this.value(arg, variables, true));
      return { kind: 'if', operands: [this.formula(args[0], variables), ...branches], span };
    }
    if (this.hasProperties && is(term, 'sum', 2) && (computing || args[0].kind === 'list')) {
      const { binders, where, inner } = this.declare(args[0], variables);
      return { kind: 'aggregate', operator: 'sum', binders, where, body: this.value(args[1], inner, true), span };
    }
    return this.name(term, name, values(false));
  }

  sort(term: Term, variables: Variables): Node {
    const { name, args } = term;
    if (is(term, 'SUBSORT', 1)) return this.sort(args[0], variables);
    if (is(term, 'between', 2))
      return { kind: 'range', operands: args.map((arg) => this.value(arg, variables, true)), span: this.span(term) };
    const isBuiltIn = isName(term) && /^(real|integer|trace|interval)$/i.test(name);
    return isBuiltIn ? this.name(term, name.toUpperCase()) : this.value(term, variables);
  }

  /** `t('X':colour)` stands for all its instances, as `t(colour)` does in the notation. */
  member(term: Term, variables: Variables): Node {
    if (is(term, 'SUBSORT', 1)) return this.sort(term, variables);
    if (isTyped(term)) return this.sort(term.args[1], variables);
    if (term.args.length === 0 || operationOf(term, false)) return this.value(term, variables);
    return this.name(
      term,
      term.name,
      term.args.map((arg) => this.member(arg, variables)),
    );
  }

  /** `[i:between(1, 3), u:interval > t:interval]` */
  declare(written: Term | undefined, outer: Variables): { binders: Binder[]; where?: Node; inner: Variables } {
    const list = written && (isTyped(written) ? written : this.resolved(written));
    const inner = new Map(outer);
    const binders: Binder[] = [];
    const guards: Node[] = [];
    for (const item of !list ? [] : list.name === LIST ? list.args : [list]) {
      const { operands, operators } = chainOf(item);
      const typed = operands.filter(isTyped);
      const declared = typed.find(({ args }) => !inner.has(args[0].name)) ?? typed[0];
      if (!declared) continue;
      const [{ name }, sortTerm] = declared.args;
      const sort = this.sort(sortTerm, inner);
      inner.set(name, sort);
      const operator = operators.length === 1 ? COMPARISONS.get(operators[0]) : undefined;
      const isFirst = operands[0] === declared;
      const limit = operator && this.value(operands[isFirst ? 1 : 0], inner, true);
      const bound = operator && { operator: isFirst ? operator : MIRRORED[operator], limit: limit! };
      binders.push({ name, sort, bound, span: this.span(item) });
      this.meanings.mention(VARIABLE, binders.at(-1)!);
      if (operators.length > 1) guards.push(this.formula(item, inner));
    }
    return { binders, inner, where: guards.length > 0 ? this.joined('and', guards, list!) : undefined };
  }

  joined(kind: 'and' | 'or' | 'not' | 'implies', operands: readonly Node[], term: Term): Node {
    if (operands.length === 0) return this.name(term, kind === 'and' ? 'true' : 'false');
    return operands.length === 1 && kind !== 'not' ? operands[0] : { kind, operands, span: this.span(term) };
  }

  /** A condition, a consequent or a property. */
  formula(term: Term, variables: Variables, inState = !this.hasProperties): Node {
    const span = this.span(term);
    const { name, args, kind } = term;
    const parts = (): Node[] => args.map((arg) => this.formula(arg, variables, inState));
    if (isConjunction(term)) return this.joined('and', parts(), term);
    if ((name === 'or' && kind === 'compound') || is(term, ';', 2)) return this.joined('or', parts(), term);
    if (isNegation(term)) return this.joined('not', parts(), term);
    if (is(term, 'implies', 2)) return this.joined('implies', parts(), term);
    if (is(term, 'forall', 2) || is(term, 'exists', 2)) {
      const { binders, where, inner } = this.declare(args[0], variables);
      const body = this.formula(args[1], inner, inState);
      return binders.length > 0 ? { kind: name as 'forall' | 'exists', binders, where, body, span } : body;
    }
    if (isComparison(term)) {
      const { operands, operators } = chainOf(term);
      const computing = this.hasProperties || operators.some((each) => /[<>]/.test(each));
      return {
        kind: 'compare',
        operators: operators.map((each) => COMPARISONS.get(each)!),
        operands: operands.map((operand) => this.value(operand, variables, computing)),
        span,
      };
    }
    if (name === 'pxor' && kind === 'compound') return this.choice(term, variables);
    const asked = !inState && (name === 'holds' || name === '|=') ? this.holds(term, variables) : undefined;
    if (inState && !asked) this.atoms.push({ atom: term, variables });
    return asked ?? this.value(term, variables);
  }

  /** Nothing, where the truth value is a variable or the term is unfinished. It is then printed as it stands. */
  private holds(term: Term, variables: Variables): Node | undefined {
    const [written, formula, value] = term.args;
    const state = written && this.resolved(written);
    const truth = (['true', 'false', 'unknown'] as const).find((each) => (value?.name ?? 'true') === each);
    if (!formula || !truth || state.name !== 'state' || state.args.length < 2) return undefined;
    const [trace, time, ...parts] = state.args.map((arg, i) => this.value(arg, variables, i === 1));
    const part =
      parts.length > 0 ? parts.reduceRight((inner, outer) => this.name(state, '|', [outer, inner])) : undefined;
    const operands = [this.formula(formula, variables, true)];
    return { kind: 'temporal', form: 'at', truth, operands, clauses: { trace, time, part }, span: this.span(term) };
  }

  private choice(term: Term, variables: Variables): Node {
    const first = this.resolved(term.args[0]);
    const written = (term.args.length === 1 && first.kind === 'list' ? first.args : term.args).map((each) =>
      this.resolved(each),
    );
    const rest = this.name(term, 'the rest', [], 'builtin');
    const options = written.map(({ args: [chance, effect] }) => ({
      weight: chance.name.startsWith('@') ? rest : this.value(chance, variables, true),
      body: this.formula(effect, variables),
    }));
    const total = options.reduce((sum, { weight }) => sum + (weight.kind === 'number' ? weight.value : 0), 0);
    if (total < 1 - 1e-9 && !options.some(({ weight }) => weight === rest))
      options.push({ weight: rest, body: this.name(term, 'nothing') });
    return { kind: 'choose', options, span: this.span(term) };
  }
}
