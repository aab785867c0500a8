import { LeadstoError } from '../../core/diagnostic.js';
import { equalTerms, type Term } from '../../core/term.js';
import { evaluate } from '../../model/evaluate.js';
import { constant, type Expr } from '../../model/formula.js';
import type { Parameter } from '../../model/specification.js';
import { keyOf } from '../lower/constants.js';
import { Scope } from '../lower/context.js';
import type { Vocabulary } from '../lower/vocabulary.js';
import { descendants, isTyped, type Node } from '../syntax/node.js';
import type { Document } from './document.js';

/** Classic constants as parameters. One that stands for a sort, a delay or a formula is written out instead. */
export class Constants {
  private readonly values: ReadonlyMap<string, Term>;
  private readonly declared = new Set<string>();
  /** For each statement, the parameters that its translation reads. */
  private readonly read = new Map<Node, Set<string>>();
  private current = new Set<string>();

  /** `varied` names the constants of a family. */
  constructor(
    private readonly vocabulary: Vocabulary,
    parameters: readonly Parameter[],
    varied: readonly string[] = [],
  ) {
    this.values = new Map(parameters.map(({ name, value }) => [name, value]));
    for (const { name, value } of parameters)
      if (typeof value === 'number' || varied.includes(name)) this.declared.add(name);
  }

  /** The parameter that an expression was written as, if it means the same there as anywhere. */
  nameOf(expr: Expr): string | undefined {
    const name = this.vocabulary.file.constantNames.get(expr);
    const value = name === undefined ? undefined : valueOf(expr);
    if (name === undefined || value === undefined || !equalTerms(value, this.values.get(name) as Term))
      return undefined;
    this.declared.add(name);
    this.current.add(name);
    return name;
  }

  /** The parameters that are printed from here on count for this statement. */
  enter(statement: Node): void {
    this.read.set(statement, (this.current = this.read.get(statement) ?? new Set()));
  }

  forget(statement: Node): void {
    this.read.delete(statement);
  }

  /** Call it last, when it is known which constants are read as values. */
  declare(document: Document, statements: readonly Node[], print: (name: string, value: Expr) => string): void {
    const { file, expressions } = this.vocabulary;
    const first = new Map(statements.toReversed().map((statement) => [keyOf(statement.args[0]), statement]));
    this.current = new Set();
    // The set grows while it is walked, as one parameter reads another.
    for (const name of this.declared) {
      const statement = first.get(name);
      if (!statement) continue;
      const value = this.values.get(name) as Term;
      const written = attempt(() => expressions.term(statement.args[1], new Scope(file)));
      const expr = written && equalTerms(valueOf(written) ?? '', value) ? written : constant(value);
      document.add(statement, print(name, expr));
    }
    for (const [name, statement] of first) {
      if (!this.declared.has(name))
        document.entry(statement).remarks.push(`${file.show(statement)} is written out wherever it is used.`);
    }
    for (const [statement, read] of this.read) {
      for (const name of this.namedIn(statement).filter((each) => !read.has(each)))
        document.note(statement, `The value of ${name} is written out here, so setting ${name} does not change this.`);
    }
  }

  private namedIn(statement: Node): string[] {
    if (this.declared.size === 0) return [];
    const nodes = descendants(statement);
    const variables = new Set(nodes.filter(isTyped).map(({ args }) => args[0].name));
    const names = nodes.filter(({ kind }) => kind === 'name').map(({ name }) => name);
    return names.filter((name) => this.declared.has(name) && !variables.has(name));
  }
}

export function valueOf(expr: Expr): Term | undefined {
  return attempt(() => evaluate(expr));
}

/** Gives nothing where the input is at fault. */
export function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (thrown) {
    if (thrown instanceof LeadstoError) return undefined;
    throw thrown;
  }
}
