import type { Span } from '../core/diagnostic.js';
import { quoteName, signature } from '../core/term.js';
import { ANY, clash, contentsOf, formatSort, REAL } from '../language/declare/sort-algebra.js';
import { STANDARD_PREFIX } from '../language/files.js';
import type { Namespace } from '../language/lower/context.js';
import { STATE_WORDS } from '../language/syntax/keywords.js';
import type { Sort } from '../model/formula.js';
import type { Analysis } from './analysis.js';
import { commentOf, summaryOf } from './describe.js';
import { sortAfter } from './expectation.js';
import { lineAt } from './guess.js';
import type { Declaration, Layout } from './layout.js';
import { isPrivate } from './names.js';
import type { Occurrence } from './occurrence.js';
import { bindersIn, hasFreeVariables } from './scope.js';
import { spell } from './spelling.js';
import { isState } from './usage.js';
import { BUILTIN_HELP, DECLARATION_OPENERS, linesOf, OPENING_HELP, wordsInside } from './words.js';

export interface Completion {
  /** What to write, in quotes if it needs them. */
  readonly text: string;
  /** Such as `state`, `term`, `variable`, `keyword` or `file`. */
  readonly kind: string;
  readonly detail?: string;
  readonly comment?: string;
}

export interface Completions {
  /** The word that is being typed, which an item replaces. */
  readonly span: Span;
  /** All that may stand there, the likeliest first. The editor picks those that match the word. */
  readonly items: readonly Completion[];
}

/** `files` are the names of the model files, and of the standard library's. */
export function complete(context: Analysis, file: string, offset: number, files: string[]): Completions | undefined {
  const layout = context.names.layoutOf(file);
  if (!layout) return undefined;
  const { tokens, source } = layout;
  const index = layout.indexBefore(offset);
  const last = tokens[index];
  if (/#[^\r\n]*$/.test(source.text.slice(last?.to ?? 0, offset))) return undefined;
  const isTyping = last && offset <= last.to && last.kind !== 'symbol';
  const isPath = isTyping && /["“]/.test(source.text[last.from]);
  if (isPath && layout.declarationOf(index)?.keyword === 'use' && (offset < last.to || last.kind === 'invalid')) {
    const span = { source, from: last.from + 1, to: last.kind === 'string' ? last.to - 1 : offset };
    return { span, items: pathsFrom(file, files).map((text) => ({ text, kind: 'file' })) };
  }
  const isWord = isTyping && /^[\p{L}_'‘]/u.test(source.text.slice(last.from, last.from + 2));
  if (isPath || (isTyping && last.kind === 'number')) return undefined;
  // An open quote takes in the rest of its line, which is not for replacing.
  const span = { source, from: isWord ? last.from : offset, to: isWord && last.kind !== 'invalid' ? last.to : offset };
  const items = new Offer(context, layout, isWord ? index - 1 : index, span, files).items();
  const seen = new Set<string>();
  return { span, items: items.filter(({ text, detail }) => seen.size < seen.add(`${text} ${detail}`).size) };
}

function pathsFrom(file: string, files: readonly string[]): string[] {
  const folder = file.split('/').slice(0, -1);
  const paths = files
    .filter((name) => name !== file && /\.(leadsto|scream|m)$/i.test(name))
    .map((name) => {
      const parts = name.split('/');
      const shared = folder.findIndex((part, i) => part !== parts[i]);
      const kept = shared < 0 ? folder.length : shared;
      return '../'.repeat(folder.length - kept) + parts.slice(kept).join('/');
    });
  return paths.sort((a, b) => a.split('/').length - b.split('/').length);
}

const keywords = (words: Iterable<string>): Completion[] => [...words].map((text) => ({ text, kind: 'keyword' }));
const openers = (words: Iterable<string>): Completion[] =>
  keywords(words).map((item) => {
    const [detail, comment] = OPENING_HELP.get(item.text) ?? [];
    return { ...item, detail, comment };
  });

/** What may follow the token `before`. */
class Offer {
  constructor(
    private readonly context: Analysis,
    private readonly layout: Layout,
    private readonly before: number,
    private readonly word: Span,
    private readonly files: readonly string[],
  ) {}

  items(): Completion[] {
    const { layout, before, word } = this;
    const declaration = layout.declarationOf(before);
    const gap = word.source.text.slice(layout.tokens[before]?.to ?? 0, word.from);
    const indent = /[\r\n]([^\r\n]*)$/.exec(gap)?.[1].length;
    if (!declaration || (indent !== undefined && indent <= layout.tokens[declaration.first].indent))
      return openers(DECLARATION_OPENERS);
    const lines = linesOf(declaration.keyword);
    const continues = layout.openerAfter(before) >= 0 || /^([,=]|and|or)$/.test(layout.key(before));
    if (lines && indent !== undefined && !continues) return openers(lines.keys());
    return this.inside(declaration);
  }

  private inside(declaration: Declaration): Completion[] {
    const { layout, before } = this;
    const { keyword, first, body } = declaration;
    const previous = layout.key(before);
    const opensItem = before < body || (previous === ',' && layout.openerAfter(before) < 0);
    if (before < Math.max(first + 1, body - 1) && STATE_WORDS.has(previous))
      return [...keywords(['state', ...STATE_WORDS]), ...(previous === 'closed' ? this.declared('state') : [])];
    if (previous === 'obeys') return [...this.declared('rule'), ...keywords(['model'])];
    if (previous === '.' && ['given', 'sort', 'state'].includes(keyword)) return [];
    if (previous === '.') return [...this.declared('parameter'), ...keywords(['seed', 'start', 'end'])];
    if (keyword === 'use') return previous === 'for' ? this.declared('sort') : opensItem ? this.libraries() : [];
    if (keyword === 'sort') return before < body ? this.declared('sort') : this.sorts();
    if (keyword === 'state') return opensItem ? [] : this.sorts();
    if (keyword === 'set' && opensItem) return this.declared('parameter');
    if (keyword === 'relation' && before < body) return this.declared('property');
    if (keyword === 'draw' && before < body) return keywords(wordsInside(keyword));
    // A new name goes here.
    if (before < body && (linesOf(keyword) || ['param', 'function', 'rule', 'property'].includes(keyword))) return [];
    return this.onLine(declaration) ?? this.inFormula(declaration);
  }

  private onLine(declaration: Declaration): Completion[] | undefined {
    const { layout, before } = this;
    const line = lineAt(layout, before, declaration);
    const previous = layout.key(before);
    if (!line || previous === '=' || layout.openerAfter(before) >= 0) return undefined;
    const opensItem = before < line.body || previous === ',' || previous === ':';
    if (line.words === 'baseline') return [...this.declared('variant'), ...this.declared('parameter')];
    if (line.words === 'expect' && previous === 'in') return this.declared('variant');
    if (line.words === 'expect' && previous === 'where') return this.declared('parameter');
    if (before < line.body && (line.words === 'variant' || line.words === 'measure' || line.form === 'name')) return [];
    if (!opensItem) return undefined;
    if (line.form === 'property') return this.declared('property');
    if (line.form === 'amount') return [...this.declared('measure'), ...this.declared('state')];
    return /^(parameter|range)$/.test(line.form) || line.words === 'variant' ? this.declared('parameter') : undefined;
  }

  private inFormula(declaration: Declaration): Completion[] {
    const { layout, before } = this;
    const { names, namespace } = this.context;
    const { keyword } = declaration;
    const previous = layout.key(before);
    const isTemporal = keyword === 'property' || keyword === 'relation' || linesOf(keyword) !== undefined;
    const variables = this.variables(declaration);
    const builtins = [...BUILTIN_HELP].map(([text, [detail, comment]]) => ({ text, kind: 'builtin', detail, comment }));
    const sort = namespace && sortAfter(layout, before, namespace);
    if (namespace && sort && !contentsOf(sort).hasAny) {
      const { symbols, functors } = contentsOf(sort);
      const fits = (each: Occurrence): boolean => {
        const value = valueSortOf(each, namespace);
        return value !== undefined && (contentsOf(value).hasAny ? !clash(REAL, sort) : !clash(value, sort));
      };
      return [
        ...variables,
        ...this.declared('term', ({ name, arity }) =>
          arity ? functors.has(signature(name, arity)) : symbols.has(name),
        ),
        ...['parameter', 'state', 'function'].flatMap((kind) => this.declared(kind, fits)),
        ...(clash(REAL, sort) ? [] : builtins),
        ...keywords(['if']),
      ];
    }
    const mayNameSort =
      previous === 'in' || (previous === ':' && names.atToken(layout.source, before - 1)?.kind === 'variable');
    const followsOperand = !sort && (names.atToken(layout.source, before) || previous === ')');
    return [
      ...(followsOperand ? keywords(wordsInside(keyword)) : []),
      ...(previous === '|' ? this.declared('term', (each) => isState(each, names)) : []),
      ...(mayNameSort ? this.sorts() : []),
      ...variables,
      ...['state', 'parameter', 'function', ...(isTemporal ? ['property'] : [])].flatMap((kind) => this.declared(kind)),
      ...keywords(wordsInside(keyword)),
      ...(keyword === 'draw' ? [] : builtins),
      ...this.declared('term'),
    ];
  }

  /** Those in scope, the innermost first. */
  private variables(declaration: Declaration): Completion[] {
    const { layout, before, word } = this;
    const { names } = this.context;
    const binders = bindersIn(layout, declaration).filter(({ first, limit }) => first <= before && before < limit);
    const written = names.within(layout, declaration);
    const isFree = (each: Occurrence): boolean => names.declarationsOf(each)[0].role !== 'declares';
    return [
      ...binders.reverse().map(({ index }) => names.atToken(layout.source, index)),
      ...(hasFreeVariables(declaration) ? written.filter((each) => each.kind === 'variable' && isFree(each)) : []),
    ].flatMap((each) => {
      if (each?.kind !== 'variable' || each.span.from === word.from) return [];
      const sort = each.variable?.sort ?? ANY;
      return { text: each.name, kind: 'variable', detail: sort.kind === 'any' ? undefined : formatSort(sort) };
    });
  }

  /** The user's own come before the library's. */
  private declared(kind: string, test?: (declared: Occurrence) => boolean): Completion[] {
    const { names } = this.context;
    const found = names.declared.filter(
      (each) => each.kind === kind && each.name !== '|' && !isPrivate(each) && (test?.(each) ?? true),
    );
    const isTyped = ({ span }: Occurrence): boolean => span.source === this.word.source && span.from === this.word.from;
    const isLibrary = ({ span }: Occurrence): number => Number(span.source.name.startsWith(STANDARD_PREFIX));
    return found
      .filter((each) => !isTyped(each) && names.declarationsOf(each)[0] === each)
      .sort((a, b) => isLibrary(a) - isLibrary(b))
      .map((each) => {
        const isQuoted = each.place?.layout.tokens[each.place.index].kind === 'quoted';
        const text = kind === 'sort' ? each.name : isQuoted ? quoteName(each.name) : spell(each.name);
        return {
          text,
          kind,
          detail: summaryOf(each, names),
          comment: (kind !== 'term' && commentOf(each)) || undefined,
        };
      });
  }

  private sorts(): Completion[] {
    return [...this.declared('sort'), ...keywords(['real', 'integer', 'any'])];
  }

  private libraries(): Completion[] {
    const names = this.files.filter((name) => name.startsWith(STANDARD_PREFIX));
    return names.map((name) => ({
      text: name.slice(STANDARD_PREFIX.length),
      kind: 'file',
      detail: 'standard library',
    }));
  }
}

/** Nothing, for a state without a value. */
function valueSortOf(
  { kind, name, arity }: Occurrence,
  { states, parameters, functions }: Namespace,
): Sort | undefined {
  const key = signature(name, arity);
  if (kind === 'state') return states.find(name, arity)?.value;
  if (kind === 'function') return (functions.declared.has(key) && functions.get(key)?.result) || ANY;
  return (parameters.declared.has(name) && parameters.get(name)?.sort) || ANY;
}
