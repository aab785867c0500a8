import type { Support } from '../query/support.js';
import { Cells, NO_FLOATS } from '../store/cells.js';
import { firstColumns, type Index, type Relation } from '../store/relation.js';
import { admits } from '../traps/out-of-sort.js';
import { withoutState } from './departure.js';
import { NO_ADDRESS, type Field } from './field.js';
import { ENDLESS, sourceBySorts, type KeySource } from './key-sources.js';

/** Keys that still grow after this many rounds form a chain, and are taken from their sorts instead. */
const MOST_ROUNDS = 20;

/** The keys of one field in one run, and the addresses of their cells. */
export class Keys {
  readonly relation: Relation;
  readonly arity: number;
  /** The address of the first. */
  first = 0;
  private readonly index: Index;
  private readonly tuple: Float64Array;

  constructor(
    readonly field: Field,
    private readonly support: Support,
  ) {
    this.relation = support.runtime.states[field.keys.id].relation;
    this.arity = field.keys.arity - 1;
    this.index = this.relation.index(firstColumns(this.arity));
    this.tuple = new Float64Array(this.arity + 1);
  }

  get count(): number {
    return this.relation.size;
  }

  /** A key outside its sorts gets no cell, so that the event engine is there to warn of it. */
  add(cells: Float64Array, offset: number): void {
    const { relation, tuple, arity, support } = this;
    if (this.rowOf(cells, offset) >= 0) return;
    for (const loose of this.field.loose)
      if (loose.column < arity && !admits(support, loose, cells[offset + loose.column])) return;
    if (relation.size >= support.runtime.limits.atoms) throw withoutState(this.field.state, 'can have too many atoms');
    for (let i = 0; i < arity; i++) tuple[i] = cells[offset + i];
    const row = relation.intern(tuple, 0);
    relation.count[row] = 1;
  }

  /** Gives the cells their addresses, once all keys are known. */
  placeAt(first: number): void {
    const { relation, arity } = this;
    this.first = first;
    for (let row = 0; row < relation.size; row++) relation.data[row * (arity + 1) + arity] = first + row;
  }

  addressOf(cells: Float64Array, offset: number): number {
    const row = this.rowOf(cells, offset);
    return row < 0 ? NO_ADDRESS : this.first + row;
  }

  private rowOf(cells: Float64Array, offset: number): number {
    const { index, relation } = this;
    let row = index.heads[index.chain(cells, offset)];
    while (row >= 0 && !relation.agrees(row, index.columns, cells, offset)) row = index.next[row];
    return row;
  }
}

/** Adds keys until the sources give no new ones. `attempt` names the field that is at fault if a search goes wrong. */
export function completeKeys(
  sources: readonly KeySource[],
  keysOf: (field: Field) => Keys,
  support: Support,
  attempt: (field: Field, task: () => void) => void,
): void {
  const { states, origins } = support.runtime;
  const found = new Cells();
  const take = ({ field, source, query }: KeySource): void => {
    const keys = keysOf(field);
    found.length = 0;
    attempt(field, () => query({ support, origin: origins[source] })(NO_FLOATS, 0, found));
    for (let at = 0; at < found.length; at += Math.max(1, keys.arity)) keys.add(found.data, at);
  };
  const seen = sources.map(() => -1);
  for (let round = 1, isStale = true; isStale; round++) {
    isStale = false;
    sources.forEach((source, i) => {
      const known = source.reads.reduce((sum, { id }) => sum + states[id].relation.size, 0);
      if (known === seen[i]) return;
      if (round > 2 * MOST_ROUNDS) throw withoutState(source.field.state, ENDLESS);
      if (round === MOST_ROUNDS) take(sourceBySorts(source) ?? source);
      seen[i] = known;
      take(source);
      isStale = true;
    });
  }
}
