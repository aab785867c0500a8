import { copyInto, hashWith } from './columns.js';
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

/** A table of terms as plain data. The term at position i has the parts from `offsets[i]` up to `offsets[i + 1]`. */
export interface StoredTerms {
  readonly size: number;
  /** The terms that have no parts, in order. */
  readonly symbols: readonly string[];
  readonly offsets: Int32Array;
  /** The codes of each compound's name and arguments. */
  readonly parts: Float64Array;
}

/**
 * Gives each symbol and compound one code. Codes of different tables are unrelated.
 * A number inside a compound makes a new one at every step, so compounds are no objects until they are decoded.
 * What is private is left out when the table passes between threads.
 */
export class TermTable implements StoredTerms {
  size = 0;
  symbols: string[] = [];
  offsets: Int32Array = new Int32Array(16);
  parts: Float64Array = new Float64Array(8);
  readonly #codesOfSymbols = new Map<string, Code>();
  #decoded: (Term | undefined)[] = [];
  /** A hash table of the compounds' positions plus one, made when it is first needed. */
  #slots: Int32Array | undefined = undefined;

  /** A table with the same codes, which takes the arrays for its own. */
  static from({ size, symbols, offsets, parts }: StoredTerms): TermTable {
    const table = Object.assign(new TermTable(), { size, symbols, offsets, parts });
    table.#decoded = new Array<Term | undefined>(size);
    for (let index = 0, found = 0; found < symbols.length; index++) {
      if (offsets[index] < offsets[index + 1]) continue;
      table.#decoded[index] = symbols[found];
      table.#codesOfSymbols.set(symbols[found++], codeOfIndex(index));
    }
    return table;
  }

  copy(): StoredTerms {
    const { size, symbols, offsets, parts } = this;
    return { size, symbols: [...symbols], offsets: offsets.slice(0, size + 1), parts: parts.slice(0, offsets[size]) };
  }

  encode(term: Term): Code {
    // Adding zero turns -0 into 0.
    if (typeof term === 'number') return term + 0;
    if (typeof term === 'object') {
      const parts = [this.encode(term.name)];
      for (const arg of term.args) parts.push(this.encode(arg));
      return this.compound(parts);
    }
    let code = this.#codesOfSymbols.get(term);
    if (code === undefined) {
      this.symbols.push(term);
      this.#codesOfSymbols.set(term, (code = this.add(term, NO_PARTS)));
    }
    return code;
  }

  /** The code of a term if it has one already. */
  find(term: Term): Code | undefined {
    if (typeof term === 'number') return term + 0;
    if (typeof term === 'string') return this.#codesOfSymbols.get(term);
    const parts = [term.name, ...term.args].map((part) => this.find(part));
    if (parts.includes(undefined)) return undefined;
    const slots = this.roomySlots();
    const entry = slots[this.slotOf(slots, parts as Code[])];
    return entry === 0 ? undefined : codeOfIndex(entry - 1);
  }

  /** The code of the compound whose name and arguments have these codes. */
  compound(parts: ArrayLike<Code>): Code {
    const slots = this.roomySlots();
    const slot = this.slotOf(slots, parts);
    if (slots[slot] !== 0) return codeOfIndex(slots[slot] - 1);
    slots[slot] = this.size + 1;
    return this.add(undefined, parts);
  }

  /** Where a compound's arguments start in `parts`, if it has this name and arity; or else -1. */
  argumentsOf(code: Code, functor: Code, arity: number): number {
    if (!(code >= FIRST_SYMBOL)) return -1;
    const index = indexOfCode(code) | 0;
    const from = this.offsets[index];
    return this.offsets[index + 1] - from === arity + 1 && this.parts[from] === functor ? from + 1 : -1;
  }

  decode(code: Code): Term {
    if (code < FIRST_SYMBOL || !Number.isFinite(code)) return code;
    const index = indexOfCode(code) | 0;
    return this.#decoded[index] ?? this.decodeCompound(index);
  }

  compare(a: Code, b: Code): number {
    if (a === b) return 0;
    const [left, right] = [this.partCount(a), this.partCount(b)];
    if (left === 0 && right === 0) return compareTerms(this.decode(a), this.decode(b));
    if (left !== right) return left - right;
    const [first, second] = [this.offsets[indexOfCode(a)], this.offsets[indexOfCode(b)]];
    let i = 0;
    while (this.parts[first + i] === this.parts[second + i]) i++;
    return this.compare(this.parts[first + i], this.parts[second + i]);
  }

  /** A compound's name and arguments count; a symbol and a number have no parts. */
  partCount(code: Code): number {
    if (code < FIRST_SYMBOL) return 0;
    const index = indexOfCode(code) | 0;
    return this.offsets[index + 1] - this.offsets[index];
  }

  private decodeCompound(index: number): Term {
    const [from, to] = [this.offsets[index], this.offsets[index + 1]];
    const args: Term[] = [];
    for (let at = from + 1; at < to; at++) args.push(this.decode(this.parts[at]));
    return (this.#decoded[index] = { name: this.decode(this.parts[from]) as string, args });
  }

  private add(term: Term | undefined, parts: ArrayLike<Code>): Code {
    const from = this.offsets[this.size];
    const to = from + parts.length;
    if (this.size + 2 > this.offsets.length) this.offsets = copyInto(new Int32Array(2 * this.size + 4), this.offsets);
    if (to > this.parts.length) this.parts = copyInto(new Float64Array(2 * to), this.parts);
    for (let i = 0; i < parts.length; i++) this.parts[from + i] = parts[i] + 0;
    this.offsets[++this.size] = to;
    this.#decoded.push(term);
    return codeOfIndex(this.size - 1);
  }

  /** The slot that holds the compound of these parts, or else is free for it. */
  private slotOf(slots: Int32Array, parts: ArrayLike<Code>): number {
    const mask = slots.length - 1;
    let slot = hashOf(parts, 0, parts.length) & mask;
    while (slots[slot] !== 0 && !this.hasParts(slots[slot] - 1, parts)) slot = (slot + 1) & mask;
    return slot;
  }

  private hasParts(index: number, parts: ArrayLike<Code>): boolean {
    const from = this.offsets[index];
    if (this.offsets[index + 1] - from !== parts.length) return false;
    for (let i = 0; i < parts.length; i++) if (this.parts[from + i] !== parts[i]) return false;
    return true;
  }

  private roomySlots(): Int32Array {
    const { size, offsets, parts, symbols } = this;
    const count = size - symbols.length + 1;
    if (this.#slots && 2 * count <= this.#slots.length) return this.#slots;
    const slots = new Int32Array(2 ** Math.ceil(Math.log2(3 * count + 8)));
    const mask = slots.length - 1;
    for (let index = 0; index < size; index++) {
      if (offsets[index] === offsets[index + 1]) continue;
      let slot = hashOf(parts, offsets[index], offsets[index + 1]) & mask;
      while (slots[slot] !== 0) slot = (slot + 1) & mask;
      slots[slot] = index + 1;
    }
    return (this.#slots = slots);
  }
}

const NO_PARTS: readonly Code[] = [];

function hashOf(parts: ArrayLike<Code>, from: number, to: number): number {
  let hash = 0;
  for (let at = from; at < to; at++) hash = hashWith(hash, parts[at] + 0);
  return hash;
}
