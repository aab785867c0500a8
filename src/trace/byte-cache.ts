export function hashStep(hash: number, byte: number): number {
  return Math.imul(hash ^ byte, 0x01000193);
}

/** The text of a few bytes that are known to be ASCII. A decoder takes several times as long over so few. */
export function asciiText(bytes: Uint8Array, from: number, to: number): string {
  const characters = new Array<number>(to - from);
  for (let at = from; at < to; at++) characters[at - from] = bytes[at];
  return String.fromCharCode(...characters);
}

/** What was made of some bytes of a file before, so that a cell that comes again costs no string. */
export class ByteCache<Value> {
  /** For each slot: the hash, and the entry's number plus one. */
  private slots = new Int32Array(128);
  private readonly ranges: number[] = [];
  private readonly values: Value[] = [];

  constructor(
    private readonly bytes: Uint8Array,
    private readonly make: (from: number, to: number) => Value,
  ) {}

  get(from: number, to: number): Value {
    let hash = 0;
    for (let at = from; at < to; at++) hash = hashStep(hash, this.bytes[at]);
    return this.find(hash, from, to);
  }

  /** For a caller that has hashed the bytes while looking for their end. */
  find(hash: number, from: number, to: number): Value {
    const { slots } = this;
    const mask = slots.length - 2;
    let slot = (hash ^ (hash >>> 15)) & mask;
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & mask) {
      if (slots[slot] === hash && this.isEntry(slots[slot + 1] - 1, from, to)) return this.values[slots[slot + 1] - 1];
    }
    return this.add(hash, from, to);
  }

  /** Making a value may add others, so its slot is looked for afterwards. */
  private add(hash: number, from: number, to: number): Value {
    const value = this.make(from, to);
    this.ranges.push(from, to);
    place(this.slots, hash, this.values.push(value));
    if (this.values.length * 4 > this.slots.length) this.grow();
    return value;
  }

  private isEntry(entry: number, from: number, to: number): boolean {
    const { bytes, ranges } = this;
    const offset = ranges[2 * entry] - from;
    if (ranges[2 * entry + 1] !== to + offset) return false;
    for (let at = from; at < to; at++) if (bytes[at] !== bytes[at + offset]) return false;
    return true;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(old.length * 4);
    for (let i = 0; i < old.length; i += 2) if (old[i + 1] !== 0) place(this.slots, old[i], old[i + 1]);
  }
}

function place(slots: Int32Array, hash: number, entry: number): void {
  const mask = slots.length - 2;
  let slot = (hash ^ (hash >>> 15)) & mask;
  while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
  slots[slot] = hash;
  slots[slot + 1] = entry;
}
