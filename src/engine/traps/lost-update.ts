import { copyInto } from '../../core/columns.js';
import { warning } from '../../core/diagnostic.js';
import { formatTerm, makeAtom } from '../../core/term.js';
import type { Expr, Formula } from '../../model/formula.js';
import type { Rule } from '../../model/model.js';
import { conditionOf, descendants, freeNames, isInstantaneous, literalsOf, type Node } from '../../model/walk.js';
import type { StateKey } from '../catalogue.js';
import type { Program } from '../program.js';
import type { CompiledRule } from '../query/compile-rule.js';
import type { Runtime } from '../runtime.js';
import { firstColumns, Relation, type Index } from '../store/relation.js';
import { HELD, type State } from '../store/state.js';

/** How a rule computes a value from its past: as the greatest or least of that and others, or in any other way. */
type Update = 'max' | 'min' | 'other';
type Updaters = ReadonlyMap<number, Update>;

const UPDATERS = new WeakMap<Program, ReadonlyMap<StateKey, Updaters>>();

/** For each persistent value that is computed from its own past, the rules that do so, by their source. */
export function updatersIn(program: Program): ReadonlyMap<StateKey, Updaters> {
  let found = UPDATERS.get(program) as Map<StateKey, Map<number, Update>> | undefined;
  if (found) return found;
  UPDATERS.set(program, (found = new Map()));
  const definitions = program.rules.filter(({ lowered }) => isInstantaneous(lowered.origin.timing));
  const derived = new Map<StateKey, Set<string>>();
  for (const { origin, source, states } of program.rules.map(({ consequent }) => consequent)) {
    for (const state of states.filter(({ persistent, valued }) => persistent && valued)) {
      if (!derived.has(state)) derived.set(state, definedFrom(state, definitions));
      const value = carriedValue(origin as Rule, derived.get(state)!, state);
      if (value) found.set(state, (found.get(state) ?? new Map<number, Update>()).set(source, updateBy(value)));
    }
  }
  return found;
}

function updateBy(value: Expr): Update {
  const selects = value.kind === 'builtin' && value.args.every(({ kind }) => kind !== 'builtin');
  return selects && (value.name === 'max' || value.name === 'min') ? value.name : 'other';
}

/** The names of a state, and of the values that are defined from it. */
function definedFrom({ name }: StateKey, definitions: readonly CompiledRule[]): Set<string> {
  const names = new Set([name]);
  for (const source of names) {
    for (const { lowered, consequent } of definitions) {
      if (!lowered.reads.some((state) => state.name === source)) continue;
      for (const state of consequent.states)
        if (state.valued && !state.persistent && carriedValue(lowered.origin, names, state)) names.add(state.name);
    }
  }
  return names;
}

/** The value that a rule gives a state, if a value that it reads of one of the `sources` reaches it. */
function carriedValue(rule: Rule, sources: ReadonlySet<string>, { name }: StateKey): Expr | undefined {
  const carriers = new Set<string>();
  const carries = (node: Node): boolean =>
    freeNames(node).some((free) => carriers.has(free)) ||
    [...descendants(node)].some((part) => part.kind === 'value' && sources.has(part.atom.name));
  const carry = (node: Node | undefined): unknown => node?.kind === 'variable' && carriers.add(node.name);
  const formulas = [...descendants(conditionOf(rule))] as Formula[];
  for (let known = -1; known < carriers.size;) {
    known = carriers.size;
    for (const formula of formulas) {
      if (formula.kind === 'atom' && sources.has(formula.atom.name)) carry(formula.atom.args.at(-1));
      if (formula.kind !== 'compare' || formula.operator !== '=') continue;
      if (carries(formula.left)) carry(formula.right);
      if (carries(formula.right)) carry(formula.left);
    }
  }
  return literalsOf(rule.consequent)
    .flatMap(({ atom, truth }) => (truth && atom.name === name ? atom.args.slice(-1) : []))
    .find(carries);
}

/** What is kept of the last effect that was sent to each key. */
const [DUE, VALUE, SOURCE, BINDING, FIELDS] = [0, 1, 2, 3, 4];

/** Warns, once, when an effect that was computed from a value overwrites another that came after it was read. */
export class LostUpdateAlarm {
  private readonly keys: Relation;
  private readonly byKey: Index;
  private fields = new Float64Array(0);
  private hasWarned = false;

  constructor(
    private readonly runtime: Runtime,
    readonly state: State,
    private readonly updaters: Updaters,
  ) {
    this.keys = new Relation(state.arity - 1);
    this.byKey = state.relation.index(firstColumns(state.arity - 1));
  }

  /** A firing has just sent the atom at `offset` to start at `due`. `binding` tells the firings of one rule apart. */
  sent(cells: Float64Array, offset: number, due: number, source: number, binding: number): void {
    if (this.hasWarned) return;
    const { keys } = this;
    const known = keys.size;
    const at = keys.intern(cells, offset) * FIELDS;
    if (at >= this.fields.length) this.fields = copyInto(new Float64Array(keys.capacity * FIELDS), this.fields);
    const { fields } = this;
    const value = cells[offset + keys.width];
    const other = fields[at + DUE];
    if (keys.size === known && (other > this.runtime.now || other === due)) {
      const isRepeat = other === due && fields[at + SOURCE] === source && fields[at + BINDING] === binding;
      const [lost, first, second] =
        other <= due ? [fields[at + VALUE], fields[at + SOURCE], source] : [value, source, fields[at + SOURCE]];
      const isStale = this.updaters.has(second) && (other !== due || this.updaters.has(first));
      const [kept, update] = [other <= due ? value : fields[at + VALUE], this.updaters.get(second)];
      const isOutdone = (update === 'max' && kept >= lost) || (update === 'min' && kept <= lost);
      if (!isRepeat && isStale && !isOutdone && lost !== this.valueRead(cells, offset, due === this.runtime.now))
        this.warn(cells, offset, lost, first, Math.min(other, due), second, Math.max(other, due));
      if (other > due) return;
    }
    fields[at + DUE] = due;
    fields[at + VALUE] = value;
    fields[at + SOURCE] = source;
    fields[at + BINDING] = binding;
  }

  /** An effect that starts at once was computed from the value before this instant. */
  private valueRead(cells: Float64Array, offset: number, isAtOnce: boolean): number | undefined {
    const { byKey } = this;
    const { relation, arity, flags } = this.state;
    for (let row = byKey.heads[byKey.chain(cells, offset)]; row >= 0; row = byKey.next[row]) {
      const holds = isAtOnce ? (flags[row] & HELD) > 0 : relation.count[row] > 0;
      if (holds && relation.agrees(row, byKey.columns, cells, offset)) return relation.data[(row + 1) * arity - 1];
    }
    return undefined;
  }

  private warn(
    cells: Float64Array,
    offset: number,
    lost: number,
    first: number,
    firstDue: number,
    second: number,
    secondDue: number,
  ): void {
    const { runtime, state } = this;
    const { origins, resolution, terms } = runtime;
    this.hasWarned = true;
    const key = formatTerm(makeAtom(state.name, runtime.decode(cells, offset, state.arity - 1)));
    const by = first === second ? 'another of its firings' : origins[first].label.replace(/^this /, 'another ');
    const replaced = `${by} was about to replace with ${formatTerm(terms.decode(lost))}, at ${resolution.fromTicks(firstDue)}`;
    const message = `an update of ${key} is lost at time ${resolution.fromTicks(secondDue)}: ${origins[second].label} read a value that ${replaced}`;
    runtime.options.onWarning?.(
      warning('lost-update', message, {
        span: origins[second].span,
        notes: first === second ? [] : [{ message: 'This update is lost.', span: origins[first].span }],
        suggestion:
          'Make all changes in one firing, as in: rule every dt: x = x - count(A where hit(A)). Where they never coincide, a shorter delay will do, as in: after 0.001',
      }),
    );
  }
}
