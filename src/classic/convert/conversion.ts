import { LeadstoError, type Source } from '../../core/diagnostic.js';
import type { Limits } from '../../core/limits.js';
import type { Sort } from '../../model/formula.js';
import { Context, Scope } from '../lower/context.js';
import { outlineOf, type Outline } from '../lower/outline.js';
import type { Vocabulary } from '../lower/vocabulary.js';
import { is, type Node } from '../syntax/node.js';
import type { Comment } from '../syntax/scanner.js';
import { readStatements, type Unreadable } from '../syntax/statements.js';
import { attempt, type Constants } from './constants.js';
import { Document } from './document.js';
import type { Printer } from './printer.js';
import { isDefinedBy } from './sorts.js';

/** A classic file, read again with its comments. */
export interface Original {
  readonly file: Context;
  readonly outline: Outline;
  readonly unreadable: readonly Unreadable[];
  readonly document: Document;
}

export function readOriginal(source: Source, limits: Limits, ownNames: readonly string[]): Original {
  const comments: Comment[] = [];
  const { statements, unreadable } = readStatements(source, limits.nesting, comments);
  const outline = outlineOf(statements, ownNames);
  return { file: new Context(source, limits), outline, unreadable, document: new Document(source, comments) };
}

/** What converting a model and converting properties share. */
export class Conversion {
  constructor(
    private readonly original: Original,
    private readonly vocabulary: Vocabulary,
    private readonly constants: Constants,
    readonly printer: Printer,
  ) {}

  /** Adds a statement's translation. One that has none stays as a comment, with the reason. */
  translate(statement: Node, print: () => readonly string[]): void {
    const { document } = this.original;
    try {
      this.constants.enter(statement);
      this.printer.notes.length = 0;
      document.add(statement, ...this.printer.declaration(print));
      for (const note of this.printer.notes) document.note(statement, note);
    } catch (thrown) {
      if (!(thrown instanceof LeadstoError)) throw thrown;
      this.constants.forget(statement);
      document.leaveOut(statement, thrown.diagnostics[0].message);
    }
  }

  /** Declares the sorts and the parameters. Gives the declarations of the sorts that no statement defines. */
  finish(): string[] {
    const { outline, document, file } = this.original;
    const { sorts } = this.printer;
    for (const { head } of outline.sorts) {
      const domain = head.args.length === 0 && attempt(() => this.vocabulary.sorts.lower(head, new Scope(file)));
      if (domain && domain.sort.name !== undefined) sorts.reference(domain.sort, '');
    }
    const undefinedSorts: string[] = [];
    const declared = new Set<string>();
    // The map grows while it is walked, as one sort names another.
    for (const sort of sorts.named.keys()) {
      const definitions = outline.sorts.filter(({ head }) => isDefinedBy(sort, head.name, head.args.length));
      if (definitions.length === 0) undefinedSorts.push(sorts.declaration(sort));
      else
        this.translate(definitions[0].statement, () => [
          sorts.declaration(
            sort,
            definitions.flatMap(({ members }) => this.subsortsIn(members)),
          ),
        ]);
      for (const { head } of definitions) declared.add(`${head.name}/${head.args.length}`);
    }
    for (const { head, statement } of outline.sorts) {
      if (declared.has(`${head.name}/${head.args.length}`)) continue;
      document.entry(statement).remarks.push('This sort is written out wherever it is used:');
      document.keep(statement);
    }
    this.constants.declare(document, outline.constants, (name, value) => `param ${this.printer.setting(name, value)}`);
    return undefinedSorts;
  }

  private subsortsIn(members: Node): Sort[] {
    const scope = new Scope(this.original.file);
    return members.args.flatMap((member) => {
      const isPlain = is(member, 'SUBSORT', 1) && member.args[0].args.length === 0;
      const domain = isPlain && attempt(() => this.vocabulary.sorts.lower(member.args[0], scope));
      return domain ? [domain.sort] : [];
    });
  }
}
