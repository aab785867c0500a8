import { DrawKey } from '../../src/core/random.js';

export function dice(seed) {
  let draws = 0;
  const below = (n) => Math.floor(DrawKey.ofSeed(seed).withNumber(draws++).uniform() * n);
  const pick = (...options) => options[below(options.length)];
  const several = (least, most, make) => Array.from({ length: least + below(most - least + 1) }, (_, i) => make(i));
  return { below, pick, several };
}
