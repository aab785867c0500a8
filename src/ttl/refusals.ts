import { formatDiagnostic, LeadstoError, type Diagnostic } from '../core/diagnostic.js';
import { WILDCARD } from '../core/pattern.js';
import type { Expr } from '../model/formula.js';
import type { Property } from '../model/property.js';
import { descendants, type Node } from '../model/walk.js';
import { TraceBuilder } from '../trace/builder.js';
import { World } from './data/world.js';
import type { Context, ContextOptions } from './lower/context.js';
import { newContext } from './lower/formulas.js';
import { compileMeasure } from './measure.js';
import { compileProperty } from './verdict/judge.js';

export interface RefusalOptions extends ContextOptions {
  /** Parameters that will take other values too. What hangs on one of them is left for each run to refuse. */
  readonly varied?: readonly string[];
}

/** The errors of those properties and measures that no trace can make decidable. It needs no trace. */
export function refusalsOf(
  properties: readonly Property[],
  measures: readonly Expr[] = [],
  options: RefusalOptions = {},
): Diagnostic[] {
  const checked = properties.filter(({ parameters, errors }) => parameters.length === 0 && !errors?.length);
  const errors = [
    ...checked.flatMap((property) =>
      refusalOf(property.formula, property.dialect === 'classic', options, (context) =>
        compileProperty(property, context),
      ),
    ),
    ...measures.flatMap((measure) => refusalOf(measure, false, options, (context) => compileMeasure(measure, context))),
  ];
  // Several properties may use one that is at fault.
  return [...new Map(errors.map((each) => [formatDiagnostic(each), each])).values()];
}

/** Which atoms are closed is for the trace to say, so an empty trace of either kind has to be refused. */
function refusalOf(
  node: Node,
  isClassic: boolean,
  options: RefusalOptions,
  compile: (context: Context) => unknown,
): Diagnostic[] {
  const names = [...descendants(node)].flatMap((part) =>
    'trace' in part && part.trace?.kind === 'constant' && typeof part.trace.value === 'string'
      ? [part.trace.value]
      : [],
  );
  const aliases = [undefined, ...new Set(names)];
  let errors: Diagnostic[] = [];
  for (const closed of [[], [WILDCARD]]) {
    const trace = new TraceBuilder().build({ start: 0, end: 1, closed, seed: 1 });
    const context = newContext(
      new World(
        aliases.map(() => trace),
        aliases,
      ),
      isClassic,
      options,
    );
    try {
      compile(context);
      return [];
    } catch (thrown) {
      if (!(thrown instanceof LeadstoError)) throw thrown;
      errors = thrown.diagnostics.filter(({ code }) => code === 'undecidable');
      if (errors.length === 0 || options.varied?.some((name) => context.hasAssumed(`parameter ${name}`))) return [];
    }
  }
  return errors;
}
