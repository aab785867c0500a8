import type { Span } from '../core/diagnostic.js';
import { quoteName } from '../core/term.js';
import { RESERVED_WORDS } from '../language/syntax/keywords.js';
import { tokenize, type Token } from '../language/syntax/lexer.js';

/** The token that a text is, if it is exactly one. */
export function soleToken(text: string): Token | undefined {
  const [token] = tokenize(text);
  return token.from === 0 && token.to === text.length && token.kind !== 'end' ? token : undefined;
}

/** The name of a state, a term or their like, in quotes if it needs them. */
export function spell(name: string): string {
  const token = soleToken(name);
  return token?.kind === 'name' && token.text === name && !RESERVED_WORDS.has(name) ? name : quoteName(name);
}

/** A change to one file. */
export interface Edit {
  readonly span: Span;
  readonly text: string;
}
