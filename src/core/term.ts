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
  return plainName.test(name) ? name : `'${name.replace(/[\\'\n\r\t]/g, (character) => ESCAPES[character])}'`;
}

/** A term as classic files write it, without spaces: `mood('Kim',0.7)`. Equal terms give equal text. */
export function formatTerm(term: Term): string {
  if (typeof term === 'number') return String(term);
  if (typeof term === 'string') return formatName(term);
  if (isPart(term)) {
    const [part, rest] = term.args;
    return `${isPart(part) ? `(${formatTerm(part)})` : formatTerm(part)}|${formatTerm(rest)}`;
  }
  return `${formatName(term.name)}(${term.args.map(formatTerm).join(',')})`;
}

/** `input(clerk)|request(leave)`: an atom that belongs to a part of an organisation. */
function isPart(term: Term): boolean {
  return typeof term === 'object' && term.name === '|' && term.args.length === 2;
}
