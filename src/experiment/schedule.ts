import { conditionCount, runFinder, runNumber } from './design.js';
import { holds, type PlannedClaim, type ScheduledRun } from './plan.js';
import type { Results } from './results.js';
import { decide, type Decision } from './sequential-test.js';

/** Part `index`, from 1, of `count`. */
export interface Shard {
  readonly index: number;
  readonly count: number;
}

export const WHOLE: Shard = { index: 1, count: 1 };

export interface ClaimTest {
  readonly claim: PlannedClaim;
  /** The runs that the test has read, and those of them in which the property holds. */
  runs: number;
  holding: number;
  inFavour: number;
  decision: Decision;
}

/**
 * Which runs count, and which are still to do. Claims read a condition's runs strictly in order, and runs past the
 * deciding one are ignored even if they were made. So nothing depends on which worker finished first.
 */
export class Schedule {
  private readonly tests = new Map<number, ClaimTest[]>();

  constructor(readonly results: Results) {}

  /** The tests of one condition's claims, as far as its finished runs take them. */
  testsOf(condition: number): readonly ClaimTest[] {
    const { claims } = this.results.plan;
    if (claims.length === 0) return [];
    const tests =
      this.tests.get(condition) ??
      claims.map((claim): ClaimTest => ({ claim, runs: 0, holding: 0, inFavour: 0, decision: 'undecided' }));
    this.tests.set(condition, tests);
    for (const test of tests) this.advance(test, condition);
    return tests;
  }

  /** How many of a condition's runs count. It falls when the last claim is decided. */
  repeatsOf(condition: number): number {
    const tests = this.testsOf(condition);
    const decided = tests.length > 0 && tests.every(({ decision }) => decision !== 'undecided');
    return decided ? Math.max(...tests.map(({ runs }) => runs)) : this.results.plan.design.repeat;
  }

  /** The numbers of the runs that count, in order. A claim that is decided meanwhile is heeded. */
  *numbers(shard: Shard = WHOLE): Generator<number> {
    const { design } = this.results.plan;
    for (let condition = 0, count = conditionCount(design); condition < count; condition++) {
      for (let repeat = 1; repeat <= this.repeatsOf(condition); repeat++) {
        const number = runNumber(design, condition, repeat);
        if (this.shardOf(number, shard.count) === shard.index) yield number;
      }
    }
  }

  /** The runs that count and pass the test, in order. */
  *runs(wanted: (number: number) => boolean = () => true, shard: Shard = WHOLE): Generator<ScheduledRun> {
    const runAt = runFinder(this.results.plan.design);
    for (const number of this.numbers(shard)) if (wanted(number)) yield runAt(number);
  }

  /** The numbers of the runs that count and have not been made. */
  *missing(shard: Shard = WHOLE): Generator<number> {
    for (const number of this.numbers(shard)) if (!this.results.has(number)) yield number;
  }

  isComplete(shard: Shard = WHOLE): boolean {
    return !!this.missing(shard).next().done;
  }

  progress(shard: Shard = WHOLE): { done: number; total: number } {
    let [done, total] = [0, 0];
    for (const number of this.numbers(shard)) {
      total++;
      if (this.results.has(number)) done++;
    }
    return { done, total };
  }

  /** The most shards that can all have work. */
  get mostShards(): number {
    const { design, claims } = this.results.plan;
    return conditionCount(design) * (claims.length > 0 ? 1 : design.repeat);
  }

  /** Runs are dealt out in turn. Claims need a condition's runs in one place, so then conditions are. */
  shardOf(number: number, count: number): number {
    const { design, claims } = this.results.plan;
    return (Math.floor((number - 1) / (claims.length > 0 ? design.repeat : 1)) % count) + 1;
  }

  private advance(test: ClaimTest, condition: number): void {
    const { design, properties } = this.results.plan;
    while (test.decision === 'undecided' && test.runs < design.repeat) {
      const number = runNumber(design, condition, test.runs + 1);
      if (!this.results.has(number)) return;
      const verdict = this.results.verdictOf(number, properties.indexOf(test.claim.property));
      test.runs++;
      if (verdict && holds(verdict)) test.holding++;
      // A run without a verdict counts against the claim, whichever way that points.
      if (verdict && holds(verdict) === (test.claim.bound === 'at least')) test.inFavour++;
      test.decision = decide(test.claim, test.inFavour, test.runs - test.inFavour);
    }
  }
}
