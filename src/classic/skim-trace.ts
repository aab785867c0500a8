import { copyInto } from '../core/columns.js';
import { LeadstoError } from '../core/diagnostic.js';
import type { TermTable } from '../core/term-table.js';
import { AtomScanner, endOfArgument, type ScannedState } from '../trace/atom-scanner.js';
import { ByteCache } from '../trace/byte-cache.js';
import { scanNumber } from '../trace/scan-number.js';
import { TRUTHS } from '../trace/table.js';
import { hasWildcard, termOf, type Node } from './syntax/node.js';
import { Reader } from './syntax/reader.js';

const [SPACE, APOSTROPHE, CLOSE, COMMA, POINT, OPEN_LIST, BACKSLASH] = [32, 39, 41, 44, 46, 91, 92];
const bytesOf = (text: string): Uint8Array => new TextEncoder().encode(text);
const [OPENING, RANGE, CLOSING, MININF, MAXINF] = ['atom_trace(', 'range(', ']).', 'mininf', 'maxinf'].map(bytesOf);
const TRUTH_WORDS = TRUTHS.map(bytesOf);

/**
 * Reads `atom_trace` statements that stand on one line as tools write them, without building their trees, which would
 * take most of the time that a large trace takes to read. It gives up on any other, and on any fault.
 */
export class TraceSkimmer {
  /** The name of the statement's trace, in a file of several. */
  traceName: Node | undefined;
  state!: ScannedState;
  readonly atoms: AtomScanner;
  /** The start, the end and the truth of each range, latest first. */
  ranges = new Float64Array(48);
  rangeCount = 0;
  private readonly bytes: Uint8Array;
  private readonly traceNames: ByteCache<Node | undefined>;

  constructor(
    private readonly text: string,
    terms: TermTable,
    private readonly nesting: number,
  ) {
    this.bytes = bytesOf(text);
    if (this.bytes.length !== text.length) this.bytes = oneByteEach(text);
    this.traceNames = new ByteCache(this.bytes, (from, to) => this.argument(from, to));
    this.atoms = new AtomScanner(this.bytes, terms, {
      nameOf: (name) => name,
      codeOf: (from, to) => {
        const node = this.argument(from, to);
        return node && terms.encode(termOf(node));
      },
    });
  }

  /** The position after the statement's full stop, or -1. */
  skim(from: number): number {
    const first = this.after(from, OPENING);
    if (first < 0) return -1;
    this.traceName = undefined;
    let at = this.textAndAtom(first);
    if (at < 0) {
      const end = endOfArgument(this.bytes, first);
      this.traceName = end < 0 ? undefined : this.traceNames.get(first, end);
      if (!this.traceName || (at = this.textAndAtom(this.afterComma(end))) < 0) return -1;
    }
    for (this.rangeCount = 0; at >= 0; at = this.afterComma(at)) {
      if ((at = this.range(at)) < 0) return -1;
      if (this.bytes[at] === COMMA) continue;
      at = this.after(at, CLOSING);
      return this.bytes[at] > SPACE ? -1 : at;
    }
    return -1;
  }

  /** `'seen(a)', seen(a), [` */
  private textAndAtom(from: number): number {
    const { bytes, atoms } = this;
    let at = from;
    if (bytes[at] === APOSTROPHE) {
      for (at++; bytes[at] !== APOSTROPHE && bytes[at] >= SPACE; at++) if (bytes[at] === BACKSLASH) at++;
      at = bytes[at] === APOSTROPHE ? at + 1 : -1;
    } else at = at >= 0 && atoms.atom(at) ? atoms.at : -1;
    at = this.afterComma(at);
    const state = at < 0 ? undefined : atoms.atom(at);
    if (!state || (at = this.afterComma(atoms.at)) < 0 || bytes[at] !== OPEN_LIST) return -1;
    this.state = state;
    return at + 1;
  }

  /** `range(1, 4, true)` */
  private range(from: number): number {
    const slot = 3 * this.rangeCount++;
    if (slot === this.ranges.length) this.ranges = copyInto(new Float64Array(slot * 2), this.ranges);
    const { ranges } = this;
    const at = this.time(this.time(this.after(from, RANGE), slot), slot + 1);
    if (at < 0 || ranges[slot] > ranges[slot + 1]) return -1;
    for (let truth = 0; truth < TRUTH_WORDS.length; truth++) {
      const end = this.after(at, TRUTH_WORDS[truth]);
      if (end < 0) continue;
      ranges[slot + 2] = truth;
      return this.bytes[end] === CLOSE ? end + 1 : -1;
    }
    return -1;
  }

  /** A time and the comma after it. */
  private time(from: number, slot: number): number {
    if (from < 0) return -1;
    const end = scanNumber(this.bytes, from, POINT, this.ranges, slot);
    if (end >= 0) return this.afterComma(end);
    const isLeast = this.after(from, MININF) >= 0;
    this.ranges[slot] = isLeast ? -Infinity : Infinity;
    return this.afterComma(this.after(from, isLeast ? MININF : MAXINF));
  }

  private afterComma(at: number): number {
    if (at < 0 || this.bytes[at] !== COMMA) return -1;
    return this.bytes[at + 1] === SPACE ? at + 2 : at + 1;
  }

  private after(from: number, word: Uint8Array): number {
    const { bytes } = this;
    for (let i = 0; i < word.length; i++) if (bytes[from + i] !== word[i]) return -1;
    return from + word.length;
  }

  /** A ground term, read as the argument that it is. */
  private argument(from: number, to: number): Node | undefined {
    const text = this.text.slice(from, to);
    // Texts that differ only beyond Latin-1 have the same bytes, and would be taken for each other.
    if (/[\u00ff-\uffff]/.test(text)) return undefined;
    try {
      const reader = new Reader({ name: '', text: `f(f(${text})).` }, this.nesting);
      const { args } = reader.read().args[0];
      return args.length === 1 && !hasWildcard(args[0]) && reader.done ? args[0] : undefined;
    } catch (thrown) {
      if (thrown instanceof LeadstoError || thrown instanceof RangeError) return undefined;
      throw thrown;
    }
  }
}

/** So that a position in the bytes is the same in the text. */
function oneByteEach(text: string): Uint8Array {
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = Math.min(text.charCodeAt(at), 0xff);
  return bytes;
}
