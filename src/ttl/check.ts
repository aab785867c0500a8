import { fail, LeadstoError, warning, type Diagnostic } from '../core/diagnostic.js';
import type { Property } from '../model/property.js';
import type { Trace } from '../trace/trace.js';
import { World, type Run } from './data/world.js';
import { worldOf } from './data/worlds.js';
import { AbsentAtoms } from './evidence/absent-atoms.js';
import { Examples } from './evidence/examples.js';
import { Context, type ContextOptions } from './lower/context.js';
import { outlineOf } from './outline.js';
import type { CheckOutcome, CheckResult } from './result.js';
import { judge } from './verdict/judge.js';

export type * from './result.js';

export interface CheckOptions extends ContextOptions {
  /** False gives only the verdicts and their two remarks, which is several times quicker. */
  readonly evidence?: boolean;
  /** How many counterexamples or witnesses a verdict gets. 3 unless given. */
  readonly examples?: number;
  /** What the results call each trace. Otherwise it is its own name, or `trace1`, `trace2` and so on. */
  readonly labels?: readonly string[];
  /** A further name for each trace, by which a property may ask for it. */
  readonly aliases?: readonly (string | undefined)[];
  /** Gives a property anew for one trace, so that the rules that it obeys have the parameters of that run. */
  readonly adapt?: (property: Property, trace: Trace) => Property;
}

/** Whether an experiment has to check a property once, on all its runs, rather than on each. */
export function isAcrossTraces(property: Property): boolean {
  const { namesTraces, namesOnlyTrace1 } = outlineOf(property);
  return property.dialect === 'classic' ? !namesOnlyTrace1 : namesTraces;
}

/**
 * Checks the properties that have no parameters: on each trace or, if one names traces or is classic, once on them
 * all. One that cannot be checked gets an error among the diagnostics, and the others are still checked.
 */
export function check(
  properties: readonly Property[],
  traces: readonly Trace[],
  options: CheckOptions = {},
): CheckOutcome {
  if (traces.length === 0) fail('no-traces', 'There is no trace to check the properties on.');
  const results: CheckResult[] = [];
  const diagnostics: Diagnostic[] = [];
  const refused: { property: string; messages: string[] }[] = [];
  const { adapt } = options;
  const absent = new AbsentAtoms();
  let together: World | undefined;
  for (const property of properties) {
    const found: Diagnostic[] = [...(property.errors ?? [])];
    if (found.length === 0 && property.parameters.length === 0) {
      const isOnce = property.dialect === 'classic' || isAcrossTraces(property);
      const worlds =
        isOnce && (traces.length > 1 || options.aliases)
          ? [(together ??= new World(traces, options.aliases))]
          : traces.map(worldOf);
      worlds.forEach((world, first) => {
        const identify = ({ index, trace }: Run): { trace: string; traceIndex: number } => {
          const traceIndex = first + index;
          return { trace: options.labels?.[traceIndex] ?? trace.name ?? `trace${traceIndex + 1}`, traceIndex };
        };
        try {
          const context = new Context(world, property.dialect === 'classic', options);
          const examples =
            options.evidence === false ? undefined : new Examples(context, options.examples ?? 3, identify);
          const isAdaptable = adapt && !isOnce && outlineOf(property).hasRules;
          const judgement = judge(isAdaptable ? adapt(property, world.runs[0].trace) : property, context, examples);
          const isAboutOne = world.runs.length === 1 || !isAcrossTraces(property);
          results.push({ property: property.name, ...(isAboutOne && identify(world.runs[0])), ...judgement });
          absent.note(context);
          if (context.notFinite.count > 0) found.push(notFinite(context, property));
        } catch (thrown) {
          if (!(thrown instanceof LeadstoError)) throw thrown;
          found.push(...thrown.diagnostics);
        }
      });
    }
    const distinct = [...new Map(found.map((each) => [`${each.span?.from} ${each.message}`, each])).values()];
    const messages = distinct.filter(({ severity }) => severity === 'error').map(({ message }) => message);
    if (messages.length > 0) refused.push({ property: property.name, messages });
    diagnostics.push(...distinct);
  }
  return { results, refused, diagnostics: [...diagnostics, ...absent.warnings(traces)] };
}

function notFinite(context: Context, { span }: Property): Diagnostic {
  return warning('not-finite', 'This is not always a finite number. Where it is not, it counts as absent.', {
    span: context.notFinite.span ?? span,
  });
}
