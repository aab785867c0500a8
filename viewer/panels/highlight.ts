import { HighlightStyle, StreamLanguage, syntaxHighlighting, type StringStream } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { tags } from '@lezer/highlight';
import {
  DECLARATION_WORDS,
  EXPERIMENT_WORDS,
  extensionOf,
  JOINING_WORDS,
  PATTERN_WORDS,
  RESERVED_WORDS,
} from '../../src/internal.js';

const CLASSIC_WORDS = new Set(
  'leadsto interval periodic sortdef constant cwa denotes start_time end_time global_lambda model display'.split(' '),
);

const STYLE = HighlightStyle.define(
  (['comment', 'string', 'number', 'keyword', 'definitionKeyword', 'operator', 'typeName'] as const).map((name) => ({
    tag: tags[name],
    class: `token-${name}`,
  })),
);

function wordKind(word: string, opensLine: boolean): string | null {
  if (opensLine && [DECLARATION_WORDS, EXPERIMENT_WORDS].some((words) => words.has(word))) return 'definitionKeyword';
  if ([RESERVED_WORDS, JOINING_WORDS, PATTERN_WORDS].some((words) => words.has(word))) return 'keyword';
  return /^[\p{Lu}_]/u.test(word) ? 'typeName' : null;
}

/** The colours of a file's words, by its notation. */
export function highlighting(name: string): Extension {
  const isClassic = ['.lt', '.fm'].includes(extensionOf(name));
  const line = isClassic ? '%' : '#';
  const token = (stream: StringStream, state: { inComment: boolean }): string | null => {
    if (state.inComment || (isClassic && stream.match('/*'))) {
      state.inComment = !stream.match(/^.*?\*\//);
      if (state.inComment) stream.skipToEnd();
      return 'comment';
    }
    if (stream.eatSpace()) return null;
    if (stream.match(isClassic ? /^%.*/ : /^#.*/)) return 'comment';
    if (stream.match(/^(['"])(\\.|(?!\1).)*\1?/)) return 'string';
    if (stream.match(/^\d+(\.\d+)?(e[+-]?\d+)?/i)) return 'number';
    if (stream.match(/^(->>|→→|[∀∃∧∨¬⇒])/)) return 'operator';
    const opensLine = stream.column() === stream.indentation();
    if (!stream.match(/^[\p{L}_][\p{L}\p{M}\p{N}_]*/u)) {
      stream.next();
      return null;
    }
    const word = stream.current();
    return isClassic && opensLine && CLASSIC_WORDS.has(word)
      ? 'definitionKeyword'
      : wordKind(word, opensLine && !isClassic);
  };
  const language = { token, startState: () => ({ inComment: false }), languageData: { commentTokens: { line } } };
  return [StreamLanguage.define(language), syntaxHighlighting(STYLE)];
}
