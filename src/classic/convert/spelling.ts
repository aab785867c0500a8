import { quoteName } from '../../core/term.js';
import { JOINING_WORDS, PATTERN_WORDS, RESERVED_WORDS } from '../../language/syntax/keywords.js';
import { isBuiltin } from '../../model/builtins.js';
import { unusedName } from '../unused-name.js';

/** Names with a meaning of their own in `.leadsto`, by themselves and with arguments. */
const OWN_NAMES = new Set('true false nothing pi dt now period real integer any'.split(' '));
const OWN_FUNCTIONS = new Set('uniform normal near choose'.split(' '));
const OWN_IN_PROPERTIES = new Set('start end state no first last initial final time trace traces'.split(' '));

const PLAIN_NAME = /^[\p{Ll}\p{Lo}][\p{L}\p{M}\p{Nd}_]*$/u;

/** A name as `.leadsto` writes it: in quotes unless it can only be read as itself. */
export function spellName(name: string, arity: number, inProperties: boolean): string {
  const isOwn =
    RESERVED_WORDS.has(name) ||
    (arity === 0 ? OWN_NAMES.has(name) : OWN_FUNCTIONS.has(name) || (isBuiltin(name) && name !== 'negate')) ||
    (inProperties && (OWN_IN_PROPERTIES.has(name) || PATTERN_WORDS.has(name) || JOINING_WORDS.has(name)));
  return !isOwn && PLAIN_NAME.test(name) && name.normalize('NFKC') === name ? name : quoteName(name);
}

export function spellTitle(title: string): string {
  return `"${title.replace(/\s+/g, ' ').replace(/["\\]/g, '\\$&')}"`;
}

/** A name for a variable or a sort that is not `taken`. Where it can, it differs from the classic one only in case. */
export function capitalName(name: string, isTaken: (spelling: string) => boolean): string {
  const word = name
    .normalize('NFKC')
    .replace(/[^\p{L}\p{Nd}_]+/gu, '_')
    .replace(/(?<=.)_+$/, '');
  const raised = word.charAt(0).toUpperCase() + word.slice(1);
  const base = /^(\p{Lu}|_.)/u.test(raised) ? raised : `V${raised}`;
  return isTaken(base) && !isTaken(base.toUpperCase()) ? base.toUpperCase() : unusedName(base, isTaken);
}
