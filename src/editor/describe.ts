import { commentOn } from '../core/comments.js';
import { textOf, type Span } from '../core/diagnostic.js';
import { shortened } from '../core/text.js';
import { writtenText } from '../language/syntax/tree.js';
import { lineAt } from './guess.js';
import type { Names } from './names.js';
import type { Occurrence, Place } from './occurrence.js';

const LISTS = new Set(['state', 'param']);
const MOST_LINES = 16;

/** The part of a declaration that is about one name: an item of a list of states, or a line of an experiment. */
export function extentOf({ kind, span, place }: Occurrence, names: Names): Span {
  if (!place) return span;
  const { layout, index, declaration } = place;
  const line = lineAt(layout, index, declaration);
  if (!line && !LISTS.has(declaration.keyword)) return declaration.span;
  const opensItem = (at: number): boolean => {
    if (line) return layout.tokens[at].indent >= 0 && lineAt(layout, at, declaration)?.body !== line.body;
    const isNext = declaration.keyword === 'state' || names.atToken(layout.source, at)?.kind === 'parameter';
    return layout.key(at - 1) === ',' && layout.openerOf(at) < 0 && isNext;
  };
  let [first, limit] = [index, index + 1];
  if (line && kind !== 'term') first = line.body - 1;
  else while (first > declaration.body && !opensItem(first)) first--;
  while (limit < declaration.limit && !opensItem(limit)) limit++;
  return layout.span(first, layout.key(limit - 1) === ',' ? limit - 1 : limit);
}

/** A name's declaration as it is written, with its keywords. */
export function declarationText(declared: Occurrence, names: Names): string {
  const { place } = declared;
  const extent = extentOf(declared, names);
  const isItem = place && LISTS.has(place.declaration.keyword);
  const keywords = isItem ? `${textOf(place.layout.span(place.declaration.first, place.declaration.body))} ` : '';
  const lines = (keywords + textOf(extent)).split(/\r\n?|\n/, MOST_LINES + 1).map((line) => shortened(line, 200));
  return (lines.length > MOST_LINES ? lines.with(-1, '  ...') : lines).join('\n');
}

/** One line, for a list of names. */
export function summaryOf(declared: Occurrence, names: Names): string {
  const { kind, place } = declared;
  if (kind === 'term' && place?.declaration.keyword === 'sort')
    return `in ${place.layout.tokens[place.declaration.body].text}`;
  return oneLine(extentOf(declared, names));
}

export function oneLine(span: Span, longest: number = 80): string {
  const start = { source: span.source, from: span.from, to: Math.min(span.to, span.from + 10 * longest) };
  return shortened(writtenText(start).trim(), longest);
}

/** The comment on a name's own line or, failing that, on its declaration. */
export function commentOf({ span, place }: Occurrence): string {
  return commentOn(span) || (place ? commentOn(place.declaration.span) : '');
}

/** `rule contagion`, `define cheerful(A)`, `given hears(ann, bo)` */
export function labelOf({ layout, declaration: { first, body, limit } }: Place): string {
  let end = Math.min(body + 1, limit);
  const isAnonymous = !layout.isWord(body);
  const ends = (at: number): boolean => layout.openerOf(at) < 0 && /^([:=,]|for|every|when|each)$/.test(layout.key(at));
  while (end < limit && (isAnonymous || !ends(end))) end++;
  return oneLine(layout.span(first, end), 50);
}
