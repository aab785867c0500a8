import type { Limits } from '../core/limits.js';
import { extensionOf } from '../core/paths.js';
import type { Term } from '../core/term.js';
import { addedMeasuresOf, loadAddedMeasures } from '../experiment/subjects.js';
import type { LoadedFile } from '../load/settings.js';
import type { Expr } from '../model/formula.js';
import type { Trace } from '../trace/trace.js';
import { measure as evaluate } from '../ttl/measure.js';

export interface MeasureOptions {
  readonly limits?: Partial<Limits>;
}

/** A fit asks for the same measure of thousands of runs, so each text is read once. */
const expressions = new WeakMap<LoadedFile, Map<string, Expr>>();

/**
 * The value on a trace of a TTL expression such as `peak of mood(kim)`, or of the measure of that name in one of the
 * file's experiments. It is undefined where the value is absent, and it throws if that cannot be decided.
 */
export function measure(file: LoadedFile, trace: Trace, text: string, options: MeasureOptions = {}): Term | undefined {
  const known = expressions.get(file) ?? new Map<string, Expr>();
  const expression = known.get(text) ?? expressionOf(file, text);
  expressions.set(file, known.set(text, expression));
  const { settings, limits } = file.options;
  return evaluate(expression, trace, { settings, limits: { ...limits, ...options.limits } });
}

function expressionOf({ experiments, sources, options }: LoadedFile, text: string): Expr {
  const declared = experiments.flatMap(({ measures }) => measures).find(({ name }) => name === text);
  if (declared) return declared.value;
  const settings = extensionOf(sources[0].name) === '.leadsto' ? options.settings : undefined;
  return addedMeasuresOf(
    loadAddedMeasures({ sources, addedMeasures: [`value = ${text}`] }, { ...options, settings }),
  )[0].value;
}
