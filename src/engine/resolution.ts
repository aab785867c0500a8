import { fail, type Span } from '../core/diagnostic.js';
import { decimalsOf, Resolution } from '../core/time.js';
import { fixedValue, isFixed } from '../model/evaluate.js';
import type { Expr } from '../model/formula.js';
import type { Model } from '../model/model.js';
import { childrenOf, timesOf, type Node } from '../model/walk.js';
import type { Trace } from '../trace/trace.js';

/** The constants and parameters in the times of a model's facts and rules. */
export function writtenTimes({ facts, rules }: Model): Expr[] {
  const found = new Map<unknown, Expr>();
  const seen = new Set<Node>();
  const note = (node: Node | undefined): void => {
    if (!node || seen.has(node)) return;
    if (isFixed(node as Expr)) return void found.set(node.kind === 'constant' ? node.value : node, node as Expr);
    seen.add(node);
    childrenOf(node).forEach(note);
  };
  for (const { from, to, period } of facts) [from, to, period].forEach(note);
  for (const { timing } of rules)
    [timing.kind === 'sampled' ? timing.period : undefined, ...timesOf(timing)].forEach(note);
  return [...found.values()];
}

/** The runs of a sweep mostly have the same times, and counting their digits took a tenth of a small run. */
let last: { readonly all: readonly number[]; readonly resolution: Resolution } | undefined;

/** The resolution that suits a model's span and holds every time that it, or an input, spells out. */
export function resolutionFor(
  model: Model,
  inputs: readonly Trace[],
  spelt: readonly Expr[] = writtenTimes(model),
): Resolution {
  const { start, end } = model;
  const file = (model.rules[0] ?? model.facts[0])?.span.source.name;
  if (!(start < end) || Math.max(-start, end) > 1e15) {
    fail('bad-span', `a run cannot last from ${start} to ${end}`, {
      file,
      suggestion: 'The end must come after the start, and both must have at most 15 digits.',
    });
  }
  const written = new Map<number, Span | undefined>([start, end, model.step ?? 0].map((time) => [time, undefined]));
  for (const expr of spelt) {
    const time = fixedValue(expr, model.parameters);
    if (typeof time === 'number') written.set(time, expr.span);
  }
  const all = [start, end, ...written.keys()];
  if (inputs.length === 0 && last?.all.length === all.length && last.all.every((time, i) => time === all[i]))
    return last.resolution;
  const times = [...written.keys()].filter(looksWritten);
  let resolution = Resolution.suiting(start, end, times);
  for (const table of inputs.flatMap((input) => input.data.tables)) {
    for (const column of [table.start, table.end]) {
      const finer = column.subarray(0, table.length).filter((time) => resolution.round(time) !== time);
      if (finer.length === 0) continue;
      times.push(finer.reduce((a, b) => (decimalsOf(a) >= decimalsOf(b) ? a : b)));
      resolution = Resolution.suiting(start, end, times);
    }
  }
  for (const [time, span] of written) {
    if (time === 0 || resolution.toTicks(time) !== 0) continue;
    fail('time-too-fine', `${time} is too short a time for a run from ${start} to ${end}`, {
      span,
      file,
      suggestion: 'Times have at most 15 digits. Shorten the run, or start it nearer to 0.',
    });
  }
  if (inputs.length === 0) last = { all, resolution };
  return resolution;
}

/** A folded constant such as 1 / 3 uses all the digits of a float, and is rounded like any computed time. */
function looksWritten(time: number): boolean {
  return Number.isInteger(time) ? Math.abs(time) < 1e15 : Number(time.toPrecision(15)) === time;
}
