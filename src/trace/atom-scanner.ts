import type { Code, TermTable } from '../core/term-table.js';
import { asciiText, ByteCache, hashStep } from './byte-cache.js';
import { scanNumber } from './scan-number.js';

const [SPACE, QUOTE, APOSTROPHE, OPEN, CLOSE, COMMA, POINT, NINE] = [32, 34, 39, 40, 41, 44, 46, 57];
const [EQUALS, OPEN_LIST, BACKSLASH, CLOSE_LIST, LOWER_A] = [61, 91, 92, 93, 97];
/** Deeper arguments are left to the format's parser, which knows the limit on nesting. */
const INNER_DEPTH = 3;
const IN_WORD = Uint8Array.from({ length: 256 }, (_, byte) => Number(/\w/.test(String.fromCharCode(byte))));

/** A state as a file names it. */
export interface ScannedState {
  /** Counts the states of the file from 0. */
  readonly number: number;
  readonly name: string;
  readonly arity: number;
}

/** The states of one name, by arity. */
interface Namesakes {
  readonly name: string;
  readonly states: (ScannedState | undefined)[];
}

/** What the texts in a file mean, which depends on its format. Each is asked about once. */
export interface Vocabulary {
  /** The state that a plain name stands for. */
  readonly nameOf: (text: string) => string;
  /** The code of an argument that is not made of plain names and numbers, or nothing to leave its atom to the format's own parser. */
  readonly codeOf: (from: number, to: number) => Code | undefined;
}

/**
 * Reads atoms of the form `name(argument,argument)` from bytes into codes. A million rows have few
 * names in them, so nothing is allocated for a row. It gives up on anything unusual, and never fails.
 */
export class AtomScanner {
  /** Where the last atom ends. */
  at = 0;
  readonly states: ScannedState[] = [];
  /** The arguments of the last atom, and room for one more. */
  codes = new Float64Array(16);
  private readonly inner = new Float64Array(1);
  private depth = 0;
  private readonly byName = new Map<string, Namesakes>();
  private readonly names: ByteCache<Namesakes | undefined>;
  private readonly parts: ByteCache<Code | undefined>;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly terms: TermTable,
    { nameOf, codeOf }: Vocabulary,
  ) {
    this.names = new ByteCache(bytes, (from, to) =>
      this.isPlainName(from, to) ? this.namesakes(nameOf(asciiText(bytes, from, to))) : undefined,
    );
    this.parts = new ByteCache(bytes, (from, to) => this.plainTerm(from, to) ?? codeOf(from, to));
  }

  atom(from: number): ScannedState | undefined {
    const { bytes, codes } = this;
    let at = from;
    let hash = 0;
    for (let byte = bytes[at]; IN_WORD[byte | 0] === 1; byte = bytes[++at]) hash = hashStep(hash, byte);
    const namesakes = this.names.find(hash, from, at);
    if (!namesakes) return undefined;
    let arity = 0;
    if (bytes[at] === OPEN) {
      do {
        if (arity + 1 === codes.length) return undefined;
        at = this.argument(bytes[at + 1] === SPACE ? at + 2 : at + 1, codes, arity++);
        if (at < 0) return undefined;
      } while (bytes[at] === COMMA);
      at++;
    }
    this.at = at;
    return namesakes.states[arity] ?? this.stateIn(namesakes, arity);
  }

  /** For an atom that was parsed elsewhere. */
  take(name: string, codes: readonly Code[]): ScannedState {
    if (codes.length >= this.codes.length) this.codes = new Float64Array(codes.length + 1);
    this.codes.set(codes);
    return this.stateIn(this.namesakes(name), codes.length);
  }

  /** Reads an argument into `codes`, and gives the position of the comma or the bracket after it, or -1. */
  private argument(from: number, codes: Float64Array, slot: number): number {
    const { bytes } = this;
    let at = bytes[from] <= NINE ? scanNumber(bytes, from, POINT, codes, slot) : -1;
    // The format decides whether more digits than a float holds are a number or an identifier.
    const isExact = at - from < 16 || codes[slot] <= Number.MAX_SAFE_INTEGER;
    if (at >= 0 && isExact && (bytes[at] === COMMA || bytes[at] === CLOSE)) return at;
    let hash = 0;
    for (let byte = bytes[(at = from)]; IN_WORD[byte | 0] === 1; byte = bytes[++at]) hash = hashStep(hash, byte);
    const isWord = bytes[at] === COMMA || bytes[at] === CLOSE;
    if (!isWord && (at = endOfArgument(bytes, at)) < 0) return -1;
    const code = isWord ? this.parts.find(hash, from, at) : this.parts.get(from, at);
    if (code === undefined) return -1;
    codes[slot] = code;
    return at;
  }

  /** For a word: whether it starts in lower case, and is of a usual length. */
  private isPlainName(from: number, to: number): boolean {
    return to > from && to - from < 200 && this.bytes[from] >= LOWER_A;
  }

  /** An argument that has not been seen before, such as `ann` or `at(3,4.5)`. */
  private plainTerm(from: number, to: number): Code | undefined {
    const { bytes, terms } = this;
    let at = from;
    while (at < to && IN_WORD[bytes[at]] === 1) at++;
    if (!this.isPlainName(from, at)) return undefined;
    if (at === to) return terms.encode(asciiText(bytes, from, to));
    if (bytes[at] !== OPEN || this.depth === INNER_DEPTH) return undefined;
    const parts = [terms.encode(asciiText(bytes, from, at))];
    this.depth++;
    do {
      at = this.argument(bytes[at + 1] === SPACE ? at + 2 : at + 1, this.inner, 0);
      parts.push(this.inner[0]);
    } while (bytes[at] === COMMA);
    this.depth--;
    return at + 1 === to ? terms.compound(parts) : undefined;
  }

  private namesakes(name: string): Namesakes {
    if (!this.byName.has(name)) this.byName.set(name, { name, states: [] });
    return this.byName.get(name) as Namesakes;
  }

  private stateIn({ name, states }: Namesakes, arity: number): ScannedState {
    if (!states[arity]) this.states.push((states[arity] = { number: this.states.length, name, arity }));
    return states[arity];
  }
}

/** The position of the comma or the bracket that ends an argument on this line, or -1. */
export function endOfArgument(bytes: Uint8Array, from: number): number {
  let depth = 0;
  let isQuoted = false;
  for (let at = from; bytes[at] >= SPACE && bytes[at] !== QUOTE; at++) {
    const byte = bytes[at];
    if (byte === APOSTROPHE) isQuoted = !isQuoted;
    else if (isQuoted) at += Number(byte === BACKSLASH && bytes[at + 1] > QUOTE);
    else if (depth === 0 && (byte === COMMA || byte === CLOSE)) return at;
    else if (byte === OPEN || byte === OPEN_LIST) depth++;
    else if (byte === CLOSE || byte === CLOSE_LIST) depth--;
    else if (byte === EQUALS) break;
  }
  return -1;
}
