import type { Source, Span } from '../../core/diagnostic.js';
import { extensionOf } from '../../core/paths.js';
import type { Term } from '../../core/term.js';
import { vocabularyOf } from '../../language/lower/property.js';
import type { Namespace } from '../../language/lower/context.js';
import { Report, type WrittenName } from '../../language/report.js';
import type { FileSyntax, Vocabulary } from '../../language/syntax/declarations.js';
import { tokenize } from '../../language/syntax/lexer.js';
import type { Node, Word } from '../../language/syntax/tree.js';
import { loadSpecification } from '../../load/specification.js';
import type { RoleMatrices } from '../../matrices/write-tables.js';
import type { Variable } from '../../model/formula.js';
import type { LoadOptions, Specification } from '../../model/specification.js';
import type { Meanings } from '../formula/scope.js';
import { Commentary } from './commentary.js';

/** One file of a model, as it is written. */
export interface Part {
  readonly source: Source;
  readonly syntax: FileSyntax;
  readonly comments: Commentary;
  /** It is a library, of which what the model does not use is left out. */
  readonly isAbridged?: boolean;
}

/** A model in the syntax of the notation, whichever notation it is written in. */
export interface Reading {
  /** Each after those that it uses. */
  readonly parts: readonly Part[];
  readonly specification: Specification;
  readonly meanings: Meanings;
  readonly vocabulary: Vocabulary;
  /** The parameters whose written value is not the one in force. */
  readonly overridden: ReadonlyMap<string, Term>;
  /** Of a model that is written as role matrices. It takes a run to read them. */
  readonly matrices?: () => RoleMatrices;
  /** It had no step, and no declarations of states. */
  readonly isClassic?: boolean;
}

/** Keeps what each name turns out to mean. */
export class MeaningsReport extends Report implements Meanings {
  private readonly meanings = new Map<Span, string | Variable>();
  private readonly readings = new Map<Node, Node>();

  override mention(meaning: string | Variable, { span }: WrittenName): void {
    this.meanings.set(span, meaning);
  }

  override reread(written: Node, meant: Node): void {
    this.readings.set(written, meant);
  }

  of({ span }: Word): string | Variable | undefined {
    return this.meanings.get(span);
  }

  asMeant(node: Node): Node {
    return this.readings.get(node) ?? node;
  }
}

export function readNotation(source: Source, options: LoadOptions): Reading {
  const report = new MeaningsReport();
  let declared: Namespace | undefined;
  const specification = loadSpecification(source, options, { report, onDeclared: (found) => (declared = found) });
  const { files } = declared!;
  const set = new Set([
    ...Object.keys(options.settings ?? {}),
    ...files.flatMap((file) => file.settings.map(({ name }) => name)),
  ]);
  return {
    parts: files.flatMap(partOf),
    specification,
    meanings: report,
    vocabulary: vocabularyOf(declared!),
    overridden: new Map(specification.parameters.flatMap(({ name, value }) => (set.has(name) ? [[name, value]] : []))),
  };
}

function partOf(syntax: FileSyntax): Part[] {
  const lists = Object.values(syntax) as { span?: Span }[][];
  const source = lists.map((list) => list[0]?.span?.source).find(Boolean);
  if (!source) return [];
  const isWritten = source.name.startsWith('std:') || extensionOf(source.name) === '.leadsto';
  const comments = isWritten ? tokenize(source.text, { comments: true }).filter(({ kind }) => kind === 'comment') : [];
  return [{ source, syntax, comments: new Commentary(source, comments, '#') }];
}

/** `World` for `specs/world.leadsto` */
export function titleOf({ name }: Source): string {
  const stem = name.replace(/^std:|^.*\//, '').replace(/\.\w+$/, '');
  return stem.charAt(0).toUpperCase() + stem.slice(1).replace(/[-_]/g, ' ');
}
