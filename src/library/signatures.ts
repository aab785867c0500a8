import { signature } from '../core/term.js';
import type { Specification } from '../model/specification.js';
import { statesOf } from '../model/walk.js';

/** The states of a file's models, such as `mood/2`. They settle what a recorded table leaves open. */
export function modelSignatures({ models }: Specification): string[] {
  return models.flatMap(statesOf).map(({ name, arity }) => signature(name, arity));
}
