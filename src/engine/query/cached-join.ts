import { JoinCache } from '../store/join-cache.js';
import { putInOrder } from '../store/order.js';
import type { Coder } from './coder.js';
import type { Slot } from './goal.js';
import type { SplitPlan } from './split-plan.js';

/** Follows a plan whose joins are cached. Given `order`, solutions come once each, in the order of those slots. */
export function followCached(coder: Coder, plan: SplitPlan, order?: readonly Slot[]): void {
  const { out } = coder;
  const { joins, rest, keys, rereads, others } = plan;
  const kept = [...new Set([...(order ?? []), ...plan.kept])];
  const width = kept.length + rereads.length;
  const reread = [...new Set(rereads.map(({ state }) => state))];
  const cache = out.linked(
    ({ support: { runtime } }) => new JoinCache(keys.length, runtime.statesOf(reread), runtime.statesOf(others)),
  );
  const records = out.field(`${cache}.records`);

  keys.forEach((slot, i) => out.line(`${out.field(`${cache}.key`)}[${i}] = ${out.names.get(slot)};`));
  out.line(`if (!${cache}.open()) {`);
  const count = out.variable('0');
  out.block(() => {
    coder.follow(joins);
    coder.spend(count);
    const names = [...kept.map((slot) => out.names.get(slot)), ...rereads.map((lookup) => coder.rows.get(lookup))];
    coder.gather(records, names as string[]);
  });
  if (order) {
    const extra = width - order.length;
    out.line(`${out.object(putInOrder)}(${coder.terms}, ${records}, ${cache}.from, ${width}, ${extra});`);
  }
  out.line(`${cache}.close(); }`);

  const [data, end] = [`${records}.data`, `${cache}.to`].map((field) => out.constant(field));
  const at = out.fresh('i');
  out.loop(`let ${at} = ${cache}.from; ${at} < ${end}; ${at} += ${width}`);
  // Most of these are never used, so they are read only where they are.
  kept.forEach((slot, i) => out.names.set(slot, `${data}[${at} + ${i}]`));
  rereads.forEach(({ state, args }, i) => {
    const row = `(${data}[${at} + ${kept.length + i}] | 0)`;
    const cell = `${coder.field(state, 'data')}[${row} * ${args.length} + ${args.length - 1}]`;
    coder.match(args[args.length - 1], cell);
  });
  coder.follow(rest);
}
