import { LeadstoError } from '../core/diagnostic.js';
import type { Term } from '../core/term.js';
import type { ParameterValues } from '../model/evaluate.js';
import type { Model } from '../model/model.js';
import type { Setting, Specification } from '../model/specification.js';
import { valueIfAny } from './declare/assumptions.js';
import type { DeclaredParameter } from './declare/declared.js';
import { describeParameter, isInDomain } from './declare/parameters.js';
import { lowerAnalyses } from './lower/analysis.js';
import type { Namespace } from './lower/context.js';
import { lowerExperiments } from './lower/experiment.js';
import { canEndAt } from './lower/model.js';
import { lowerRelations } from './lower/relation.js';
import { Readers } from './readers.js';

export type Resolved = Omit<Specification, 'under'>;

/** A file, resolved under one setting. It serves every other setting that would give it the same shape. */
export class Resolution {
  /** Under the setting with which it was resolved. */
  readonly first: Resolved;
  private readonly assumptions: Namespace['assumptions'];
  /** Each after those that its default uses. */
  private readonly parameters: ReadonlyMap<string, DeclaredParameter>;
  private readonly end: number;
  private readonly readers: Readers;

  constructor(namespace: Namespace) {
    const { report, parameters, assumptions } = namespace;
    const resolved: Resolved = {
      sources: report.sources,
      parameters: parameters.all().map(describeParameter),
      models: [namespace.model],
      properties: lowerRelations(namespace),
      experiments: lowerExperiments(namespace),
      analyses: lowerAnalyses(namespace),
      warnings: report.warnings,
    };
    this.readers = new Readers(resolved);
    this.first = { ...resolved, ...this.readers.of(namespace.model) };
    this.assumptions = assumptions;
    this.parameters = new Map(Object.keys(assumptions.values).map((name) => [name, parameters.get(name)!]));
    this.end = namespace.clock.get('end');
  }

  /** Nothing, if the setting needs another shape or has an error. Resolving the file anew then gives either. */
  under({ settings = {}, until }: Setting): Resolved | undefined {
    const { first } = this;
    const values = this.valuesUnder(settings);
    if (!values || !canEndAt(first.models[0].start, until)) return undefined;
    const parameters = first.parameters.map((each) => ({ ...each, value: values[each.name] }));
    const inForce = Object.fromEntries(parameters.map(({ name, value }) => [name, value]));
    const model: Model = { ...first.models[0], end: until ?? this.end, parameters: inForce };
    return { ...first, parameters, models: [model], ...this.readers.of(model) };
  }

  private valuesUnder(settings: ParameterValues): ParameterValues | undefined {
    for (const name in settings) if (!this.parameters.has(name)) return undefined;
    const values: Record<string, Term> = Object.create(null);
    try {
      for (const [name, parameter] of this.parameters) {
        const value = Object.hasOwn(settings, name) ? settings[name] : valueIfAny(parameter.byDefault, values);
        if (value === undefined || (value !== parameter.value && !isInDomain(parameter, value))) return undefined;
        values[name] = value;
      }
      return this.assumptions.holdFor(values) ? values : undefined;
    } catch (thrown) {
      if (thrown instanceof LeadstoError) return undefined;
      throw thrown;
    }
  }
}
