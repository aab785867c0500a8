import { fail, LeadstoError, warning, type Diagnostic } from '../core/diagnostic.js';
import { signature } from '../core/term.js';
import type { Property } from '../model/property.js';
import { withLowerLevels } from '../model/relation.js';
import type { Specification } from '../model/specification.js';
import type { Trace } from '../trace/trace.js';
import { CompiledCache, worldOf } from './compiled.js';
import { World, type WorldTrace } from './data/world.js';
import { breachesOf } from './declarations.js';
import { AbsentAtoms } from './evidence/absent-atoms.js';
import { Examples } from './evidence/examples.js';
import type { Context, ContextOptions } from './lower/context.js';
import { newContext } from './lower/formulas.js';
import { withRelations } from './interlevel.js';
import { marginsOf } from './margin/results.js';
import { outlineOf } from './outline.js';
import type { CheckOutcome, CheckResult } from './result.js';
import { compileProperty, judge, type Case } from './verdict/judge.js';

export type * from './result.js';

export interface CheckOptions extends ContextOptions {
  /** False gives only the verdicts and their two remarks, which is several times quicker. */
  readonly evidence?: boolean;
  /** Adds to each verdict how near it came to changing. */
  readonly margins?: boolean;
  /** How many counterexamples or witnesses a verdict gets. 3 unless given. */
  readonly examples?: number;
  /** What the results call each trace. Otherwise it is its own name, or `trace1`, `trace2` and so on. */
  readonly labels?: readonly string[];
  /** A further name for each trace, by which a property may ask for it. */
  readonly aliases?: readonly (string | undefined)[];
  /** The file of the properties under the settings of a trace's run, whose sorts, rules and declarations then count. */
  readonly fileFor?: (trace: Trace) => Specification;
  /** Hears now and then which share of the work is done, and which property is being checked. */
  readonly onProgress?: (share: number, property: string) => void;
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
  const checker = new Checker(traces, options);
  const diagnostics = new Map<string, Diagnostic>();
  const refused: { property: string; messages: string[] }[] = [];
  const levels = options.evidence === false ? properties : withLowerLevels(properties);
  levels.forEach((property, i) => {
    // A property may take several searches, each of which counts from nothing.
    let done = 0;
    const onProgress = (share: number): void =>
      options.onProgress?.((i + (done = Math.max(done, share))) / levels.length, property.name);
    const isChecked = !property.errors?.length && property.parameters.length === 0;
    const messages = new Set<string>();
    for (const found of isChecked ? checker.check(property, onProgress) : (property.errors ?? [])) {
      diagnostics.set(`${found.file ?? found.span?.source.name} ${found.span?.from} ${found.message}`, found);
      if (found.severity === 'error') messages.add(found.message);
    }
    if (messages.size > 0) refused.push({ property: property.name, messages: [...messages] });
  });
  const hasRelations = options.evidence !== false && properties.some(({ children }) => children);
  const { results, warnings } = hasRelations
    ? withRelations(properties, checker.results)
    : { results: checker.results, warnings: [] };
  return { results, refused, diagnostics: [...diagnostics.values(), ...warnings, ...checker.absent.warnings(traces)] };
}

const PROPERTIES = /* @__PURE__ */ new CompiledCache(compileProperty);

class Checker {
  readonly results: CheckResult[] = [];
  readonly absent = new AbsentAtoms();
  private together?: World;

  constructor(
    private readonly traces: readonly Trace[],
    private readonly options: CheckOptions,
  ) {}

  /** Adds the results of a property, and gives its errors and warnings. */
  check(property: Property, onProgress: (share: number) => void): Diagnostic[] {
    const { traces, options } = this;
    const isOnce = property.dialect === 'classic' || isAcrossTraces(property);
    const groups = isOnce ? [traces] : traces.map((trace) => [trace]);
    return groups.flatMap((group, first) => {
      onProgress(first / groups.length);
      const found: Diagnostic[] = [];
      let own = property;
      const decide = (cases: readonly Case[], context: Context): void => {
        context.meter.onProgress = (share) => onProgress((first + share) / groups.length);
        this.decide(own, cases, context, first);
        found.push(...doubtsOf(context, property));
      };
      try {
        found.push(...group.flatMap((trace, i) => this.breaches(property, trace, first + i)));
        if (found.some(({ severity }) => severity === 'error')) return found;
        // Traces that are checked together take another file only if they agree on it.
        const files = new Set((isAcrossTraces(property) ? group : [group[0]]).map((trace) => options.fileFor?.(trace)));
        const [file] = files.size === 1 ? files : [];
        own = withLowerLevels(file?.properties ?? []).find(({ name }) => name === property.name) ?? property;
        // Evidence lowers parts of the formula anew, so only a plain verdict leaves its context fit for the next trace.
        if (!isOnce && options.evidence === false && !options.margins) PROPERTIES.use(own, group[0], options, decide);
        else {
          const isAlone = !isOnce || (group.length === 1 && !options.aliases);
          const world = isAlone ? worldOf(group[0]) : (this.together ??= new World(traces, options.aliases));
          const context = newContext(world, property.dialect === 'classic', options);
          decide(compileProperty(own, context), context);
        }
        return found;
      } catch (thrown) {
        if (!(thrown instanceof LeadstoError)) throw thrown;
        return [...found, ...thrown.diagnostics];
      }
    });
  }

  /** `first` is the position of the world's first trace among all. */
  private decide(property: Property, cases: readonly Case[], context: Context, first: number): void {
    const { evidence, examples: few = 3 } = this.options;
    const { runs } = context.world;
    const identify = ({ index }: WorldTrace): { trace: string; traceIndex: number } => ({
      trace: this.labelOf(first + index),
      traceIndex: first + index,
    });
    const examplesIn = (own: Context): Examples | undefined =>
      evidence === false ? undefined : new Examples(own, few, identify);
    const judgement = judge(property, cases, context, examplesIn(context));
    const fresh = this.options.margins ? newContext(context.world, context.isClassic, this.options) : undefined;
    const margins = fresh && marginsOf(property, judgement.verdict === 'holds', fresh, examplesIn(fresh));
    const isAboutOne = runs.length === 1 || !isAcrossTraces(property);
    this.results.push({ property: property.name, ...(isAboutOne && identify(runs[0])), ...judgement, ...margins });
    this.absent.note(context);
  }

  private breaches(property: Property, trace: Trace, index: number): Diagnostic[] {
    const { signatures } = outlineOf(property);
    const read = this.options
      .fileFor?.(trace)
      .models[0]?.states.filter(({ name, arity }) => signatures.includes(signature(name, arity)));
    return read ? breachesOf(read, trace, this.labelOf(index)) : [];
  }

  private labelOf(index: number): string {
    return this.options.labels?.[index] ?? this.traces[index].name ?? `trace${index + 1}`;
  }
}

function doubtsOf({ notFinite, unbounded }: Context, property: Property): Diagnostic[] {
  const unchecked = [...unbounded].map((span = property.span) =>
    warning('unchecked-value', 'This value was not checked, since its draws could make it any number.', { span }),
  );
  if (notFinite.count === 0) return unchecked;
  const message = 'This is not always a finite number. Where it is not, it counts as absent.';
  return [...unchecked, warning('not-finite', message, { span: notFinite.span ?? property.span })];
}
