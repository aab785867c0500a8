import { compareTerms, type Term } from './term.js';

/**
 * A term as one 64-bit float, so that any argument fits a typed column and `===` compares terms.
 * A number is its own code. Symbols and compounds take the floats from FIRST_SYMBOL up.
 */
export type Code = number;

/** About 1.797e308. A number this large counts as an overflow. */
export const FIRST_SYMBOL = 2 ** 1023 * (2 - 2 ** -20);
const CODE_GAP = 2 ** 971;

export function isUsableNumber(value: number): boolean {
  return Math.abs(value) < FIRST_SYMBOL;
}

/** The position of a symbol or compound in its table. */
export function indexOfCode(code: Code): number {
  return (code - FIRST_SYMBOL) / CODE_GAP;
}

export function codeOfIndex(index: number): Code {
  return FIRST_SYMBOL + index * CODE_GAP;
}

/** Gives each symbol and compound one code. Codes of different tables are unrelated. */
export class TermTable {
  readonly terms: Term[] = [];
  /** For each compound, the codes of its name and arguments; for a symbol, nothing. */
  readonly parts: (readonly Code[])[] = [];
  private readonly symbols = new Map<string, Code>();
  private readonly compounds = new Map<string, Code>();

  encode(term: Term): Code {
    // Adding zero turns -0 into 0.
    if (typeof term === 'number') return term + 0;
    if (typeof term === 'object') return this.compound([term.name, ...term.args].map((part) => this.encode(part)));
    let code = this.symbols.get(term);
    if (code === undefined) this.symbols.set(term, (code = this.add(term, [])));
    return code;
  }

  /** The code of a term if it has one already. */
  find(term: Term): Code | undefined {
    if (typeof term === 'number') return term + 0;
    if (typeof term === 'string') return this.symbols.get(term);
    const parts = [term.name, ...term.args].map((part) => this.find(part));
    return parts.includes(undefined) ? undefined : this.compounds.get(keyOf(parts as Code[]));
  }

  /** The code of the compound whose name and arguments have these codes. */
  compound(parts: readonly Code[]): Code {
    const key = keyOf(parts);
    let code = this.compounds.get(key);
    if (code === undefined) {
      const [name, ...args] = parts.map((part) => this.decode(part));
      this.compounds.set(key, (code = this.add({ name: name as string, args }, parts)));
    }
    return code;
  }

  decode(code: Code): Term {
    return code < FIRST_SYMBOL ? code : this.terms[indexOfCode(code)];
  }

  compare(a: Code, b: Code): number {
    return compareTerms(this.decode(a), this.decode(b));
  }

  private add(term: Term, parts: readonly Code[]): Code {
    this.parts.push(parts);
    return codeOfIndex(this.terms.push(term) - 1);
  }
}

function keyOf(parts: readonly Code[]): string {
  let key = '';
  for (const part of parts) key += part < FIRST_SYMBOL ? `,${part}` : `#${indexOfCode(part)}`;
  return key;
}
