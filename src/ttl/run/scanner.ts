import type { Cursor } from '../data/cursor.js';
import type { ColumnFilter } from '../data/skipper.js';
import type { Goal } from '../logic/goal.js';
import { isKnown, type Value, type Var } from '../logic/value.js';
import { compileFilter } from './filter.js';
import type { Machine } from './machine.js';
import { compileMatcher, compileValue, type Matcher } from './values.js';
import type { Operand } from './operand.js';

/** Goes through the rows that agree with what is bound, and binds the other arguments from each. */
export class Scanner {
  readonly positions: number[] = [];
  private readonly keys: Operand[] = [];
  private readonly copies: { position: number; slot: number }[] = [];
  private readonly patterns: { position: number; matches: Matcher }[] = [];
  private readonly slots: Float64Array;
  private readonly filter: ColumnFilter | undefined;

  /** `later` are the goals that every solution has yet to meet. */
  constructor(args: readonly Value[], bound: ReadonlySet<Var>, machine: Machine, later: readonly Goal[] = []) {
    this.slots = machine.slots;
    this.filter = compileFilter(args, bound, later, machine);
    const seen = new Set(bound);
    const others = args.flatMap((arg, position) => {
      if (isKnown(arg, bound)) {
        this.positions.push(position);
        this.keys.push(compileValue(arg, machine));
      } else if (arg.kind === 'variable' && !seen.has(arg.variable)) {
        seen.add(arg.variable);
        this.copies.push({ position, slot: arg.variable.id });
      } else return [position];
      return [];
    });
    for (const position of others)
      this.patterns.push({ position, matches: compileMatcher(args[position], seen, machine) });
  }

  open(cursor: Cursor): void {
    const { keys } = this;
    for (let i = 0; i < keys.length; i++) cursor.key[i][0] = keys[i].read();
    cursor.open();
  }

  /** The next row that matches, or -1. */
  next(cursor: Cursor): number {
    const { copies, patterns, slots } = this;
    const { columns } = cursor.relation;
    for (;;) {
      const row = this.filter === undefined ? cursor.next() : cursor.nextPassing(this.filter);
      if (row < 0) return row;
      for (let i = 0; i < copies.length; i++) slots[copies[i].slot] = columns[copies[i].position][row];
      let i = 0;
      while (i < patterns.length && patterns[i].matches(columns[patterns[i].position][row])) i++;
      if (i === patterns.length) return row;
    }
  }
}
