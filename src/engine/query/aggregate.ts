import type { AggregateName } from '../../model/formula.js';
import { putInOrder } from '../store/order.js';
import type { Coder } from './coder.js';
import { operandsOf, type Value } from './goal.js';
import type { Step } from './plan.js';
import { tallyPlanOf } from './tally-plan.js';
import { notFinite } from './writer.js';

type Aggregate = Value & { kind: 'aggregate' };

/** Names in the generated code: the running result, the best value so far, an item, and its first variable. */
type Fold = (names: { result: string; best: string; item: string; first: string }) => string;

const add: Fold = ({ result, item }) => `${result} += ${item};`;

const FOLDS: Record<AggregateName, { readonly start: string; readonly fold: Fold; readonly needsOne: boolean }> = {
  sum: { start: '0', fold: add, needsOne: false },
  count: { start: '0', fold: add, needsOne: false },
  avg: { start: '0', fold: add, needsOne: true },
  product: { start: '1', fold: ({ result, item }) => `${result} *= ${item};`, needsOne: false },
  min: { start: 'Infinity', fold: extreme('<', 'item'), needsOne: true },
  max: { start: '-Infinity', fold: extreme('>', 'item'), needsOne: true },
  argmin: { start: 'Infinity', fold: extreme('<', 'first'), needsOne: true },
  argmax: { start: '-Infinity', fold: extreme('>', 'first'), needsOne: true },
};

function extreme(beats: '<' | '>', gives: 'item' | 'first'): Fold {
  return (names) =>
    `if (${names.item} ${beats} ${names.best}) { ${names.best} = ${names.item}; ${names.result} = ${names[gives]}; }`;
}

/** Writes an aggregate, and gives the name of its value. It folds distinct bindings, in the order of terms. */
export function writeAggregate(coder: Coder, aggregate: Aggregate): string {
  const { out, values } = coder;
  const { operator, over, goal, span } = aggregate;
  const { start, fold, needsOne } = FOLDS[operator];
  const [result, best, count] = [start, start, '0'].map((initial) => out.variable(initial));
  const take = (item: string, first: string): void => out.line(`${count}++; ${fold({ result, best, item, first })}`);
  const foldAll = (): void => {
    const steps = coder.plan(goal.goals, goal.locals, over);
    if (!aggregate.isInOrder) return gatherAndFold(coder, aggregate, steps, take);
    if (operator === 'count' && countedWithoutBranch(coder, steps, result)) return;
    coder.follow(steps);
    take(itemOf(coder, aggregate), out.names.get(over[0]) ?? '0');
  };
  const plan =
    coder.onDemand || !out.observed(({ keeperOf }) => keeperOf !== undefined) ? undefined : tallyPlanOf(aggregate);
  if (plan) {
    const keeper = out.linked(({ keeperOf }) => keeperOf!(plan));
    plan.group.forEach((slot, i) => out.line(`${out.field(`${keeper}.key`)}[${i}] = ${out.names.get(slot)};`));
    out.line(`if ((${count} = ${keeper}.read()) >= 0) ${result} = ${keeper}.value; else { ${count} = 0;`);
    const tried = out.variable('tries');
    out.block(foldAll);
    out.line(`${keeper}.folded(${count} + tries - ${tried}); }`);
  } else out.block(foldAll);
  if (needsOne) out.rejectIf(`${count} === 0`);
  const total = out.constant(`${result}${operator === 'avg' ? ` / ${count}` : ''} + 0`);
  if (!operator.startsWith('arg')) out.line(`if (${notFinite(total)}) ${values.refusal('refuseNotFinite', span)}`);
  return total;
}

/** Whether a neighbour is alive is hard to predict, so a count adds the outcome of its last test. */
function countedWithoutBranch(coder: Coder, steps: readonly Step[], result: string): boolean {
  const last = steps.at(-1);
  const mayRefuse = (step: Step): boolean =>
    step.kind === 'test' &&
    step.goal.kind === 'compare' &&
    operandsOf(step.goal).some(({ kind }) => kind === 'builtin');
  if (last?.kind !== 'test' || last.goal.kind !== 'compare' || steps.some(mayRefuse)) return false;
  coder.follow(steps.slice(0, -1));
  coder.out.line(`${result} += +(${coder.compare(last.goal, [])});`);
  return true;
}

function gatherAndFold(
  coder: Coder,
  aggregate: Aggregate,
  steps: readonly Step[],
  take: (item: string, first: string) => void,
): void {
  const { out } = coder;
  const scratch = out.linked(({ support }) => support.scratch);
  const base = out.constant(`${scratch}.length`);
  const width = aggregate.over.length + 1;
  const count = out.variable('0');
  out.block(() => {
    coder.follow(steps);
    coder.spend(count);
    const item = itemOf(coder, aggregate);
    coder.gather(scratch, [...aggregate.over.map((slot) => out.names.get(slot) as string), item]);
  });
  out.line(`${out.object(putInOrder)}(${coder.terms}, ${scratch}, ${base}, ${width}, 1);`);
  const [data, end] = [`${scratch}.data`, `${scratch}.length`].map((field) => out.constant(field));
  out.line(`${scratch}.length = ${base};`);
  const at = out.fresh('i');
  out.loop(`let ${at} = ${base}; ${at} < ${end}; ${at} += ${width}`);
  take(out.constant(`${data}[${at} + ${width - 1}]`), `${data}[${at}]`);
}

function itemOf({ out, values }: Coder, { operator, value, span }: Aggregate): string {
  if (operator === 'count') return '1';
  const item = out.constant(values.number(value));
  out.line(`if (${notFinite(item)}) ${values.refusal('refuseNotFinite', span)}`);
  return item;
}
