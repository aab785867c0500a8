import { isGround, matches, type Pattern } from '../core/pattern.js';
import { formatTerm, type Term } from '../core/term.js';

/** Patterns to match many atoms against. Recorded data can list thousands of ground ones, so those are looked up. */
export class PatternSet {
  private readonly ground = new Set<string>();
  private readonly others: Pattern[] = [];

  constructor(patterns: readonly Pattern[]) {
    for (const pattern of patterns) {
      if (patterns.length > 8 && isGround(pattern)) this.ground.add(formatTerm(pattern as Term));
      else this.others.push(pattern);
    }
  }

  has(term: Term): boolean {
    if (this.ground.size > 0 && this.ground.has(formatTerm(term))) return true;
    return this.others.some((pattern) => matches(pattern, term));
  }
}
