import { DrawKey } from '../core/random.js';

/** A stream of draws for an analysis's own use. Streams with different purposes are independent. */
export class Draws {
  private readonly key: DrawKey;
  private count = 0;

  constructor(seed: number, purpose: string) {
    this.key = DrawKey.ofSeed(seed).withText(purpose);
  }

  uniform(): number {
    return this.key.withNumber(this.count++).uniform();
  }

  normal(): number {
    return this.key.withNumber(this.count++).normal();
  }

  /** A whole number from 0 up to, and not including, `count`. */
  below(count: number): number {
    return Math.floor(this.uniform() * count);
  }
}
