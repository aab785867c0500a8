// Callers may write atoms and patterns as they do on the command line, or give them as data.
import { parseAtom, parsePattern } from '../core/parse-term.js';
import { WILDCARD, type Pattern } from '../core/pattern.js';
import { argsOf, nameOf, type Atom, type Term } from '../core/term.js';

export function toAtom(atom: Atom): Atom {
  return typeof atom === 'string' ? parseAtom(atom) : atom;
}

export function toPattern(pattern: Pattern): Pattern {
  return typeof pattern === 'string' ? parsePattern(pattern) : pattern;
}

/** `mood(kim)` gives `mood(kim, _)`. */
export function anyValueOf(state: Atom): Pattern {
  const key = toAtom(state);
  return { name: nameOf(key), args: [...argsOf(key), WILDCARD] };
}

export function valueIn(atom: Atom | undefined): Term | undefined {
  return atom === undefined ? undefined : argsOf(atom).at(-1);
}
