import type { Fact } from '../../model/model.js';
import { signature } from '../../core/term.js';
import { isFiniteSort } from '../../model/evaluate.js';
import type { Sort } from '../../model/formula.js';
import type { Model } from '../../model/model.js';
import type { Catalogue, StateKey } from '../catalogue.js';
import type { Program } from '../program.js';
import type { CompiledRule, LoweredRule } from '../query/compile-rule.js';
import { contains, freeSlots, isPattern, type Value } from '../query/goal.js';
import { updatersIn } from '../traps/lost-update.js';
import { looseColumns } from '../traps/out-of-sort.js';
import type { Steadiness } from './binding.js';
import { withoutState, type Setbacks } from './departure.js';
import { CellAccess, conjunctionOf, type Field } from './field.js';
import { ENDLESS, keySourcesOf, type KeySource, type Producer } from './key-sources.js';
import { byState, readsOf, writesOf } from './rule-graph.js';

interface Context {
  readonly program: Program;
  readonly model: Model;
  readonly states: Catalogue;
  readonly setbacks: Setbacks;
  readonly steadiness: Steadiness;
  readonly rules: readonly CompiledRule[];
  readonly inlines: ReadonlyMap<StateKey, LoweredRule>;
  readonly written: ReadonlySet<StateKey>;
}

/**
 * The fields of some states, and of all those whose keys decide which keys they can have. A state whose keys have no
 * bounds gets none, and is looked up in the event engine.
 */
export function fieldsFor(
  wanted: readonly StateKey[],
  context: Context,
): { fields: Map<StateKey, Field>; keySources: KeySource[] } {
  const { program, setbacks, steadiness, written } = context;
  const candidates = new Map<StateKey, Field | undefined>();
  const byKeys = new Map<StateKey, StateKey>();
  const [writersOf, usersOf] = [byState(context.rules, writesOf), byState(program.rules, statesOf)];
  const declared = new Map(context.model.states.map(({ name, arity, sorts }) => [signature(name, arity), sorts]));
  const get = (state: StateKey): Field | undefined => {
    if (candidates.has(state) || !steadiness.changing.has(state) || setbacks.states.has(state))
      return candidates.get(state);
    const field = fieldOf(state, declared.get(signature(state.name, state.arity)), usersOf(state), context);
    candidates.set(state, field);
    byKeys.set(field.keys, state);
    return field;
  };
  const access = new CellAccess({ get }, context.inlines, program.layout.stepCounter);
  const producersOf = (state: StateKey): Producer[] => [
    ...program.facts
      .filter(({ repeats, consequent }) => repeats && consequent.states.includes(state))
      .map(({ goals, consequent }) => ({
        ...consequent,
        // No goal binds the cells of a table, so the keys that come from one are bounded by their sorts alone.
        condition: () => conjunctionOf(consequent.slots, (consequent.origin as Fact).rows ? [] : goals),
      })),
    ...writersOf(state).map(({ lowered }) => ({ ...lowered, condition: () => access.wholeCondition(lowered) })),
  ];
  const upstreamOf = (found: readonly KeySource[]): Field[] =>
    found.flatMap(({ reads }) => reads.flatMap((keys) => candidates.get(byKeys.get(keys)!) ?? []));

  const sources = new Map<Field, KeySource[]>();
  const pending = new Set(wanted.flatMap((state) => get(state) ?? []));
  for (const field of pending) {
    pending.delete(field);
    const found = producersOf(field.state).map((producer) => keySourcesOf(field, producer, steadiness));
    if (found.every((each) => each !== undefined)) {
      sources.set(field, found.flat());
      for (const other of upstreamOf(found.flat())) if (!sources.has(other)) pending.add(other);
    } else {
      if (written.has(field.state)) throw withoutState(field.state, ENDLESS);
      sources.delete(field);
      for (const [other, its] of sources) if (upstreamOf(its).includes(field)) pending.add(other);
      candidates.set(field.state, undefined);
    }
  }
  const needed = new Set(wanted.flatMap((state) => get(state) ?? []));
  for (const field of needed) for (const other of upstreamOf(sources.get(field)!)) needed.add(other);
  const fields = new Map([...needed].map((field) => [field.state, field]));
  return { fields, keySources: [...needed].toReversed().flatMap((field) => sources.get(field)!) };
}

function statesOf(rule: CompiledRule): StateKey[] {
  return [...readsOf(rule), ...writesOf(rule)];
}

function fieldOf(
  state: StateKey,
  sorts: readonly Sort[] | undefined,
  users: readonly CompiledRule[],
  { program, model, states, setbacks, written }: Context,
): Field {
  const last = sorts?.at(-1);
  const mayBeValue = state.truth && !state.persistent && !setbacks.keyed.has(state) && (!last || isQuantity(last));
  const hasValue = state.valued || (mayBeValue && endsInQuantity(state, users));
  const isNumber = !state.valued || last?.kind === 'real' || last?.kind === 'integer' || last?.kind === 'range';
  const kind = { truth: true, valued: true, persistent: false, declared: true, hidden: true };
  const keys = states.add({ name: state.name, arity: state.arity + (hasValue ? 0 : 1), ...kind });
  const loose = (written.has(state) && looseColumns(program, model).get(state)) || [];
  return { state, keys, hasValue, isNumber, sorts, loose, isUpdated: updatersIn(program).has(state) };
}

function isQuantity({ kind }: Sort): boolean {
  return kind === 'real' || kind === 'integer' || kind === 'any';
}

/** Whether some rule takes the last argument for a real number, or computes it from one without bounds. */
function endsInQuantity(state: StateKey, rules: readonly CompiledRule[]): boolean {
  const isSuch = (value: Value | undefined): boolean =>
    value?.kind === 'slot'
      ? value.sort.kind === 'real'
      : value !== undefined && !isPattern(value) && freeSlots(value).some(({ sort }) => !isFiniteSort(sort));
  return rules.some(
    ({ lowered, consequent }) =>
      consequent.written.some(({ targets, args }) => targets[0]?.state === state && isSuch(args.at(-1))) ||
      lowered.goals.some((goal) =>
        contains(goal, (part) => part.kind === 'lookup' && part.state === state && isSuch(part.args.at(-1))),
      ),
  );
}
