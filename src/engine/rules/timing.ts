import { fail } from '../../core/diagnostic.js';
import { FIRST_SYMBOL } from '../../core/term-table.js';
import { evaluate, NO_BINDINGS } from '../../model/evaluate.js';
import { timesOf } from '../../model/walk.js';
import { DELAY_SITE } from '../chance.js';
import type { CompiledIntervalRule } from '../query/compile-rule.js';
import type { Computation } from '../query/compile.js';
import type { Runtime } from '../runtime.js';
import type { Consequence } from './consequence.js';

const RULE_OF_TIMING = 'All four are numbers from 0 up, e is at most f, and h is 0 only if g is.';

/** A rule's e, f, g and h. After `choose`, the fields hold one firing's g, d and h, in ticks. */
export class Timing {
  needed = 0;
  delay = 0;
  duration = 0;
  /** The same for every firing. */
  readonly fixed: boolean;
  /** Whether g + d can be 0. */
  readonly mayBeInstant: boolean;
  private readonly runtime: Runtime;
  private readonly efgh = new Float64Array(4);
  private readonly constant: boolean;
  private compute: Computation | undefined = undefined;

  constructor(
    private readonly consequence: Consequence,
    private readonly rule: CompiledIntervalRule,
  ) {
    const runtime = (this.runtime = consequence.context.support.runtime);
    const known = timesOf(rule.timing).map((expr) => evaluate(expr, NO_BINDINGS, runtime.model.parameters));
    this.constant = !known.includes(undefined);
    const isPositive = (time: unknown): boolean => typeof time === 'number' && runtime.resolution.toTicks(time) > 0;
    this.fixed = this.constant && (known[0] === known[1] || runtime.model.lambda !== undefined);
    if (this.constant) {
      this.efgh.set(known.map((time) => runtime.terms.encode(time as number)));
      const fault = this.fault();
      if (fault) fail('bad-timing', fault, { span: consequence.context.origin.span, suggestion: RULE_OF_TIMING });
      this.settle(runtime.model.lambda ?? 0);
    }
    this.mayBeInstant = this.constant ? this.needed + this.delay === 0 : !isPositive(known[0]) && !isPositive(known[2]);
  }

  /** Chooses the timing of the binding at `offset`, which has begun to hold now. */
  choose(cells: Float64Array, offset: number): void {
    if (this.fixed) return;
    const { consequence, runtime, efgh } = this;
    if (!this.constant) {
      this.compute ??= this.rule.times(consequence.context);
      this.compute(cells, offset, runtime.time, 0, efgh);
      const fault = this.fault();
      if (fault) consequence.refuse(cells, offset, 'bad-timing', fault, RULE_OF_TIMING);
    }
    const draw = (): number => consequence.context.chance.key(cells, offset, runtime.time, DELAY_SITE, []).uniform();
    this.settle(efgh[0] === efgh[1] ? 0 : (runtime.model.lambda ?? draw()));
  }

  private settle(share: number): void {
    const { efgh } = this;
    const { resolution } = this.runtime;
    const least = resolution.toTicks(efgh[0]);
    this.delay = least + Math.round(share * (resolution.toTicks(efgh[1]) - least));
    this.needed = resolution.toTicks(efgh[2]);
    this.duration = resolution.toTicks(efgh[3]);
  }

  private fault(): string | undefined {
    const { efgh, runtime } = this;
    const stray = efgh.findIndex((time) => time >= FIRST_SYMBOL);
    if (stray >= 0) return `the timing's ${'efgh'[stray]} is not a number`;
    const [e, f, g, h] = efgh.map((time) => runtime.resolution.round(time));
    const negative = [e, f, g, h].findIndex((time) => time < 0);
    if (negative >= 0) return `the timing's ${'efgh'[negative]} is negative (${efgh[negative]})`;
    if (e > f) return `the least delay e (${e}) is greater than the greatest delay f (${f})`;
    return h === 0 && g > 0 ? `the duration h is 0 while g is ${g}` : undefined;
  }
}
