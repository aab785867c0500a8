import { ELEMENTARY } from './math/elementary.js';

const float = new Float64Array(1);
const words = new Uint32Array(float.buffer);

/**
 * A draw is a hash of what it depends on, never the next number of a stream: no draw can disturb another.
 * Two 32-bit lanes keep collisions out of reach of the longest runs.
 */
export class DrawKey {
  private constructor(
    private high: number,
    private low: number,
  ) {}

  static ofSeed(seed: number): DrawKey {
    return new DrawKey(0x243f6a88, 0x13198a2e).withNumber(seed);
  }

  withNumber(value: number): DrawKey {
    float[0] = value + 0;
    return this.withWords(words[0], words[1]);
  }

  withText(text: string): DrawKey {
    const key = this.withWords(text.length, 1);
    // In place, since a new key for each letter took 4% of a noisy SAM-trap run.
    for (let i = 0; i < text.length; i++) key.absorb(text.charCodeAt(i), 2);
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
    return new DrawKey(this.high, this.low).absorb(first, second);
  }

  private absorb(first: number, second: number): this {
    const high = scramble(this.high ^ first) + this.low;
    this.low = scramble(this.low ^ second ^ scramble(high + 0x9e3779b9));
    this.high = scramble(high ^ this.low);
    return this;
  }
}

function scramble(word: number): number {
  let mixed = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return mixed ^ (mixed >>> 16);
}
