import type { Span } from '../core/diagnostic.js';
import { wordsOf, type Word } from '../editor/colours.js';
import { complete, type Completions } from '../editor/completion.js';
import { signatureAt, type Signature } from '../editor/expectation.js';
import { hover, type Hover } from '../editor/hover.js';
import { outline, type OutlineItem } from '../editor/outline.js';
import { checkFile, usesIn, type Check, type Problem } from '../editor/problems.js';
import { Project, type EditorFiles } from '../editor/project.js';
import { rename, renameable } from '../editor/rename.js';
import type { Edit } from '../editor/spelling.js';
import { isState, produces, usageOf, type StateUsage, type StateUse } from '../editor/usage.js';
import { lint } from './lint.js';
import { standardFile, standardFiles } from './load.js';

export type {
  Check,
  Completions,
  Edit,
  EditorFiles,
  Hover,
  OutlineItem,
  Problem,
  Signature,
  StateUsage,
  StateUse,
  Word,
};

export interface Reference {
  readonly span: Span;
  readonly role: 'declares' | 'produces' | 'reads';
}

/**
 * What an editor asks about model files. A place is a file's name and an offset into its text. Every answer is for
 * the texts as `files` gives them at that moment, and errors in them make it less exact but never make it throw.
 */
export class LanguageService {
  private readonly project: Project;

  constructor(files: EditorFiles) {
    this.project = new Project({
      read: (name) => files.read(name) ?? standardFile(name),
      list: () => [...(files.list?.() ?? []), ...standardFiles()],
    });
  }

  /** The errors and likely mistakes in a file of any notation, with their fixes. `quick` is for each keystroke. */
  check(file: string, { quick = false } = {}): Check {
    return checkFile(this.project, file, (specification) => lint({ ...specification, options: {} }), quick);
  }

  hover(file: string, offset: number): Hover | undefined {
    return hover(this.project, file, offset);
  }

  complete(file: string, offset: number): Completions | undefined {
    return complete(this.project.contextOf(file), file, offset, [...this.project.files.list!()]);
  }

  signature(file: string, offset: number): Signature | undefined {
    return signatureAt(this.project.contextOf(file), file, offset);
  }

  /** Where a name is declared, or the start of the file that a `use` names. */
  definitions(file: string, offset: number): Span[] {
    const { names } = this.project.contextOf(file);
    const [found, layout] = [names.at(file, offset), names.layoutOf(file)];
    if (found) return names.declarationsOf(found).map(({ span }) => span);
    const { name } = (layout && usesIn(layout).find(({ span }) => span.from <= offset && offset <= span.to)) ?? {};
    const text = name && this.project.textOf(name);
    return name === undefined || text === undefined ? [] : [{ source: { name, text }, from: 0, to: 0 }];
  }

  /** In every listed file that shares the name, or with `inFile` only in this one, which is quicker. */
  references(file: string, offset: number, { inFile = false } = {}): Reference[] {
    const context = this.project.contextOf(file);
    const found = context.names.at(file, offset);
    if (!found) return [];
    const all = inFile ? context.names.of(found, file) : this.project.everywhere(found, context).occurrences;
    return all.map((each) => ({
      span: each.span,
      role: each.role === 'declares' ? each.role : produces(each, context.names) ? 'produces' : 'reads',
    }));
  }

  /** What produces and what reads a state, in every listed file that shares it. */
  usage(file: string, offset: number): StateUsage | undefined {
    const context = this.project.contextOf(file);
    const found = context.names.at(file, offset);
    if (!found || !isState(found, context.names)) return undefined;
    const wholes = this.project.everywhere(found, context).analyses.map(({ names }) => names);
    return usageOf(found, wholes);
  }

  /** The name that `rename` would change. It throws a LeadstoError that says why, if there is none. */
  nameToRename(file: string, offset: number): Span {
    return renameable(this.project.contextOf(file), file, offset).span;
  }

  /** It throws a LeadstoError if the new name is not allowed, or would change what a model means. */
  rename(file: string, offset: number, newName: string): Edit[] {
    return rename(this.project, file, offset, newName);
  }

  outline(file: string): OutlineItem[] {
    return outline(this.project.contextOf(file).names, file);
  }

  words(file: string): Word[] {
    return wordsOf(this.project.contextOf(file).names, file);
  }
}
