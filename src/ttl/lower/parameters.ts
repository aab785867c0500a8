import { fail } from '../../core/diagnostic.js';
import { didYouMean } from '../../core/suggest.js';
import type { Code } from '../../core/term-table.js';
import type { Term } from '../../core/term.js';
import type { Settings } from '../../model/experiment.js';
import type { Expr } from '../../model/formula.js';
import type { Trace } from '../../trace/trace.js';
import { code, lookup, ZERO, type Value } from '../logic/value.js';
import type { Scope } from './context.js';
import { traceOf } from './traces.js';

/** On a single trace a parameter stays a look-up, so that one plan serves all its values. */
export function lowerParameter(node: Expr & { kind: 'parameter' }, scope: Scope): Value {
  const { name, span } = node;
  const { context, obeyed } = scope;
  const among = (values?: Settings): Term | undefined =>
    values && Object.hasOwn(values, name) ? values[name] : undefined;
  const fallback = among(obeyed?.parameters) ?? node.fallback;
  const codeIn = ({ data: { parameters, replay, seed } }: Trace): Code => {
    // The rules take what was set for the run, and keep their own defaults, which another model may not share.
    const recorded =
      among(obeyed && replay ? replay.settings : parameters) ?? (name === 'seed' && !obeyed ? seed : undefined);
    const term = (node.trace ? undefined : among(context.options.settings)) ?? recorded ?? fallback;
    return term === undefined ? NaN : context.world.terms.encode(term);
  };
  const inEachTrace = (): Code[] => {
    const { runs } = context.world;
    const codes = runs.map(({ trace }) => codeIn(trace));
    if (!codes.every(Number.isNaN)) return codes;
    const recorded = runs.flatMap(({ trace }) => Object.keys(trace.data.parameters ?? {}));
    return fail('unknown-parameter', `No trace records ${name === 'seed' ? 'a seed' : `a parameter ${name}`}.`, {
      span,
      suggestion: didYouMean(name, recorded) ?? 'Only .jsonl traces record the parameters and the seed of their run.',
    });
  };
  const codes = inEachTrace();
  if (!node.trace) {
    if (codes.length === 1) return { kind: 'lookup', apply: () => inEachTrace()[0], args: [ZERO], parameter: name };
    if (codes.every((each) => each === codes[0])) return code(codes[0]);
    if (!scope.trace && fallback !== undefined) return context.constant(fallback).rest;
  }
  return lookup((each) => codes[context.world.run(each)?.index ?? -1] ?? NaN, traceOf(node, scope));
}
