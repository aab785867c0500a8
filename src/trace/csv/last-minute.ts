import { scanNumber } from '../scan-number.js';
import type { Scanner } from './scanner.js';

const POINT = 46;
const WITH_SECONDS = /^([ -~]*?\d:\d\d:)([0-5]\d(?:\.\d+)?)([ -~]*)$/;

/** A long log has many rows in each minute. Their timestamps differ only in the seconds, so the rest is parsed once. */
export class LastMinute {
  private before = new Uint8Array(0);
  private after = new Uint8Array(0);
  private time = NaN;
  private readonly seconds = new Float64Array(1);

  /** Notes what a cell's text was read as. */
  remember(text: string, time: number): void {
    const [, before, seconds, after] = WITH_SECONDS.exec(text) ?? [];
    this.time = before === undefined ? NaN : Math.round(time - Number(seconds));
    [this.before, this.after] = [before, after].map((part = '') => Uint8Array.from(part, (sign) => sign.charCodeAt(0)));
  }

  /** The time of a cell in the same minute, or NaN. */
  read({ bytes, from, to }: Scanner, cell: number): number {
    const { before, after, seconds } = this;
    const first = from[cell] + before.length;
    for (let i = 0; i < before.length; i++) if (bytes[from[cell] + i] !== before[i]) return NaN;
    const end = scanNumber(bytes, first, POINT, seconds, 0);
    const hasTwoDigits = end === first + 2 || bytes[first + 2] === POINT;
    if (end < 0 || end + after.length !== to[cell] || !hasTwoDigits || seconds[0] < 0 || seconds[0] >= 60) return NaN;
    for (let i = 0; i < after.length; i++) if (bytes[end + i] !== after[i]) return NaN;
    return this.time + seconds[0];
  }
}
