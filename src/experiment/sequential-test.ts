import betaCdf from '@stdlib/stats-base-dists-beta-cdf';
import betaLogDensity from '@stdlib/stats-base-dists-beta-logpdf';
import type { PlannedClaim } from './plan.js';

export type Decision = 'supported' | 'refuted' | 'undecided';

/**
 * Decides a claim from the runs so far, by a mixture likelihood ratio. By Ville's inequality a false claim is
 * supported, and a true one refuted, with a chance of at most 1 - confidence, however often this is asked and however
 * near the true share lies to the claimed one.
 */
export function decide({ bound, share, confidence }: PlannedClaim, inFavour: number, against: number): Decision {
  const needed = bound === 'at least' ? share : 1 - share;
  // Any chance is at least 0, and no number of runs shows that a chance is 1.
  if (needed <= 0) return 'supported';
  if (needed >= 1) return against > 0 ? 'refuted' : 'undecided';
  const threshold = -Math.log1p(-confidence);
  if (inFavour < needed * (inFavour + against))
    return evidenceBelow(needed, inFavour, against) >= threshold ? 'refuted' : 'undecided';
  return evidenceBelow(1 - needed, against, inFavour) >= threshold ? 'supported' : 'undecided';
}

/** The logarithm of the outcomes' likelihood, averaged over all chances below `chance`, over that at `chance`. */
function evidenceBelow(chance: number, hits: number, misses: number): number {
  return Math.log(betaCdf(chance, hits + 1, misses + 1) / chance) - betaLogDensity(chance, hits + 1, misses + 1);
}
