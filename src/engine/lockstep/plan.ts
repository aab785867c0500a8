import type { Model } from '../../model/model.js';
import { Catalogue, type StateKey } from '../catalogue.js';
import type { Program } from '../program.js';
import type { CompiledRule, LoweredRule } from '../query/compile-rule.js';
import { contains, statesIn } from '../query/goal.js';
import { Steadiness } from './binding.js';
import { Bursts, type Loops } from './burst.js';
import { Departure, withoutRules, type Setbacks } from './departure.js';
import { CellAccess, type Field } from './field.js';
import { fieldsFor } from './fields.js';
import { ruleKernel, type KernelContext } from './kernel.js';
import type { KeySource } from './key-sources.js';
import type { Partition } from './partition.js';
import { Probing, type ProbePlan } from './probing.js';
import { byState, firesAfresh, groupsIn, readsAny, readsOf, spreader, writesOf } from './rule-graph.js';
import { Numbering } from './staging.js';
import type { Survey } from './survey.js';

/** A state of the event engine's that the part in lockstep reads, or that gives atoms of a state that it writes. */
export interface Watched {
  readonly state: StateKey;
  readonly isOwned: boolean;
  /** It follows, within an instant, from what is defined in lockstep. */
  readonly isLate: boolean;
  /** A definition or a probe may depend on it. */
  readonly unsettles: boolean;
  /** The rules that go in steps only if it changes at whole steps. */
  readonly stepsWith: readonly LoweredRule[];
}

/** How a program is split between lockstep and the event engine. It holds nothing of any run. */
export interface Plan extends Loops {
  readonly partition: Partition;
  readonly states: Catalogue;
  readonly eventRules: readonly CompiledRule[];
  readonly fields: ReadonlyMap<StateKey, Field>;
  readonly keySources: readonly KeySource[];
  readonly probes: readonly ProbePlan[];
  readonly watched: readonly Watched[];
  readonly clash: (field: Field) => Departure;
  /** Absent if the plan has delays or recursion, or many rules. */
  readonly bursts: Bursts | undefined;
}

export function planOf(
  program: Program,
  model: Model,
  { paces, recorded }: Survey,
  partition: Partition,
  setbacks: Setbacks,
): Plan {
  const { layout } = program;
  const paceOf = new Map(program.rules.map((rule, i) => [rule, paces[i]]));
  const { rules, steppers, definers, inlined, changing, owned, downstream } = partition;
  const states = new Catalogue(model, layout.states);
  const inlines = new Map(inlined.map((rule) => [writesOf(rule)[0], rule.lowered]));
  const expanded = (reads: readonly StateKey[]): StateKey[] =>
    reads.flatMap((state) =>
      inlines.has(state) ? expanded(inlines.get(state)!.reads) : state === layout.stepCounter ? [] : [state],
    );

  const canProbe = (rule: CompiledRule): boolean =>
    !setbacks.conditions.has(rule.lowered) &&
    !expanded(readsOf(rule)).some((state) => downstream.has(state)) &&
    !rule.lowered.goals.some((goal) => contains(goal, ({ kind }) => kind === 'period'));
  const others = eventRulesOf(partition, canProbe, recorded);
  const probed = others.filter((rule) => readsAny(rule, owned) && canProbe(rule));
  const settling = new Set(expanded([...definers, ...probed].flatMap(readsOf)));
  const read = new Set([...settling, ...expanded(steppers.flatMap(readsOf))].filter((state) => changing.has(state)));
  const stepped = new Set(steppers.flatMap(writesOf));
  const written = new Set([...stepped, ...definers.flatMap(writesOf)]);

  const steadiness = new Steadiness(changing);
  const { fields, keySources } = fieldsFor([...written, ...read], {
    program,
    model,
    states,
    setbacks,
    steadiness,
    rules,
    inlines,
    written,
  });
  const access = new CellAccess(fields, inlines, layout.stepCounter);
  const intervalRules = steppers.filter(({ kind }) => kind === 'interval');
  const [readersOf, writersOf] = [byState(intervalRules, readsOf), byState(intervalRules, writesOf)];
  const definedFrom = spreader([...definers, ...inlined]);
  const lasting = steppers.filter((rule) => !firesAfresh(rule));
  const context: KernelContext = {
    fields,
    access,
    steadiness,
    numbering: new Numbering(),
    banded: setbacks.banded,
    clash: (field) => clashOn(field, lasting),
  };
  const probing = new Probing(context, states, written);
  const eventRules = others.map((rule) =>
    readsAny(rule, owned) ? probing.rewrite(rule, probed.includes(rule), owned) : rule,
  );

  const fieldsOf = (chosen: Iterable<StateKey>): Field[] => [...chosen].flatMap((state) => fields.get(state) ?? []);
  const loops: Loops = {
    regions: {
      ordinary: fieldsOf(stepped).filter(({ state }) => !state.persistent),
      persistent: fieldsOf(stepped).filter(({ state }) => state.persistent),
      defined: fieldsOf(written).filter(({ state }) => !stepped.has(state)),
      imported: fieldsOf(read).filter(({ state }) => !written.has(state)),
    },
    steppers: steppers.map((rule) => ({
      kernel: ruleKernel(rule.lowered, context, {
        remembers: rule.lowered.usesMoment && !firesAfresh(rule),
      }),
      shift: paceOf.get(rule) as number,
    })),
    definers: groupsIn([...definers, ...inlined]).map(({ rules: group, isLoop }) =>
      definersOf(
        group.filter((rule) => !inlined.includes(rule)),
        isLoop,
        context,
      ),
    ),
  };
  return {
    ...loops,
    partition,
    states,
    eventRules,
    fields,
    keySources,
    probes: probing.probes,
    watched: [...new Set([...written, ...read])].map((state) => {
      const minding = [...[...definedFrom([state])].flatMap(readersOf), ...(state.persistent ? writersOf(state) : [])];
      const stepsWith = minding.map(({ lowered }) => lowered);
      const isOwned = written.has(state);
      return { state, isOwned, isLate: downstream.has(state), unsettles: isOwned || settling.has(state), stepsWith };
    }),
    clash: context.clash,
    bursts: Bursts.for(loops, probing.probes.length > 0),
  };
}

function definersOf(
  group: readonly CompiledRule[],
  isRecursive: boolean,
  context: KernelContext,
): Plan['definers'][number] {
  const rules = group.map(({ lowered }) => lowered);
  const kernels = rules.map((rule) => ruleKernel(rule, context, { isRecursive }));
  if (!isRecursive) return { kernels };
  const through = [...new Set(group.flatMap(writesOf))].map((state) => context.fields.get(state)!);
  const sought = statesIn(kernels.flatMap(({ parts }) => parts));
  if (through.some(({ keys }) => sought.includes(keys)))
    throw withoutRules(rules, 'it recurses through atoms that a changing value picks');
  return { kernels, through };
}

/** A definition that is written out also runs in the event engine, if that must record it or read it. */
function eventRulesOf(
  { rules, steppers, definers, inlined }: Partition,
  canProbe: (rule: CompiledRule) => boolean,
  recorded: ReadonlySet<StateKey>,
): CompiledRule[] {
  const taken = new Set([...steppers, ...definers, ...inlined]);
  for (let size = Infinity; taken.size < size;) {
    size = taken.size;
    const read = rules.flatMap((rule) =>
      taken.has(rule)
        ? []
        : canProbe(rule)
          ? statesIn(rule.lowered.period ? [rule.lowered.period] : [])
          : readsOf(rule),
    );
    for (const rule of inlined)
      if (writesOf(rule).some((state) => recorded.has(state) || read.includes(state))) taken.delete(rule);
  }
  return rules.filter((rule) => !taken.has(rule));
}

function clashOn({ state, hasValue }: Field, lasting: readonly CompiledRule[]): Departure {
  const reason = `two effects on an atom of ${state.name} come together`;
  if (hasValue && !state.valued) return new Departure(reason, ({ keyed }) => keyed.add(state));
  // Such a rule writes a persistent atom again at each step, where the event engine would write it only once.
  const repeating = lasting.filter((rule) => state.persistent && writesOf(rule).includes(state));
  return withoutRules(
    repeating.map(({ lowered }) => lowered),
    reason,
  );
}
