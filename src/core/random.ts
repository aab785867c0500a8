import { ELEMENTARY } from './math/elementary.js';

const float = new Float64Array(1);
const words = new Uint32Array(float.buffer);

/**
 * A draw is a hash of what it depends on, never the next number of a stream: no draw can disturb another.
 * Two 32-bit lanes keep collisions out of reach of the longest runs.
 */
export class DrawKey {
  private constructor(
    private readonly high: number,
    private readonly low: number,
  ) {}

  static ofSeed(seed: number): DrawKey {
    return new DrawKey(0x243f6a88, 0x13198a2e).withNumber(seed);
  }

  withNumber(value: number): DrawKey {
    float[0] = value + 0;
    return this.withWords(words[0], words[1]);
  }

  withText(text: string): DrawKey {
    let key = this.withWords(text.length, 1);
    for (let i = 0; i < text.length; i++) key = key.withWords(text.charCodeAt(i), 2);
    return key;
  }

  /** Uniform on [0, 1). */
  uniform(): number {
    return ((this.high >>> 5) * 2 ** 26 + (this.low >>> 6)) / 2 ** 53;
  }

  /** Standard normal, by the Box-Muller transform. */
  normal(): number {
    const radius = Math.sqrt(-2 * ELEMENTARY.log(1 - this.uniform()));
    return radius * ELEMENTARY.cos(2 * Math.PI * this.withWords(0, 3).uniform());
  }

  private withWords(first: number, second: number): DrawKey {
    const high = scramble(this.high ^ first) + this.low;
    const low = scramble(this.low ^ second ^ scramble(high + 0x9e3779b9));
    return new DrawKey(scramble(high ^ low), low);
  }
}

function scramble(word: number): number {
  let mixed = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return mixed ^ (mixed >>> 16);
}
