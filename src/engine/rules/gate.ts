import { coverage } from '../../core/pattern.js';
import { FIRST_SYMBOL } from '../../core/term-table.js';
import type { StateKey } from '../catalogue.js';
import type { Program } from '../program.js';
import type { CompiledRule } from '../query/compile-rule.js';
import { contains, type Part, type Value } from '../query/goal.js';
import { tallyPlanOf, type TallyPlan } from '../query/tally-plan.js';
import { comparisonsOf, pathsIn, type Comparisons, type Threshold } from '../query/thresholds.js';
import type { Runtime } from '../runtime.js';
import type { State } from '../store/state.js';
import type { Consequence } from './consequence.js';
import type { Tally } from './tally.js';

interface Compared extends Comparisons {
  readonly plan: TallyPlan;
  /** The states that its rule reads only within the aggregate. */
  readonly inner: readonly StateKey[];
  /** Those of them that no other rule reads. */
  readonly own: readonly StateKey[];
}

const COMPARED = new WeakMap<CompiledRule, readonly Compared[]>();
/** The sides of all thresholds must fit in one number, as digits to the base 3. */
const MOST_THRESHOLDS = 30;

/**
 * Lets a rule sleep while its counts, sums and means stay on the same side of every threshold that the model compares
 * them with. A state that is defined as such a value then lags behind it, so the trace must leave that state out.
 */
export class Gate {
  private constructor(
    /** For each state that the rule reads, the tally within which alone it does so. */
    private readonly tallies: readonly (Tally | undefined)[],
    private readonly inputs: readonly State[],
  ) {}

  static for(rule: CompiledRule, consequence: Consequence, program: Program): Gate | undefined {
    const { runtime } = consequence.context.support;
    if (runtime.options.onFiring || consequence.states.some((state) => state.recursive)) return undefined;
    if (!COMPARED.has(rule)) COMPARED.set(rule, comparedIn(rule, program, runtime));
    const compared = COMPARED.get(rule)!.filter(({ carriers }) => carriers.every((state) => isUnseen(state, runtime)));
    if (compared.length === 0) return undefined;
    for (const { plan, thresholds, own } of compared) {
      const tally = consequence.tallyOf(plan);
      tally.sideOf = sidesOf(thresholds, runtime);
      for (const state of runtime.statesOf(own)) {
        const isPlain = !state.valued && !state.persistent && !state.recursive && !state.opposite;
        if (isPlain && state.readers.length === 1 && isUnseen(state.key, runtime)) state.soleReader = tally;
      }
    }
    const plans = rule.condition.inputs.map((state) => compared.find(({ inner }) => inner.includes(state))?.plan);
    const tallies = plans.map((plan) => plan && consequence.tallyOf(plan));
    return new Gate(tallies, runtime.statesOf(rule.condition.inputs));
  }

  /** Whether the rule has to look at this instant's changes. Ask once in an instant. */
  opens(): boolean {
    const { tallies, inputs } = this;
    let opens = false;
    let hasChanges = false;
    for (let i = 0; i < inputs.length; i++) {
      if (inputs[i].changes === 0) continue;
      hasChanges = true;
      if (tallies[i]?.hasCrossed() ?? true) opens = true;
    }
    return opens || !hasChanges;
  }
}

function comparedIn({ lowered, condition }: CompiledRule, { rules }: Program, { model }: Runtime): Compared[] {
  if (!condition.goals.some((goal) => contains(goal, ({ kind }) => kind === 'aggregate'))) return [];
  const reads = (state: StateKey) => (part: Part) => part.kind === 'lookup' && part.state === state;
  return pathsIn(lowered, ({ kind }) => kind === 'aggregate').flatMap(([aggregate, ...around]) => {
    if (aggregate.kind !== 'aggregate' || around.some(({ kind }) => kind === 'aggregate')) return [];
    const isWatched = condition.goals.some((goal) => goal === around.at(-1));
    const plan = isWatched && ['count', 'sum', 'avg'].includes(aggregate.operator) && tallyPlanOf(aggregate);
    const comparisons = plan && comparisonsOf(aggregate, lowered, rules, model);
    if (!plan || !comparisons || comparisons.thresholds.length > MOST_THRESHOLDS) return [];
    const inner = condition.inputs.filter((state) =>
      pathsIn(lowered, reads(state)).every((path) => path.includes(aggregate)),
    );
    const own = inner.filter(
      (state) =>
        plan.routes.filter((route) => route.state === state).length === 1 &&
        rules.every((other) => other.lowered.source === lowered.source || !pathsIn(other.lowered, reads(state)).length),
    );
    return [{ ...comparisons, plan, inner, own }];
  });
}

/** Neither the trace nor an input has the state. */
function isUnseen({ name, arity }: StateKey, { options: { only, inputs = [] } }: Runtime): boolean {
  const isGiven = inputs.some(({ data }) => data.tables.some((table) => table.name === name));
  return only !== undefined && coverage(only, name, arity) === 'none' && !isGiven;
}

/** Gives one number for all values that no threshold tells apart, and NaN where arithmetic goes wrong. */
function sidesOf(thresholds: readonly Threshold[], { parameters }: Runtime): (value: number) => number {
  const numberOf = (value: Value): number => {
    const code = value.kind === 'parameter' ? parameters[value.index] : value.kind === 'code' ? value.code : NaN;
    return code < FIRST_SYMBOL ? code : NaN;
  };
  const tests = thresholds.map(({ scalings, bound }) => ({
    scalings: scalings.map((scaling) => ({ ...scaling, by: numberOf(scaling.by) })),
    bound: numberOf(bound),
  }));
  return (value) => {
    let sides = 0;
    for (let i = 0; i < tests.length; i++) {
      const { scalings, bound } = tests[i];
      let scaled = value;
      for (let at = 0; at < scalings.length; at++) {
        const { operator, by, isConstantFirst } = scalings[at];
        if (operator === '-') scaled = isConstantFirst ? by - scaled : scaled - by;
        else scaled = operator === '+' ? scaled + by : operator === '*' ? scaled * by : scaled / by;
        if (!(Math.abs(scaled) < FIRST_SYMBOL)) return NaN;
      }
      sides = 3 * sides + Math.sign(scaled - bound);
    }
    return sides;
  };
}
