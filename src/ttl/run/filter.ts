import { FIRST_SYMBOL } from '../../core/term-table.js';
import type { ColumnFilter } from '../data/relation.js';
import { freeVariables, isComparisonOfValues, type CompareGoal, type Goal } from '../logic/goal.js';
import { variablesOfValue, type Value, type Var } from '../logic/value.js';
import type { Machine } from './machine.js';
import { compileRange, Range } from './ranges.js';
import { compileValue } from './values.js';

/**
 * In `(x at t) <= (x at u) + 0.1`, once `x at t` is known, the least and the greatest value of a block of rows tell
 * whether any of them can be the `x at u` that is sought. Nothing if no later goal compares what the rows bind.
 */
export function compileFilter(
  args: readonly Value[],
  bound: ReadonlySet<Var>,
  later: readonly Goal[],
  machine: Machine,
): ColumnFilter | undefined {
  const columns = args.map((arg) => (arg.kind === 'variable' && !bound.has(arg.variable) ? arg.variable : undefined));
  const parts = later.filter((goal) => {
    const unbound = freeVariables(goal).filter((each) => !bound.has(each));
    return isComparisonOfValues(goal) && unbound.length > 0 && unbound.every((each) => columns.includes(each));
  });
  return parts.length > 0 ? new Filter({ kind: 'and', parts }, columns, machine) : undefined;
}

class Filter implements ColumnFilter {
  readonly inputs: readonly { position: number; variable: Var; range: Range }[];
  private readonly mayHold: () => boolean;

  constructor(
    goal: Goal,
    columns: readonly (Var | undefined)[],
    private readonly machine: Machine,
  ) {
    this.inputs = freeVariables(goal)
      .map((variable) => ({ position: columns.indexOf(variable), variable, range: new Range() }))
      .filter(({ position }) => position >= 0);
    this.mayHold = this.compile(goal);
  }

  mayPass(): boolean {
    const { inputs } = this;
    for (let i = 0; i < inputs.length; i++) if (inputs[i].range.high >= FIRST_SYMBOL) return true;
    return this.mayHold();
  }

  private compile(goal: Goal): () => boolean {
    if (!('parts' in goal)) return this.compileComparison(goal as CompareGoal);
    const parts = goal.parts.map((part) => this.compile(part));
    if (parts.length === 1) return parts[0];
    return goal.kind === 'and' ? () => parts.every((part) => part()) : () => parts.some((part) => part());
  }

  private compileComparison({ operator, negated, ...sides }: CompareGoal): () => boolean {
    const [left, right] = [sides.left, sides.right].map((side) =>
      compileRange(side, (part) => {
        const input = this.inputs.find(({ variable }) => variablesOfValue(part).includes(variable));
        if (!input) return compileValue(part, this.machine);
        return part.kind === 'variable' ? input.range : undefined;
      }),
    );
    const [ifLess, ifEqual, ifGreater] = [
      ['<', '<=', '!='],
      ['=', '<=', '>='],
      ['>', '>=', '!='],
    ].map((operators) => operators.includes(operator) === !negated);
    return () => {
      left.read();
      right.read();
      // A side without bounds may be absent, or no number.
      if (left.high - left.low + (right.high - right.low) === Infinity) return true;
      return (
        (ifLess && left.low < right.high) ||
        (ifGreater && left.high > right.low) ||
        (ifEqual && left.low <= right.high && left.high >= right.low)
      );
    };
  }
}
