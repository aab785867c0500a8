import { widthOf, type Query } from '../query/compile.js';
import type { Condition } from '../query/condition.js';
import type { RunContext } from '../query/context.js';
import { Cells, NO_FLOATS, type Rows } from '../store/cells.js';
import { Relation, type Index } from '../store/relation.js';
import type { State } from '../store/state.js';

/** Hears when bindings start and stop meeting a condition. The binding is in its row during the call. */
export interface Listener {
  began(row: number): void;
  ended(row: number): void;
  /** The binding was met already, and has been found again. */
  confirmed?(row: number): void;
}

/** A run's copy of one of the condition's routes. */
interface Route {
  readonly seeds: Query;
  readonly complete: Query;
  readonly columns: readonly number[];
  index: Index | undefined;
  resting: Query | undefined;
}

/** Past this share of bindings to visit, solving the whole condition again is the cheaper way. */
const WIDE_SHARE = 0.06;
const SMALL = 16;
/** After this many whole solvings in a row, the indexes that only routes use are not worth keeping up. */
const WIDE_STREAK = 3;

/** Keeps the set of bindings that meet a condition up to date, at a cost that follows the changes. */
export class Watch {
  /** A row's count is the last round in which its binding was found. */
  readonly bindings: Relation;
  readonly width: number;
  /** The state that is read at each occurrence. */
  readonly read: readonly State[];
  readonly inputs: readonly State[];
  private readonly routes: (Route | null | undefined)[] = [];
  /** For each occurrence, how many bindings one change there has lately led to, and at least 1. */
  private readonly reach: number[];
  private work = 0;
  private readonly found = new Cells();
  private readonly seeds = new Cells();
  private readonly distinctSeeds: Relation;
  private whole: Query | undefined = undefined;
  private test: Query | undefined = undefined;
  private round = 1;
  private wideStreak = 0;

  constructor(
    public context: RunContext,
    readonly condition: Condition,
    private readonly listener: Listener,
  ) {
    this.width = widthOf(condition.slots);
    this.bindings = new Relation(this.width, this.width === 2);
    this.distinctSeeds = new Relation(this.width);
    const { runtime } = context.support;
    this.read = condition.occurrences.map(({ lookup }) => runtime.states[lookup.state.id]);
    this.reach = this.read.map(() => 1);
    this.inputs = runtime.statesOf(condition.inputs);
  }

  /** Appends every binding that meets the condition now. */
  solve(found: Cells): void {
    (this.whole ??= this.condition.whole(this.context))(NO_FLOATS, 0, found);
  }

  /** Whether this instant's changes are too many, or too general, to follow one by one. */
  isWide(bindings: number): boolean {
    if (!this.whole || this.condition.slots.length === 0 || this.isQuickerWhole(bindings)) return true;
    for (let i = 0; i < this.read.length; i++) if (this.read[i].changes > 0 && this.route(i) === null) return true;
    return false;
  }

  get isDisturbed(): boolean {
    for (let i = 0; i < this.inputs.length; i++) if (this.inputs[i].changes > 0) return true;
    return false;
  }

  /** Only a matter of speed: either answer gives the same bindings. */
  isQuickerWhole(bindings: number): boolean {
    let work = 0;
    let size = bindings;
    for (let i = 0; i < this.read.length; i++) {
      const state = this.read[i];
      work += state.changes * this.reach[i];
      size = Math.max(size, state.relation.size);
    }
    return size <= SMALL || work >= size * WIDE_SHARE;
  }

  update(wide: boolean): void {
    this.wideStreak = wide ? this.wideStreak + 1 : 0;
    if (wide) {
      if (this.wideStreak === WIDE_STREAK) this.dropIndexes();
      this.startRound();
      this.addAll();
      this.dropUnfound();
    } else {
      for (let i = 0; i < this.read.length; i++) this.follow(i, this.read[i].changed, true);
    }
  }

  startRound(): void {
    if (++this.round < 2 ** 30) return;
    this.eachRow((row) => (this.bindings.count[row] = 1));
    this.round = 2;
  }

  addAll(): void {
    this.add((this.whole ??= this.condition.whole(this.context)), NO_FLOATS, 0);
  }

  /** Adds the bindings that a query finds. It may be called again from within that query. */
  add(query: Query, cells: Float64Array, offset: number): void {
    const { found, bindings, listener, round } = this;
    const base = found.length;
    query(cells, offset, found);
    for (let at = base; at < found.length; at += this.width) {
      const row = bindings.intern(found.data, at);
      const last = bindings.count[row];
      this.work++;
      bindings.count[row] = round;
      if (last === 0) listener.began(row);
      else if (last !== round) listener.confirmed?.(row);
    }
    found.length = base;
  }

  /** Forgets what a query that was cut off had found. */
  abandon(): void {
    this.found.length = 0;
  }

  dropUnfound(): void {
    for (let row = 0; row < this.bindings.top; row++) this.dropIfUnfound(row);
  }

  eachRow(visit: (row: number) => void): void {
    for (let row = 0; row < this.bindings.top; row++) if (this.bindings.count[row] > 0) visit(row);
  }

  /** Adds, and with `dropping` also drops, the bindings that some changed rows affect at one occurrence. */
  follow(occurrence: number, rows: Rows, dropping: boolean): void {
    if (rows.length === 0) return;
    const route = this.route(occurrence);
    if (!route) return this.addAll();
    const { polarity, direct } = this.condition.occurrences[occurrence];
    const { relation } = this.read[occurrence];
    const { seeds, distinctSeeds } = this;
    this.work = 0;
    for (let i = 0; i < rows.length; i++) {
      const row = rows.data[i];
      seeds.length = 0;
      route.seeds(relation.data, row * relation.width, seeds);
      for (let at = 0; at < seeds.length; at += this.width) {
        if (!direct) this.work++;
        if (!direct && !isNew(distinctSeeds, seeds.data, at)) continue;
        const adds = !direct || relation.count[row] > 0 === polarity > 0;
        if (dropping) this.startRound();
        if (adds) this.add(route.complete, seeds.data, at);
        if (dropping && !(direct && adds))
          this.dropUnfoundLike((route.index ??= this.bindings.index(route.columns)), seeds.data, at);
      }
    }
    distinctSeeds.clear();
    this.reach[occurrence] = Math.max(1, (this.reach[occurrence] + this.work / rows.length) / 2);
  }

  /** Adds the bindings that rest on some rows that have come to hold at one occurrence. */
  extend(occurrence: number, rows: Rows): void {
    const routine = rows.length > 0 ? this.condition.route(occurrence)?.resting : undefined;
    if (!routine) return this.follow(occurrence, rows, false);
    const query = (this.route(occurrence)!.resting ??= routine(this.context));
    const { relation } = this.read[occurrence];
    for (let i = 0; i < rows.length; i++)
      if (relation.count[rows.data[i]] > 0) this.add(query, relation.data, rows.data[i] * relation.width);
  }

  /** Visits the bindings that a row at one occurrence can affect. */
  eachAffected(occurrence: number, changed: number, visit: (row: number) => void): void {
    const route = this.route(occurrence);
    if (!route) return this.eachRow(visit);
    const { seeds, bindings } = this;
    const { relation } = this.read[occurrence];
    const index = (route.index ??= bindings.index(route.columns));
    seeds.length = 0;
    route.seeds(relation.data, changed * relation.width, seeds);
    for (let at = 0; at < seeds.length; at += this.width) {
      for (let row = index.heads[index.chain(seeds.data, at)]; row >= 0; row = index.next[row])
        if (bindings.agrees(row, index.columns, seeds.data, at)) visit(row);
    }
  }

  /** Finds a binding again, if it meets the condition now. */
  retest(row: number): void {
    this.add((this.test ??= this.condition.test(this.context)), this.bindings.data, row * this.width);
  }

  dropIfUnfound(row: number): void {
    if (this.bindings.count[row] > 0 && this.bindings.count[row] !== this.round) this.drop(row);
  }

  private dropIndexes(): void {
    for (const route of this.routes) if (route) route.index = undefined;
    this.bindings.dropIndexes();
  }

  private dropUnfoundLike(index: Index, cells: Float64Array, offset: number): void {
    const { bindings } = this;
    for (let row = index.heads[index.chain(cells, offset)], next; row >= 0; row = next) {
      next = index.next[row];
      if (bindings.count[row] !== this.round && bindings.agrees(row, index.columns, cells, offset)) this.drop(row);
    }
  }

  private drop(row: number): void {
    this.listener.ended(row);
    this.bindings.remove(row);
  }

  private route(occurrence: number): Route | null {
    const known = this.routes[occurrence];
    if (known !== undefined) return known;
    const route = this.condition.route(occurrence);
    return (this.routes[occurrence] = route && {
      seeds: route.seeds(this.context),
      complete: route.complete(this.context),
      columns: route.columns,
      index: undefined,
      resting: undefined,
    });
  }
}

function isNew(seen: Relation, cells: Float64Array, offset: number): boolean {
  const before = seen.size;
  seen.intern(cells, offset);
  return seen.size > before;
}
