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
  SCREAM_KEYWORDS,
} from '../../src/internal.js';

interface Notation {
  readonly comment: '#' | '%';
  readonly word: RegExp;
  /** Keywords at the start of a line, and keywords anywhere. */
  readonly opening: readonly string[];
  readonly inner: readonly string[];
}

const WORD = /^[\p{L}_][\p{L}\p{M}\p{N}_]*/u;

const LEADSTO: Notation = {
  comment: '#',
  word: WORD,
  opening: [...DECLARATION_WORDS, ...EXPERIMENT_WORDS],
  inner: [...RESERVED_WORDS, ...JOINING_WORDS, ...PATTERN_WORDS],
};

const CLASSIC: Notation = {
  comment: '%',
  word: WORD,
  opening:
    'leadsto interval periodic sortdef constant cwa denotes start_time end_time global_lambda model display'.split(' '),
  inner: [...RESERVED_WORDS],
};

const SCREAM: Notation = {
  comment: '#',
  word: /^\p{L}[\p{L}\p{N}_-]*/u,
  opening: SCREAM_KEYWORDS,
  inner: ['ii'],
};

const NOTATIONS: Partial<Record<string, Notation>> = { '.lt': CLASSIC, '.fm': CLASSIC, '.scream': SCREAM };

const STYLE = HighlightStyle.define(
  (['comment', 'string', 'number', 'keyword', 'definitionKeyword', 'operator', 'typeName'] as const).map((name) => ({
    tag: tags[name],
    class: `token-${name}`,
  })),
);

/** The colours of a file's words, by its notation. */
export function highlighting(name: string): Extension {
  const { comment: line, word, opening, inner } = NOTATIONS[extensionOf(name)] ?? LEADSTO;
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
    if (opensLine && opening.includes(text)) return 'definitionKeyword';
    if (inner.includes(text)) return 'keyword';
    return /^[\p{Lu}_]/u.test(text) ? 'typeName' : null;
  };
  const language = { token, startState: () => ({ inComment: false }), languageData: { commentTokens: { line } } };
  return [StreamLanguage.define(language), syntaxHighlighting(STYLE)];
}
