import { LeadstoError } from '../../core/diagnostic.js';
import { parseTerm } from '../../core/parse-term.js';
import type { Code } from '../../core/term-table.js';
import { argsOf, nameOf } from '../../core/term.js';
import { ByteCache } from './byte-cache.js';
import { plainNumber } from './numbers.js';
import type { Sheet } from './sheet.js';
import type { StateNames } from './state-names.js';
import { syntaxOf } from './values.js';

const [QUOTE, APOSTROPHE, OPEN, CLOSE, COMMA, EQUALS, OPEN_LIST, BACKSLASH, CLOSE_LIST] = [
  34, 39, 40, 41, 44, 61, 91, 92, 93,
];

/** A state as the rows of a file name it. */
export interface RowState {
  /** Counts the states of the file from 0. */
  readonly number: number;
  readonly name: string;
  readonly arity: number;
}

/** The states of one name, by arity. */
interface Namesakes {
  readonly name: string;
  readonly states: (RowState | undefined)[];
}

/** Reads a column of atoms. A log of a million events has few names in it, and each is parsed once. */
export class AtomReader {
  readonly states: RowState[] = [];
  /** The arguments of the atom that was read last. */
  readonly codes: Code[] = [0.5];
  private readonly byName = new Map<string, Namesakes>();
  private readonly names: ByteCache<Namesakes | undefined>;
  private readonly parts: ByteCache<Code>;
  private readonly wholes: ByteCache<{ state: RowState; codes: Code[] } | undefined>;

  constructor(
    private readonly sheet: Sheet,
    private readonly cell: number,
    private readonly stateNames: StateNames,
  ) {
    const { scanner } = sheet;
    this.names = new ByteCache(scanner.bytes, (from, to) => {
      const name = scanner.slice(from, to);
      return /^[a-z]\w*$/.test(name) ? this.namesakes(stateNames.resolve(name)) : undefined;
    });
    this.parts = new ByteCache(scanner.bytes, (from, to) => this.parsePart(scanner.slice(from, to)));
    this.wholes = new ByteCache(scanner.bytes, () => this.parseWhole(scanner.text(cell)));
  }

  /** The state of this row's atom, or nothing if the atom is missing. */
  read(): RowState | undefined {
    const { scanner } = this.sheet;
    const [from, to] = [scanner.from[this.cell], scanner.to[this.cell]];
    const state = scanner.bytes[to - 1] === CLOSE ? this.readInParts(from, to - 1) : undefined;
    if (state) return state;
    const whole = this.wholes.get(from, to);
    for (let i = 0; whole && i < whole.codes.length; i++) this.codes[i] = whole.codes[i];
    return whole?.state;
  }

  /** `name(argument,argument)`, up to its last bracket. Anything else gives nothing, and is parsed whole. */
  private readInParts(from: number, to: number): RowState | undefined {
    const { bytes } = this.sheet.scanner;
    let at = from;
    while (at < to && bytes[at] !== OPEN) at++;
    const namesakes = at < to ? this.names.get(from, at) : undefined;
    if (!namesakes) return undefined;
    let arity = 0;
    while (at < to) {
      const start = ++at;
      at = endOfArgument(bytes, at, to);
      if (at < 0) return undefined;
      let code = plainNumber(bytes, start, at);
      if (Number.isNaN(code) && Number.isNaN((code = this.parts.get(start, at)))) return undefined;
      this.codes[arity++] = code;
    }
    return namesakes.states[arity] ?? this.stateOf(namesakes, arity);
  }

  private parsePart(text: string): Code {
    try {
      return this.sheet.terms.encode(parseTerm(text, syntaxOf(this.sheet)));
    } catch (thrown) {
      // The message about the whole atom says more.
      if (thrown instanceof LeadstoError) return NaN;
      throw thrown;
    }
  }

  private parseWhole(text: string): { state: RowState; codes: Code[] } | undefined {
    if (/^(|NA|#?N\/A|<NA>|NaN|NULL)$/.test(text)) return undefined;
    const atom = this.stateNames.atomOfCell(text, syntaxOf(this.sheet));
    const codes = argsOf(atom).map((arg) => this.sheet.terms.encode(arg));
    return { state: this.stateOf(this.namesakes(nameOf(atom)), codes.length), codes };
  }

  private namesakes(name: string): Namesakes {
    if (!this.byName.has(name)) this.byName.set(name, { name, states: [] });
    return this.byName.get(name) as Namesakes;
  }

  private stateOf({ name, states }: Namesakes, arity: number): RowState {
    if (!states[arity]) this.states.push((states[arity] = { number: this.states.length, name, arity }));
    return states[arity];
  }
}

/** The position of the comma after an argument, or `to`; or -1 where only the parser can tell. */
function endOfArgument(bytes: Uint8Array, from: number, to: number): number {
  let [depth, isQuoted] = [0, false];
  for (let at = from; at < to; at++) {
    const byte = bytes[at];
    if (byte > CLOSE_LIST && byte < 0x80) continue;
    if (byte === APOSTROPHE) isQuoted = !isQuoted;
    else if (isQuoted) at += Number(byte === BACKSLASH);
    else if (byte === COMMA && depth === 0) return at;
    else if (byte === OPEN || byte === OPEN_LIST) depth++;
    else if (((byte === CLOSE || byte === CLOSE_LIST) && --depth < 0) || byte === EQUALS || byte === QUOTE) return -1;
  }
  return depth === 0 && !isQuoted ? to : -1;
}
