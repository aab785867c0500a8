const LEAST_SLICE = 2 ** -24;

/** Growing shares of a run, below 1, spaced so that the work between two takes about so many milliseconds. */
export function* slices(milliseconds: number): Generator<number> {
  for (let size = LEAST_SLICE, share = size; share < 1; share += size) {
    const started = Date.now();
    yield share;
    size *= Math.min(8, Math.max(0.5, milliseconds / (Date.now() - started + 1)));
    size = Math.max(size, LEAST_SLICE);
  }
}
