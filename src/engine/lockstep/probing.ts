import type { Catalogue, StateKey } from '../catalogue.js';
import { compileRule, type CompiledRule, type LoweredRule } from '../query/compile-rule.js';
import { mapOperands, statesIn, type Goal, type Part, type Slot } from '../query/goal.js';
import { conditionKernel, type Kernel, type KernelContext } from './kernel.js';

/** A condition of the event engine's that is solved in lockstep. Its bindings are the atoms of a hidden state. */
export interface ProbePlan {
  readonly kernel: Kernel;
  readonly state: StateKey;
  /** It is solved only at the instants at which this rule samples. */
  readonly sampledBy?: LoweredRule;
}

/**
 * Lets rules of other timing read what runs in lockstep. With `level(I) > 0.5` solved there, the event engine hears of
 * the few atoms that cross the threshold, and not of every level at every step.
 */
export class Probing {
  readonly probes: ProbePlan[] = [];
  private readonly mirrors = new Map<StateKey, StateKey>();

  constructor(
    private readonly context: KernelContext,
    private readonly states: Catalogue,
    /** The states that exist only as cells. */
    private readonly written: ReadonlySet<StateKey>,
  ) {}

  /** Where its condition cannot be solved in lockstep, the rule reads a copy of every atom instead. */
  rewrite({ lowered }: CompiledRule, canProbe: boolean, owned: ReadonlySet<StateKey>): CompiledRule {
    const { origin, trigger, slots, goals, period } = lowered;
    const replace = (
      own: readonly Goal[],
      wanted: readonly Slot[],
      needed: readonly Goal[],
      isLazy: boolean,
    ): readonly Goal[] => {
      if (!canProbe) return own.map((goal) => this.mirrored(goal, lowered));
      if (!statesIn(own).some((state) => owned.has(state))) return own;
      const args = wanted.filter(({ name }) => name !== undefined);
      const state = this.probe(lowered, args, [...needed, ...own], isLazy);
      return [{ kind: 'lookup', state, args }, ...own.filter((goal) => this.context.access.readsStep(goal))];
    };
    return compileRule({
      ...lowered,
      trigger: { slots: trigger.slots, goals: replace(trigger.goals, trigger.slots, [], false) },
      goals: replace(goals, slots, trigger.goals, origin.timing.kind === 'sampled'),
      period: period && this.mirrored(period, lowered),
    });
  }

  private probe(
    rule: LoweredRule,
    slots: readonly Slot[],
    goals: readonly Goal[],
    isLazy: boolean,
    like?: StateKey,
  ): StateKey {
    const kind = {
      truth: true,
      valued: like?.valued ?? false,
      persistent: false,
      declared: like?.declared ?? false,
      hidden: true,
    };
    const state = this.states.add({ name: like?.name ?? 'a condition', arity: slots.length, ...kind });
    const kernel = conditionKernel(rule, this.context.access.condition(slots, goals), slots, this.context);
    this.probes.push({ kernel, state, sampledBy: isLazy ? rule : undefined });
    return state;
  }

  private mirrored<Mapped extends Part>(part: Mapped, rule: LoweredRule): Mapped {
    if (part.kind !== 'lookup') return mapOperands(part, (operand) => this.mirrored(operand, rule));
    const { state, args } = part;
    if (!this.written.has(state)) return part;
    if (!this.mirrors.has(state)) {
      const slots = args.map((_, i): Slot => ({ kind: 'slot', name: `argument ${i + 1}`, sort: { kind: 'any' } }));
      this.mirrors.set(state, this.probe(rule, slots, [{ kind: 'lookup', state, args: slots }], false, state));
    }
    return { ...part, state: this.mirrors.get(state)! };
  }
}
