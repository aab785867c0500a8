import { constant, TRUE, type Expr } from '../../model/formula.js';
import type { Fact } from '../../model/model.js';
import { textsOfFlatFact } from '../syntax/flat.js';
import { leaf, type Node } from '../syntax/node.js';
import { Reader } from '../syntax/reader.js';
import type { Scope } from './context.js';
import { lowerFact } from './rules.js';
import type { Vocabulary } from './vocabulary.js';

/** Lowers skimmed facts straight from their text, with one expression for each distinct argument. */
export class FlatFacts {
  private readonly terms = new Map<string, Expr>();
  /** For each name that has been seen to make an ordinary atom, a fact about it. */
  private readonly examples = new Map<string, { fact: Fact; name: string; arity: number }>();

  constructor(
    private readonly scope: Scope,
    private readonly vocabulary: Vocabulary,
  ) {}

  lower(statement: Node): Fact {
    const { file } = this.vocabulary;
    const parts = textsOfFlatFact(file.source.text, statement);
    const texts = parts[4].split(',');
    const example = this.examples.get(parts[3]);
    if (example?.arity !== texts.length) return this.inFull(statement, parts[3], texts.length);
    const span = file.span(statement);
    const atom = { name: example.name, args: texts.map((text) => this.term(text, statement)), span };
    return {
      span,
      variables: example.fact.variables,
      guard: TRUE,
      from: this.term(parts[1], statement),
      to: this.term(parts[2], statement),
      period: undefined,
      consequent: { kind: 'literal', atom, truth: true, span },
    };
  }

  /** The first fact with a name goes the long way, which knows that `not(p)` is no atom. */
  private inFull(statement: Node, name: string, arity: number): Fact {
    const { file } = this.vocabulary;
    const reader = new Reader(file.source, file.limits.nesting, undefined, statement.from);
    const fact = lowerFact(reader.read(), this.scope, this.vocabulary);
    const { consequent } = fact;
    const isAtom = consequent.kind === 'literal' && consequent.truth && consequent.atom.name === name;
    if (isAtom && file.folds && !file.constantFunctors.has(name)) this.examples.set(name, { fact, name, arity });
    return fact;
  }

  private term(text: string, { from, to }: Node): Expr {
    let expr = this.terms.get(text);
    if (expr) return expr;
    const word = text.trimStart();
    if (word < 'a') expr = constant(Number(word) + 0);
    else expr = this.vocabulary.expressions.term(leaf('name', word, undefined, from, to), this.scope);
    this.terms.set(text, expr);
    return expr;
  }
}
