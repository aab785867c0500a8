import type { Source } from '../core/diagnostic.js';
import { STANDARD_PREFIX } from '../language/files.js';
import type { WrittenSpan } from '../language/syntax/tree.js';
import { guessDeclared, Guesser } from './guess.js';
import type { Declaration, Layout } from './layout.js';
import { addTo, keyOf, keyOfVariable, occurrenceAt, placeKey, type Occurrence } from './occurrence.js';
import type { Mention, Part, Recording } from './recording.js';

/** By the index of the token. */
type ByToken = (Occurrence | undefined)[];

interface File {
  readonly layout: Layout;
  readonly found: ByToken;
}

/**
 * What each name means in a file and in those that it uses. A rule or a fact is resolved only once a question bears on
 * it, since most questions bear on few, and resolving them all is most of the cost of loading a model.
 */
export class Names {
  /** Without variables. */
  readonly declared: Occurrence[] = [];
  private readonly files = new Map<string, File>();
  private readonly declaredByName = new Map<string, Occurrence[]>();
  /** Those that the text generated for a file of another notation has. */
  private readonly foreign = new Map<string, Occurrence>();
  private readonly foreignParts: Part[] = [];
  private readonly parts = new Map<Declaration, Part[]>();
  private readonly resolved = new Set<Declaration>();

  constructor(
    layouts: readonly Layout[],
    private readonly recording: Recording,
  ) {
    for (const layout of layouts) this.files.set(layout.source.name, { layout, found: [] });
    for (const part of recording.parts) {
      const layout = this.fileOf(part.span)?.layout;
      if (layout) addTo(this.parts, layout.declarationOf(layout.indexBefore(part.span.from + 1))!, part);
      else this.foreignParts.push(part);
    }
    this.takeMentions();
    const declare = (each: Occurrence | undefined): void => {
      if (each?.role !== 'declares' || each.kind === 'variable') return;
      this.declared.push(each);
      addTo(this.declaredByName, each.name, each);
    };
    for (const { layout, found } of this.files.values()) {
      for (const declaration of layout.declarations) {
        const { keyword, body, limit } = declaration;
        const end = keyword === 'rule' ? Math.min(body + 1, limit) : this.parts.has(declaration) ? body : limit;
        for (let index = body; index < end; index++)
          declare((found[index] ??= layout.isWord(index) ? guessDeclared({ layout, index, declaration }) : undefined));
      }
    }
    this.foreign.forEach(declare);
  }

  private fileOf(span: WrittenSpan): File | undefined {
    return span.written === undefined ? this.files.get(span.source.name) : undefined;
  }

  private takeMentions(): void {
    for (const mention of this.recording.mentions.splice(0)) {
      const file = this.fileOf(mention.written.span);
      if (file) enter(mention, file.layout, file.found);
      else enterForeign(mention, this.foreign);
    }
  }

  /** The names in a declaration, in the order of the text. */
  within(layout: Layout, declaration: Declaration): Occurrence[] {
    const { found } = this.files.get(layout.source.name)!;
    if (!this.resolved.has(declaration)) {
      this.resolved.add(declaration);
      for (const part of this.parts.get(declaration) ?? []) this.recording.resolve(part);
      this.takeMentions();
      const guesser = new Guesser((name) => this.declaredAs(name));
      for (let index = declaration.body; index < declaration.limit; index++)
        if (layout.isWord(index)) found[index] ??= guesser.use({ layout, index, declaration });
    }
    return found.slice(declaration.first, declaration.limit).filter((each) => each !== undefined);
  }

  /** All that are written with this name, whatever they mean. */
  spelt(name: string, file?: string): Occurrence[] {
    const files = [...this.files.values()].filter(({ layout }) => (file ?? layout.source.name) === layout.source.name);
    const written = files.flatMap(({ layout }) =>
      layout.indexesOf(name).flatMap((index) => this.atToken(layout.source, index) ?? []),
    );
    if (file !== undefined) return written;
    // A quote or a backslash is escaped in generated text.
    const plain = name.split(/['\\]/)[0];
    for (const part of this.foreignParts) if (part.span.written?.includes(plain)) this.recording.resolve(part);
    this.takeMentions();
    return [...written, ...[...this.foreign.values()].filter((each) => each.name === name)];
  }

  layoutOf(file: string): Layout | undefined {
    return this.files.get(file)?.layout;
  }

  atToken({ name }: Source, index: number): Occurrence | undefined {
    const file = this.files.get(name);
    const declaration = file?.layout.declarationOf(index);
    if (file && declaration && !this.resolved.has(declaration)) this.within(file.layout, declaration);
    return file?.found[index];
  }

  /** The name that an offset is in, or at the end of. */
  at(file: string, offset: number): Occurrence | undefined {
    const layout = this.layoutOf(file);
    const index = layout?.indexBefore(offset + 1) ?? -1;
    return (layout ? [index, index - 1] : [])
      .map((each) => this.atToken(layout!.source, each))
      .find((each) => each && each.span.from <= offset && offset <= each.span.to);
  }

  /** All that mean the same as this one, or only those in one file. */
  of({ kind, name, key, place }: Occurrence, file?: string): Occurrence[] {
    const candidates = kind === 'variable' ? this.within(place!.layout, place!.declaration) : this.spelt(name, file);
    return candidates.filter((each) => each.key === key);
  }

  declaredAs(name: string): Occurrence[] {
    return this.declaredByName.get(name)?.filter((each) => !isPrivate(each)) ?? [];
  }

  /** A variable without a binder is declared where it is first written. A wrong number of arguments is overlooked. */
  declarationsOf(occurrence: Occurrence): readonly Occurrence[] {
    const { key, kind, name, place } = occurrence;
    if (kind === 'variable') {
      const all = this.of(occurrence);
      return [all.find(({ role }) => role === 'declares') ?? all[0]];
    }
    const found = this.declaredByName.get(name)?.filter((each) => each.key === key) ?? [];
    if (found.length === 0) return kind === 'state' ? this.declaredAs(name).filter((each) => each.kind === kind) : [];
    // Several experiments may each have a variant or a measure of one name.
    const own = found.filter((each) => each.place?.declaration === place?.declaration);
    return own.length > 0 && (kind === 'variant' || kind === 'measure') ? own : found;
  }
}

/** A library's name that has given way to the user's own. */
export function isPrivate({ kind, name, arity, key }: Occurrence): boolean {
  return key !== keyOf(kind, name, arity);
}

function enter({ meaning, written, role }: Mention, layout: Layout, found: ByToken): void {
  const index = tokenOf(written, layout);
  if (index === undefined || written.name === '_') return;
  const place = { layout, index, declaration: layout.declarationOf(index)! };
  // A binder with a bound, as in `u < t`, is read again as a comparison.
  if (found[index]?.role === 'declares') role = 'declares';
  if (typeof meaning === 'string') {
    const arity = (written.args ?? written.binders)?.length ?? layout.arityOf(index);
    found[index] = occurrenceAt(place, meaning, role, { arity, key: keyOf(meaning, written.name, arity) });
    return;
  }
  const origin = meaning.span ?? written.span;
  const isBound = role === 'declares' || found[layout.indexBefore(origin.from + 1)]?.role === 'declares';
  const key = keyOfVariable(written.name, isBound ? origin : place.declaration.span);
  found[index] = occurrenceAt(place, 'variable', role, { key, variable: meaning });
}

/** Mostly the first token of the span, but not in `part|atom` or `variant calm`. */
function tokenOf({ name, span }: Mention['written'], layout: Layout): number | undefined {
  const { tokens } = layout;
  const written = layout.source.name.startsWith(STANDARD_PREFIX) ? name.replace(/^[\w-]+\./, '') : name;
  for (let index = Math.max(0, layout.indexBefore(span.from + 1)); tokens[index]?.from < span.to; index++)
    if (tokens[index].text === written && tokens[index].kind !== 'string') return index;
  return undefined;
}

function enterForeign({ meaning, written, role }: Mention, foreign: Map<string, Occurrence>): void {
  const { source, from, to } = written.span;
  if (typeof meaning !== 'string' || !['term', 'state', 'parameter', 'function'].includes(meaning)) return;
  const [name, arity] = [written.name, (written.args ?? written.binders)?.length ?? 0];
  const key = keyOf(meaning, name, arity);
  const id = `${placeKey(written.span)} ${key}`;
  if (role !== 'reads' || !foreign.has(id))
    foreign.set(id, { kind: meaning, name, arity, key, role, span: { source, from, to } });
}
