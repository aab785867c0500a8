/** A ground term: a number, a symbol such as `ann`, or a compound such as `mood(ann, 0.7)`. */
export type Term = number | string | Compound;

export interface Compound {
  readonly name: string;
  readonly args: readonly Term[];
}

/** A ground atom is a symbol or a compound. A state's value is its last argument. */
export type Atom = string | Compound;

export function makeAtom(name: string, args: readonly Term[]): Atom {
  return args.length === 0 ? name : { name, args };
}

export function nameOf(atom: Atom): string {
  return typeof atom === 'string' ? atom : atom.name;
}

export function argsOf(atom: Atom): readonly Term[] {
  return typeof atom === 'string' ? [] : atom.args;
}

/** `mood/2`: the key under which the atoms of one state are kept. */
export function signature(name: string, arity: number): string {
  return `${name}/${arity}`;
}

export function splitSignature(text: string): [name: string, arity: number] {
  const cut = text.lastIndexOf('/');
  return [text.slice(0, cut), Number(text.slice(cut + 1))];
}

/** The one fixed order of terms: numbers, then symbols, then compounds by arity, name and arguments. */
export function compareTerms(a: Term, b: Term): number {
  if (a === b) return 0;
  if (typeof a === 'number') return typeof b === 'number' && a > b ? 1 : -1;
  if (typeof b === 'number') return 1;
  if (typeof a === 'string') return typeof b === 'string' && a > b ? 1 : -1;
  if (typeof b === 'string') return 1;
  if (a.args.length !== b.args.length) return a.args.length - b.args.length;
  if (a.name !== b.name) return a.name < b.name ? -1 : 1;
  for (let i = 0; i < a.args.length; i++) {
    const order = compareTerms(a.args[i], b.args[i]);
    if (order !== 0) return order;
  }
  return 0;
}

export function equalTerms(a: Term, b: Term): boolean {
  return compareTerms(a, b) === 0;
}

const ESCAPES: Record<string, string> = { '\\': '\\\\', "'": "\\'", '\n': '\\n', '\r': '\\r', '\t': '\\t' };
const PLAIN_ASCII = /^[a-z]\w*$/;
let plainName: RegExp | undefined;

export function formatName(name: string): string {
  if (PLAIN_ASCII.test(name)) return name;
  // Built on demand: Unicode classes are slow to compile, and most runs never need them.
  plainName ??= new RegExp('^[\\p{Ll}\\p{Lo}][\\p{L}\\p{M}\\p{N}_]*$', 'u');
  return plainName.test(name) ? name : quoteName(name);
}

export function quoteName(name: string): string {
  return `'${name.replace(/[\\'\n\r\t]/g, (character) => ESCAPES[character])}'`;
}

/** Prolog's operators, by how loosely they bind. `|` and `:` group to the right, the others to the left. */
export const INFIX = new Map(Object.entries({ '|': 4, '+': 3, '-': 3, '*': 2, '/': 2, ':': 1 }));
/** A list is the compound of this name. */
export const LIST = '[]';

/** A term as classic files write it, without spaces: `mood('Kim',0.7)`. Equal terms give equal text. */
export function formatTerm(term: Term): string {
  if (typeof term === 'number') return String(term);
  if (typeof term === 'string') return term === LIST ? LIST : formatName(term);
  const looseness = loosenessOf(term);
  if (looseness === 0) {
    const args = term.args.map(formatTerm).join(',');
    return term.name === LIST ? `[${args}]` : `${formatName(term.name)}(${args})`;
  }
  const groupedSide = term.name === '|' || term.name === ':' ? 1 : 0;
  const sides = term.args.map((side, i) => {
    const bare = typeof side === 'number' ? side >= 0 : loosenessOf(side) < looseness + (i === groupedSide ? 1 : 0);
    return bare ? formatTerm(side) : `(${formatTerm(side)})`;
  });
  return sides.join(term.name);
}

function loosenessOf(term: Term): number {
  return typeof term === 'object' && term.args.length === 2 ? (INFIX.get(term.name) ?? 0) : 0;
}
