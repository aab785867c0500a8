import { copyInto } from '../../core/columns.js';
import { warning } from '../../core/diagnostic.js';
import { formatTerm, makeAtom } from '../../core/term.js';
import type { Formula } from '../../model/formula.js';
import type { Rule } from '../../model/model.js';
import { conditionOf, descendants, freeNames, literalsOf, type Node } from '../../model/walk.js';
import type { StateKey } from '../catalogue.js';
import type { Program } from '../program.js';
import type { Runtime } from '../runtime.js';
import { firstColumns, Relation, type Index } from '../store/relation.js';
import { HELD, type State } from '../store/state.js';

const UPDATERS = new WeakMap<Program, ReadonlyMap<StateKey, ReadonlySet<number>>>();

/** For each persistent value that is computed from its own past, the rules that do so, by their source. */
export function updatersIn(program: Program): ReadonlyMap<StateKey, ReadonlySet<number>> {
  let found = UPDATERS.get(program) as Map<StateKey, Set<number>> | undefined;
  if (found) return found;
  UPDATERS.set(program, (found = new Map()));
  for (const { origin, source, states } of program.rules.map(({ consequent }) => consequent)) {
    for (const state of states)
      if (state.persistent && state.valued && updates(origin as Rule, state))
        found.set(state, (found.get(state) ?? new Set<number>()).add(source));
  }
  return found;
}

/** Whether a value that the rule reads of a state reaches the value that it gives the state. */
function updates(rule: Rule, { name }: StateKey): boolean {
  const carriers = new Set<string>();
  const carries = (node: Node): boolean =>
    freeNames(node).some((free) => carriers.has(free)) ||
    [...descendants(node)].some((part) => part.kind === 'value' && part.atom.name === name);
  const carry = (node: Node | undefined): unknown => node?.kind === 'variable' && carriers.add(node.name);
  const formulas = [...descendants(conditionOf(rule))] as Formula[];
  for (let known = -1; known < carriers.size;) {
    known = carriers.size;
    for (const formula of formulas) {
      if (formula.kind === 'atom' && formula.atom.name === name) carry(formula.atom.args.at(-1));
      if (formula.kind !== 'compare' || formula.operator !== '=') continue;
      if (carries(formula.left)) carry(formula.right);
      if (carries(formula.right)) carry(formula.left);
    }
  }
  return literalsOf(rule.consequent).some(
    ({ atom, truth }) => truth && atom.name === name && carries(atom.args.at(-1)!),
  );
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
    private readonly updaters: ReadonlySet<number>,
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
      if (!isRepeat && isStale && lost !== this.valueRead(cells, offset, due === this.runtime.now))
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
    const by = first === second ? 'another of its firings' : origins[first].label;
    const replaced = `${by} was about to replace with ${formatTerm(terms.decode(lost))}, at ${resolution.fromTicks(firstDue)}`;
    const message = `an update of ${key} is lost at time ${resolution.fromTicks(secondDue)}: ${origins[second].label} read a value that ${replaced}`;
    runtime.options.onWarning?.(
      warning('lost-update', message, {
        span: origins[second].span,
        notes: first === second ? [] : [{ message: `The update by ${by} is lost.`, span: origins[first].span }],
        suggestion:
          'Make all changes in one firing, as in: rule every dt: x = x - count(A where hit(A)). Where they never coincide, a shorter delay will do, as in: after 0.001',
      }),
    );
  }
}
