import { extensionOf } from '../core/paths.js';
import * as words from '../language/syntax/keywords.js';
import { KEYWORDS as SCREAM_KEYWORDS } from '../scream/parse.js';

/** What an editor has to know to colour a notation. */
export interface Notation {
  readonly comment: '#' | '%';
  readonly word: RegExp;
  /** Keywords at the start of a line, and keywords anywhere. */
  readonly opening: readonly string[];
  readonly inner: readonly string[];
}

const WORD = /^[\p{L}_][\p{L}\p{M}\p{N}_]*/u;
const CLASSIC =
  'leadsto interval periodic sortdef constant cwa denotes start_time end_time global_lambda model display';

/** The notation that a file's name stands for. Any name but a classic, a MATLAB or a SCREAM one is read as `.leadsto`. */
export function notationOf(name: string): Notation {
  switch (extensionOf(name)) {
    case '.lt':
    case '.fm':
      return { comment: '%', word: WORD, opening: CLASSIC.split(' '), inner: [...words.RESERVED_WORDS] };
    case '.m':
      return { comment: '%', word: WORD, opening: [], inner: ['NaN', 'cat'] };
    case '.scream':
      return { comment: '#', word: /^\p{L}[\p{L}\p{N}_-]*/u, opening: SCREAM_KEYWORDS, inner: ['ii'] };
    default:
      return {
        comment: '#',
        word: WORD,
        opening: [...words.DECLARATION_WORDS, ...words.EXPERIMENT_WORDS],
        inner: [...words.RESERVED_WORDS, ...words.JOINING_WORDS, ...words.PATTERN_WORDS],
      };
  }
}
