import { FIRST_SYMBOL } from '../../core/term-table.js';
import { compare } from '../../model/evaluate.js';
import type { ColumnFilter } from '../data/skipper.js';
import { freeVariables, isComparisonOfValues, type CompareGoal, type Goal } from '../logic/goal.js';
import { variablesOfValue, type Value, type Var } from '../logic/value.js';
import type { Machine } from './machine.js';
import type { Operand } from './operand.js';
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
  /** What the comparisons read besides the rows. It stays the same throughout a search. */
  private readonly known: { operand: Operand; range: Range }[] = [];
  private readonly test: Test;

  constructor(
    goal: Goal,
    columns: readonly (Var | undefined)[],
    private readonly machine: Machine,
  ) {
    this.inputs = freeVariables(goal)
      .map((variable) => ({ position: columns.indexOf(variable), variable, range: new Range() }))
      .filter(({ position }) => position >= 0);
    this.test = this.compile(goal);
  }

  prepare(): void {
    for (let i = 0; i < this.known.length; i++) this.known[i].range.setTo(this.known[i].operand.read());
  }

  mayPass(): boolean {
    const { inputs } = this;
    for (let i = 0; i < inputs.length; i++) if (inputs[i].range.high >= FIRST_SYMBOL) return true;
    return this.test.mayHold();
  }

  private compile(goal: Goal): Test {
    if (!('parts' in goal)) return new ComparisonTest(goal as CompareGoal, (part) => this.rangeOf(part));
    const parts = goal.parts.map((part) => this.compile(part));
    const method = goal.kind === 'and' ? 'every' : 'some';
    return parts.length === 1 ? parts[0] : { mayHold: () => parts[method]((part) => part.mayHold()) };
  }

  private rangeOf(part: Value): Range | undefined {
    const input = this.inputs.find(({ variable }) => variablesOfValue(part).includes(variable));
    if (input) return part.kind === 'variable' ? input.range : undefined;
    const range = new Range();
    this.known.push({ operand: compileValue(part, this.machine), range });
    return range;
  }
}

interface Test {
  mayHold(): boolean;
}

class ComparisonTest implements Test {
  private readonly left: Range;
  private readonly right: Range;
  private readonly ifLess: boolean;
  private readonly ifEqual: boolean;
  private readonly ifGreater: boolean;

  constructor({ operator, negated = false, left, right }: CompareGoal, rangeOf: (part: Value) => Range | undefined) {
    [this.left, this.right] = [compileRange(left, rangeOf), compileRange(right, rangeOf)];
    [this.ifLess, this.ifEqual, this.ifGreater] = [-1, 0, 1].map((sign) => compare(operator, sign, 0) !== negated);
  }

  mayHold(): boolean {
    const left = this.left.read();
    const right = this.right.read();
    return (
      (this.ifLess && left.low < right.high) ||
      (this.ifGreater && left.high > right.low) ||
      (this.ifEqual && left.low <= right.high && left.high >= right.low) ||
      // A side without bounds may be absent, or no number.
      left.high - left.low + (right.high - right.low) === Infinity
    );
  }
}
