import { LeadstoError } from '../../core/diagnostic.js';
import { routine, type Routine } from '../query/compile.js';
import { riskyKeysIn } from '../query/computed-keys.js';
import type { RunContext } from '../query/context.js';
import { freeSlots, type Goal, type Slot, type Value } from '../query/goal.js';
import { Cells } from '../store/cells.js';
import { columnOf, EMPTY_CELL, FAULT } from '../store/column.js';
import { putInOrder } from '../store/order.js';

/** A table may have this many times the bindings that the limit allows one rule. */
const ROWS_PER_BINDING = 10;
/** Pairs are dense if each row above has more than a few, and more than this share of the rows above. */
const [FEW_ROWS, DENSE] = [32, 1 / 8];

/** What a column's values serve as. An operand may be infinite, as in `1 / (1 + exp(1000))`. */
export type Use = 'value' | 'operand' | 'read' | 'write';

export interface SteadyColumn {
  readonly id: number;
  readonly value: Value;
  readonly use: Use;
  compute?: Routine<Pass>;
}

/** Goes through the records from `progress[0]` on, and keeps that up to date, so that it can go on after a fault. */
type Pass = (records: Float64Array, count: number, progress: Int32Array, results: unknown, first?: Int32Array) => void;

export class TooManyRows extends Error {}
export class DensePairs extends Error {}

/**
 * The steady bindings of a conjunction, for each row of the table above. With the values that follow from them, they
 * are worked out once for a run, so that a step only reads columns.
 */
export class SteadyTable {
  readonly row: Slot = { kind: 'slot', sort: { kind: 'integer' } };
  readonly columns: SteadyColumn[] = [];
  readonly below: SteadyTable[] = [];
  private slots: readonly Slot[] | undefined = undefined;
  private search: Routine<Pass> | undefined = undefined;

  /** The table with none above it has one row. */
  constructor(
    readonly id: number,
    readonly above?: SteadyTable,
    private readonly own: readonly Slot[] = [],
    private readonly goals: readonly Goal[] = [],
    /** A changing distance could find its pairs instead. */
    private readonly mayBeBanded: boolean = false,
  ) {
    above?.below.push(this);
  }

  isUnder(other: SteadyTable): boolean {
    return this === other || (this.above?.isUnder(other) ?? false);
  }

  /** Gives the run the columns of these records, and the tables below them. Gives the number of rows in all of them. */
  layOut(run: RunContext, records: Float64Array = new Float64Array(1), count: number = 1): number {
    for (const column of this.columns)
      run.support.runtime.columns[column.id] = columnOf(this.fill(run, column, records, count));
    return this.below.reduce((rows, table) => rows + table.find(run, records, count), count);
  }

  /** A record's slots: the table's own that matter, and then those from above that anything here or below uses. */
  private get layout(): readonly Slot[] {
    if (this.slots) return this.slots;
    const used = new Set([
      ...this.columns.flatMap(({ value }) => freeSlots(value)),
      ...this.below.flatMap((table) => table.given),
    ]);
    const own = this.own.filter((slot) => slot.name !== undefined || used.has(slot));
    return (this.slots = [...new Set([...own, ...used])]);
  }

  private get given(): Slot[] {
    return [...this.layout, ...this.goals.flatMap(freeSlots)].filter((slot) => !this.own.includes(slot));
  }

  private get width(): number {
    return Math.max(1, this.layout.length);
  }

  private find(run: RunContext, records: Float64Array, count: number): number {
    const [found, first] = [new Cells(), new Int32Array(count + 1)];
    let faults: Uint8Array | undefined;
    complete(
      () => (this.search ??= this.compileSearch())(run),
      records,
      count,
      found,
      first,
      (above) => {
        (faults ??= new Uint8Array(count))[above] = 1;
        found.length = first[above] * this.width;
        first[above + 1] = first[above];
      },
    );
    const rows = first[count];
    if (rows > 0 && !faults && this.onlyPicksCells && first.every((row, i) => i === 0 || row - first[i - 1] <= 1)) {
      run.support.runtime.ranges[this.id] = { first: first.map((_, above) => above), form: 'one', faults };
      return this.layOut(run, this.padded(found.data, first), count);
    }
    const form = rows === 0 ? 'none' : first.every((row, above) => row === above) ? 'one' : 'any';
    run.support.runtime.ranges[this.id] = { first, form, faults };
    return this.layOut(run, found.data, rows);
  }

  /** Then a missing row can be one that picks the empty cell, as for the neighbour beyond the edge of a grid. */
  private get onlyPicksCells(): boolean {
    const { columns, own, below } = this;
    const picks = ({ use, value }: SteadyColumn): boolean => use === 'read' && own.includes(value as Slot);
    return this.above?.above !== undefined && below.length === 0 && columns.length > 0 && columns.every(picks);
  }

  /** One record for each row above. */
  private padded(records: Float64Array, first: Int32Array): Float64Array {
    const { width } = this;
    const padded = new Float64Array((first.length - 1) * width).fill(EMPTY_CELL);
    for (let above = 0; above + 1 < first.length; above++) {
      if (first[above] === first[above + 1]) continue;
      for (let i = 0; i < width; i++) padded[above * width + i] = records[first[above] * width + i];
    }
    return padded;
  }

  private compileSearch(): Routine<Pass> {
    const { layout, width, goals } = this;
    const inherited = layout.filter((slot) => !this.own.includes(slot)).length;
    return routine(
      'records, count, progress, found, first',
      (coder) => {
        const { out } = coder;
        const most = coder.expansionLimit * ROWS_PER_BINDING * width;
        out.block(() => {
          out.loop('let above = progress[0]; above < count; progress[0] = ++above');
          this.above!.layout.forEach((slot, i) => coder.match(slot, `records[above * ${this.above!.width} + ${i}]`));
          out.block(() => {
            coder.solve(goals, this.own, layout);
            out.line(`if (found.length > ${most}) throw new ${out.object(TooManyRows)}();`);
            coder.gather('found', layout.length > 0 ? layout.map((slot) => out.names.get(slot)!) : ['0']);
          });
          out.line(
            `${out.object(putInOrder)}(${coder.terms}, found, first[above] * ${width}, ${width}, ${inherited});`,
          );
          out.line(`first[above + 1] = found.length / ${width};`);
          if (this.mayBeBanded) {
            const dense = `above >= ${FEW_ROWS} && first[above + 1] > above * Math.max(${FEW_ROWS}, count * ${DENSE})`;
            out.line(`if (${dense}) throw new ${out.object(DensePairs)}();`);
          }
        });
      },
      { early: riskyKeysIn(goals) },
    );
  }

  private fill(run: RunContext, column: SteadyColumn, records: Float64Array, count: number): Float64Array | Int32Array {
    const { layout, width } = this;
    const isAddress = column.use === 'read' || column.use === 'write';
    if (column.value.kind === 'slot') {
      const data = isAddress ? new Int32Array(count) : new Float64Array(count);
      for (let row = 0, at = layout.indexOf(column.value); row < count; row++, at += width) data[row] = records[at];
      return data;
    }
    const data = new Float64Array(count).fill(NaN);
    const compute = (): Pass => (column.compute ??= this.compileColumn(column))(run);
    complete(compute, records, count, data, undefined, (row) => (data[row] = FAULT));
    return isAddress && data.every((address) => address < FAULT) ? new Int32Array(data) : data;
  }

  private compileColumn({ value, use }: SteadyColumn): Routine<Pass> {
    return routine('records, count, progress, results', (coder) => {
      const { out, values } = coder;
      out.block(() => {
        out.loop('let row = progress[0]; row < count; progress[0] = ++row');
        for (const slot of freeSlots(value))
          coder.match(slot, `records[row * ${this.width} + ${this.layout.indexOf(slot)}]`);
        const result = out.constant(use === 'operand' ? values.number(value) : values.checked(value));
        out.line(`results[row] = ${result} === ${result} ? ${result} : ${FAULT};`);
      });
    });
  }
}

/** Makes a pass to its end. A division by zero in one record may be guarded by a condition that changes. */
function complete(
  link: () => Pass,
  records: Float64Array,
  count: number,
  results: unknown,
  first: Int32Array | undefined,
  onFault: (record: number) => void,
): void {
  if (count === 0) return;
  const pass = link();
  for (const progress = new Int32Array(1); progress[0] < count;) {
    try {
      pass(records, count, progress, results, first);
    } catch (problem) {
      if (!(problem instanceof LeadstoError) || problem.diagnostics[0].code !== 'not-finite') throw problem;
      onFault(progress[0]++);
    }
  }
}
