import { DrawKey } from '../core/random.js';

const BITS = 30;

/**
 * The first direction numbers of dimensions 2 to 21, from Joe and Kuo, "Constructing Sobol sequences with better
 * two-dimensional projections". Any odd numbers give a Sobol sequence, so further dimensions draw theirs.
 */
const FIRST_DIRECTIONS = (
  '1;1 3;1 3 1;1 1 1;1 1 3 3;1 3 5 13;1 1 5 5 17;1 1 5 5 5;1 1 7 11 19;1 1 5 1 1;1 1 1 3 11;1 3 5 5 31;1 3 3 9 7 49;' +
  '1 1 1 15 21 21;1 3 1 13 27 49;1 1 1 15 7 5;1 3 1 15 13 25;1 1 5 5 19 61;1 3 7 11 23 15 103;1 3 7 13 13 15 69'
).split(';');

const degreeOf = (polynomial: number): number => 31 - Math.clz32(polynomial);

/** Over the field of two elements, with a bit for each coefficient: the powers of x reach every remainder but 0. */
function isPrimitive(polynomial: number): boolean {
  const size = 1 << degreeOf(polynomial);
  let [power, order] = [1, 0];
  do {
    power <<= 1;
    if (power & size) power ^= polynomial;
    order++;
  } while (power !== 1);
  return order === size - 1;
}

function* directionNumbers(): Generator<number[], never> {
  yield Array.from({ length: BITS }, (_, bit) => 1 << (BITS - 1 - bit));
  for (let polynomial = 3, dimension = 0; ; polynomial += 2) {
    if (!isPrimitive(polynomial)) continue;
    const degree = degreeOf(polynomial);
    const drawn = (_: unknown, bit: number): number =>
      2 * Math.floor(DrawKey.ofSeed(polynomial).withNumber(bit).uniform() * 2 ** bit) + 1;
    const first = FIRST_DIRECTIONS[dimension++]?.split(' ').map(Number) ?? Array.from({ length: degree }, drawn);
    const directions = first.map((odd, bit) => odd << (BITS - 1 - bit));
    for (let bit = degree; bit < BITS; bit++) {
      directions[bit] = directions[bit - degree] >> degree;
      for (let back = 1; back <= degree; back++) {
        if ((polynomial >> (degree - back)) & 1) directions[bit] ^= directions[bit - back];
      }
    }
    yield directions;
  }
}

/** Owen's scrambling of the leading digits: each is flipped or not by a draw that depends on the digits before it. */
function scrambler(digits: number, key: DrawKey): (whole: number) => number {
  const flips = Uint8Array.from({ length: 2 ** digits }, (_, node) => Number(key.withNumber(node).uniform() < 0.5));
  return (whole) => {
    let [node, scrambled] = [1, 0];
    for (let place = 1; place <= digits; place++) {
      const digit = (whole >> (BITS - place)) & 1;
      scrambled = 2 * scrambled + (digit ^ flips[node]);
      node = 2 * node + digit;
    }
    return (scrambled + key.withNumber(-node).uniform()) / 2 ** digits;
  };
}

/** Points that fill the unit cube evenly, best where `count` is a power of two. Each alone is uniform. */
export function sobolPoints(count: number, dimensions: number, seed: number): number[][] {
  const points = Array.from({ length: count }, (): number[] => []);
  const all = directionNumbers();
  for (let dimension = 0; dimension < dimensions; dimension++) {
    const directions = all.next().value;
    const scramble = scrambler(32 - Math.clz32(count), DrawKey.ofSeed(seed).withText('sobol').withNumber(dimension));
    let whole = 0;
    points.forEach((point, i) => {
      if (i > 0) whole ^= directions[degreeOf(i & -i)];
      point.push(scramble(whole));
    });
  }
  return points;
}
