// Turns a diagnostic's suggestion into an edit, where it says exactly what to write.
import { textOf, type Diagnostic, type Span } from '../core/diagnostic.js';
import { nearest } from '../core/suggest.js';
import { quoteName } from '../core/term.js';
import { formatSort } from '../language/declare/sort-algebra.js';
import { tokenize } from '../language/syntax/lexer.js';
import { isLeadsto, type Analysis } from './analysis.js';
import type { Layout } from './layout.js';
import type { Names } from './names.js';
import { soleToken, spell, type Edit } from './spelling.js';
import { DECLARATION_OPENERS } from './words.js';

export interface Fix extends Edit {
  readonly title: string;
  /** It is safe to apply without a choice. */
  readonly preferred: boolean;
}

/** Signs of other languages, by the advice that they get. */
const SIGNS: readonly (readonly [advice: RegExp, written: string, meant: string])[] = [
  [/^A rule is written with ->>/, '->', '->>'],
  [/^Compare with a single/, '==', '='],
  [/^A power is written/, '**', '^'],
  [/^A range is written/, '..', ' to '],
  [/^Write not/, '!', 'not '],
  [/^A comment starts with #/, '//', '#'],
  [/^Give a state its value with =/, ':=', '='],
  [/^A declaration needs no mark/, ';', ''],
  [/^A declaration needs no mark/, '.', ''],
  [/^Join \w+ with and/, ',', ' and '],
];

export function fixesOf({ code, span, suggestion = '' }: Diagnostic, context: Analysis): Fix[] {
  if (!span) return [];
  const meant = /^(?:Did you mean (.+?)\?|Write ([^\s.,()]+)(?:\.$|, or quote))/.exec(suggestion);
  const fixes = [
    meant && respell(span, meant[1] ?? meant[2]),
    code === 'syntax' && !suggestion && respellOpener(span),
    replaceSign(span, suggestion),
    recaseKeyword(span, suggestion),
    code === 'bad-range' && /^Write \S+ to \S+\.$/.test(suggestion) && change(span, suggestion.slice(6, -1)),
    declare(span, declarationFor(code, span, suggestion, context.names), context.names.layoutOf(span.source.name)),
  ];
  return fixes.filter((fix) => !!fix);
}

function change(span: Span, text: string): Fix {
  return { title: text ? `Change to ${text.trim()}` : `Remove ${textOf(span)}`, span, text, preferred: true };
}

/** The span may hold more than the misspelt word, as `moood(A)` and `g.rat` do. */
function respell(span: Span, meant: string): Fix | undefined {
  const written = textOf(span);
  if (meant.startsWith('"')) return change(span, meant);
  const isOurs = isLeadsto(span.source.name);
  const words = isOurs
    ? tokenize(written).filter(({ kind }) => kind === 'name' || kind === 'variable' || kind === 'quoted')
    : [...written.matchAll(/[^\s(),[\]{}'"]+/g)].map(({ 0: text, index: from }) => {
        return { kind: 'name', text, from, to: from + text.length };
      });
  const word = words.find(({ text }) => nearest(text, [meant])) ?? words[0];
  if (!word) return undefined;
  const isPlain = !isOurs || meant.startsWith("'") || (word.kind !== 'quoted' && soleToken(meant) !== undefined);
  const isMember = isOurs && word.kind === 'name' && soleToken(meant)?.kind === 'variable' && isQuotedIn(span, meant);
  const text = isPlain && !isMember ? meant : word.kind === 'quoted' || isMember ? quoteName(meant) : spell(meant);
  return change({ source: span.source, from: span.from + word.from, to: span.from + word.to }, text);
}

/** A name with a capital may be a sort, a variable or a member in quotes. */
function isQuotedIn({ source }: Span, name: string): boolean {
  return source.text.includes(quoteName(name));
}

/** A misspelt keyword is taken to carry on the declaration above it. */
function respellOpener(span: Span): Fix | undefined {
  const opensLine = span.source.text[span.from - 1] === '\n' && isLeadsto(span.source.name);
  const keyword = opensLine ? nearest(textOf(span), DECLARATION_OPENERS) : undefined;
  return keyword === undefined ? undefined : change(span, keyword);
}

function replaceSign(span: Span, suggestion: string): Fix | undefined {
  const meant = SIGNS.find(([advice, written]) => advice.test(suggestion) && textOf(span) === written)?.[2];
  if (meant === undefined) return undefined;
  const { text } = span.source;
  const spaced = /\s/.test(text[span.from - 1]) ? meant.trimStart() : meant;
  return change(span, /\s/.test(text[span.to]) ? spaced.trimEnd() : spaced);
}

/** `NOT p` is read as far as `p`, so the keyword may stand before the span. */
function recaseKeyword({ source, from, to }: Span, suggestion: string): Fix | undefined {
  const keyword = /^Keywords are in small letters: (\w+)/.exec(suggestion)?.[1];
  if (!keyword) return undefined;
  const isHere = source.text.slice(from, to).toLowerCase() === keyword;
  const end = isHere ? to : source.text.slice(0, from).trimEnd().length;
  const span = { source, from: end - keyword.length, to: end };
  return textOf(span).toLowerCase() === keyword ? change(span, keyword) : undefined;
}

function declarationFor(code: string, span: Span, suggestion: string, names: Names): string | undefined {
  const whole = /(?:If it should be, write|[Dd]eclare it): (.+)$/.exec(suggestion)?.[1];
  if (whole) return whole;
  const found = names.at(span.source.name, span.from);
  if (!found?.place || found.span.from !== span.from) return undefined;
  const name = textOf(found.span);
  if (/^Declare it with: param/.test(suggestion)) return `param ${name} = 0`;
  if (code !== 'unknown-state' || found.place.layout.tokens[found.place.index].kind === 'variable') return undefined;
  const { layout, index } = found.place;
  const closer = found.arity > 0 ? layout.closerOf(index + 1) : index;
  const sorts: string[] = [];
  for (let at = index + 2; at < closer; at++)
    if (layout.openerOf(at) === index + 1 && /^[(,]$/.test(layout.key(at - 1))) sorts.push(sortAt(layout, at, names));
  const isValued = /^([=<>+*/^-]|[<>!]=)$/.test(layout.key(closer + 1));
  const value = isValued
    ? `: ${layout.key(closer + 1) === '=' ? sortAt(layout, closer + 2, names, 'real') : 'real'}`
    : '';
  return `state ${name}${sorts.length > 0 ? `(${sorts.join(', ')})` : ''}${value}`;
}

/** The sort that the term at a token is known to have. */
function sortAt(layout: Layout, index: number, names: Names, otherwise: string = 'any'): string {
  if (layout.tokens[index].kind === 'number') return 'real';
  const found = names.atToken(layout.source, index);
  const sort = found?.variable?.sort;
  if (sort) return sort.name ?? (/^(real|integer|range)$/.test(sort.kind) ? formatSort(sort) : otherwise);
  const place = found && names.declaredAs(found.name).find(({ kind }) => kind === 'term')?.place;
  return place?.declaration.keyword === 'sort' ? place.layout.tokens[place.declaration.body].text : otherwise;
}

/** After the last declaration of its kind above the span, or else before the one that the span is in. */
function declare({ source, from }: Span, declaration?: string, layout?: Layout): Fix | undefined {
  if (!declaration) return undefined;
  const { text } = source;
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const above = layout?.declarations.filter(({ span }) => span.from <= from) ?? [];
  const like = above.slice(0, -1).findLast(({ keyword }) => declaration.startsWith(`${keyword} `));
  let at = like ? text.indexOf('\n', like.span.to) + 1 : text.lastIndexOf('\n', above.at(-1)?.span.from ?? -1) + 1;
  // A comment stays with the declaration below it.
  if (!like) at = layout ? text.slice(0, at).replace(/(?<=^|\n)([ \t]*#.*\r?\n)+$/, '').length : text.length;
  const opening = at > 0 && text[at - 1] !== '\n' ? newline : '';
  const span = { source, from: at, to: at };
  return { title: `Declare: ${declaration}`, span, text: opening + declaration + newline, preferred: false };
}
