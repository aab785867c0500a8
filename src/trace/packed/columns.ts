import { copyInto } from '../../core/columns.js';
import { codeOfIndex, FIRST_SYMBOL, indexOfCode } from '../../core/term-table.js';

// A column is a byte for its decimals, then its values. A value's first byte has its kind in two bits, a sign, and
// four bits of its distance from the value expected. Each further byte has seven more, and a top bit says one follows.
const [DECIMAL, TERM, FLOAT] = [0, 1, 2];
const NEGATIVE = 4;
const MORE = 128;
const MOST_DECIMALS = 12;
/** Below this, the distance between two whole numbers is exact. */
const LARGEST = 2 ** 52;
const SAMPLES = 100;
const LONGEST_VALUE = 9;

const scaleOf = (decimals: number): number => Number(`1e${decimals}`);

function isExact(value: number, scale: number): boolean {
  const whole = Math.round(value * scale);
  return whole / scale === value && Math.abs(whole) < LARGEST;
}

/** A column's intervals end near where they start, so the start is what is expected of an end. */
function nearest(value: number, scale: number): number {
  const whole = Math.round(value * scale);
  return Math.abs(whole) < LARGEST ? whole : 0;
}

/** Enough for the values of a sample that have few. Any other value is written as a float. */
function decimalsOf(column: Float64Array): number {
  let most = 0;
  for (let i = 0; i < Math.min(SAMPLES, column.length); i++) {
    // The golden ratio, so that the sample does not fall in step with a column that repeats.
    const value = column[column.length <= SAMPLES ? i : Math.floor(((i * 0.618034) % 1) * column.length)];
    let decimals = most;
    while (decimals <= MOST_DECIMALS && !isExact(value, scaleOf(decimals))) decimals++;
    if (decimals <= MOST_DECIMALS) most = decimals;
  }
  return most;
}

export class ColumnWriter {
  private buffer: Uint8Array = new Uint8Array(0);
  private at = 0;

  get bytes(): Uint8Array {
    return this.buffer.subarray(0, this.at);
  }

  /** Each value is expected to be near its row in `beside`, or else near the one before it. */
  write(column: Float64Array, beside?: Float64Array): void {
    const most = this.at + 1 + LONGEST_VALUE * column.length;
    if (most > this.buffer.length) this.buffer = copyInto(new Uint8Array(most + this.at), this.bytes);
    const view = new DataView(this.buffer.buffer);
    const scale = scaleOf((this.buffer[this.at++] = decimalsOf(column)));
    for (let row = 0, whole = 0, index = 0; row < column.length; row++) {
      const value = column[row];
      if (value >= FIRST_SYMBOL) {
        this.distance(TERM, indexOfCode(value) - index);
        index = indexOfCode(value);
      } else if (isExact(value, scale)) {
        const expected = beside ? nearest(beside[row], scale) : whole;
        this.distance(DECIMAL, (whole = Math.round(value * scale)) - expected);
      } else {
        this.buffer[this.at] = FLOAT;
        view.setFloat64(this.at + 1, value, true);
        this.at += LONGEST_VALUE;
      }
    }
  }

  private distance(kind: number, distance: number): void {
    let rest = Math.abs(distance);
    let byte = kind | (distance < 0 ? NEGATIVE : 0) | ((rest % 16) << 3);
    for (rest = Math.floor(rest / 16); rest > 0; rest = Math.floor(rest / MORE)) {
      this.buffer[this.at++] = byte | MORE;
      byte = rest % MORE;
    }
    this.buffer[this.at++] = byte;
  }
}

export class ColumnReader {
  private readonly view: DataView;
  private at = 0;

  constructor(private readonly bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  read(length: number, beside?: Float64Array): Float64Array {
    const { bytes, view } = this;
    const column = new Float64Array(length);
    const scale = scaleOf(bytes[this.at]);
    let at = this.at + 1;
    for (let row = 0, whole = 0, index = 0; row < length; row++) {
      const first = bytes[at++];
      if (first === FLOAT) {
        column[row] = view.getFloat64(at, true);
        at += 8;
        continue;
      }
      let distance = (first >> 3) & 15;
      for (let byte = first, weight = 16; byte >= MORE; weight *= MORE)
        distance += ((byte = bytes[at++]) & 127) * weight;
      if (first & NEGATIVE) distance = -distance;
      if (first & TERM) column[row] = codeOfIndex((index += distance));
      else column[row] = (whole = (beside ? nearest(beside[row], scale) : whole) + distance) / scale;
    }
    this.at = at;
    return column;
  }
}
