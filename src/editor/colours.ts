import type { Span } from '../core/diagnostic.js';
import { tokenize } from '../language/syntax/lexer.js';
import { lineAt } from './guess.js';
import type { Names } from './names.js';
import { mayBeKeyword } from './words.js';

export interface Word {
  readonly span: Span;
  /** What a name means, such as `state` or `variable`, or else `keyword`, `comment`, `string` or `number`. */
  readonly kind: string;
}

/** The words of a file that an editor can colour, in order. */
export function wordsOf(names: Names, file: string): Word[] {
  const layout = names.layoutOf(file);
  if (!layout) return [];
  const { source } = layout;
  let index = -1;
  return tokenize(source.text, { comments: true }).flatMap(({ kind, text, from, to }) => {
    const span = { source, from, to };
    if (kind !== 'comment') index++;
    if (kind === 'comment' || kind === 'string' || kind === 'number') return { span, kind };
    if (kind === 'symbol') return text === '->>' ? { span, kind: 'keyword' } : [];
    const meaning = names.atToken(source, index)?.kind;
    if (meaning || kind !== 'name') return meaning ? { span, kind: meaning } : [];
    const declaration = layout.declarationOf(index)!;
    const opens = index < (lineAt(layout, index, declaration) ?? declaration).body;
    return opens || mayBeKeyword(text, declaration.keyword) ? { span, kind: 'keyword' } : [];
  });
}
