import { HighlightStyle, StreamLanguage, syntaxHighlighting, type StringStream } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { tags } from '@lezer/highlight';
import { notationOf } from '../../src/library/notations.js';

const STYLE = HighlightStyle.define(
  (['comment', 'string', 'number', 'keyword', 'definitionKeyword', 'operator', 'typeName'] as const).map((name) => ({
    tag: tags[name],
    class: `token-${name}`,
  })),
);

/** The colours of a file's words, by its notation. */
export function highlighting(name: string): Extension {
  const { comment: line, word, opening, inner } = notationOf(name);
  const token = (stream: StringStream, state: { inComment: boolean }): string | null => {
    if (state.inComment || (line === '%' && stream.match('/*'))) {
      state.inComment = !stream.match(/^.*?\*\//);
      if (state.inComment) stream.skipToEnd();
      return 'comment';
    }
    if (stream.eatSpace()) return null;
    if (stream.match(line === '%' ? /^%.*/ : /^#.*/)) return 'comment';
    if (stream.match(/^(['"])(\\.|(?!\1).)*\1?/)) return 'string';
    if (stream.match(/^\d+(\.\d+)?(e[+-]?\d+)?/i)) return 'number';
    if (stream.match(/^(->>|→→|[∀∃∧∨¬⇒])/)) return 'operator';
    const opensLine = stream.column() === stream.indentation();
    if (!stream.match(word)) stream.next();
    const text = stream.current();
    // A quote that touches a name is a prime, as in t'.
    if (line === '#' && word.test(text) && !opening.includes(text) && !inner.includes(text)) stream.eatWhile(/['’′″]/);
    if (opensLine && opening.includes(text)) return 'definitionKeyword';
    if (inner.includes(text)) return 'keyword';
    return /^[\p{Lu}_]/u.test(text) ? 'typeName' : null;
  };
  const language = { token, startState: () => ({ inComment: false }), languageData: { commentTokens: { line } } };
  return [StreamLanguage.define(language), syntaxHighlighting(STYLE)];
}
