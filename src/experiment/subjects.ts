import { LeadstoError, type Source } from '../core/diagnostic.js';
import type { Limits } from '../core/limits.js';
import { extensionOf, loadSpecification } from '../load/specification.js';
import type { Measure, Settings } from '../model/experiment.js';
import type { Property } from '../model/property.js';
import type { LoadOptions, Specification } from '../model/specification.js';
import { checkable, findProperty } from './plan-properties.js';
import type { Plan } from './plan.js';

const ADDED = 'measures_given_beside_the_file';

/** The plan's files as they load under one condition's settings. */
export interface Subject {
  readonly specification: Specification;
  /** Those with which the model was loaded. */
  readonly options: LoadOptions;
  readonly measures: readonly Measure[];
  readonly properties: readonly Property[];
  readonly across: readonly Property[];
}

/** Loads from the plan's own copies of the files, so that editing them in mid-experiment changes nothing. */
export class Subjects {
  private readonly loadModel: (settings: Settings) => Specification;
  private readonly loadProperties: (settings: Settings) => Specification;
  private readonly loadAdded: (settings: Settings) => readonly Measure[];
  private names?: { readonly inModel: ReadonlySet<string>; readonly inProperties: ReadonlySet<string> };

  constructor(
    private readonly plan: Plan,
    private readonly limits?: Partial<Limits>,
  ) {
    this.loadModel = rememberingLoader(plan.sources, { until: plan.until, limits });
    this.loadProperties = rememberingLoader(plan.propertySources, { until: plan.until, limits });
    this.loadAdded = addedMeasuresLoader(plan, { until: plan.until, limits });
  }

  load(settings: Settings): Subject {
    const { plan, limits } = this;
    const [forModel, forProperties] = this.divide(settings);
    const specification = this.loadModel(forModel);
    const further = forProperties ? this.loadProperties(forProperties).properties : [];
    const known = checkable([...specification.properties, ...further]);
    const experiment = specification.experiments.find(({ name }) => name === plan.experiment);
    return {
      specification,
      options: { settings: forModel, until: plan.until, limits },
      measures: [...(experiment?.measures ?? []), ...this.loadAdded(forModel)],
      properties: plan.properties.map((name) => findProperty(known, name)),
      across: plan.across.map((name) => findProperty(known, name)),
    };
  }

  /** Each file gets the names that it declares. The model also gets those that neither does, and refuses them. */
  private divide(settings: Settings): [Settings, Settings?] {
    if (this.plan.propertySources.length === 0) return [settings];
    const namesIn = ({ parameters }: Specification): Set<string> => new Set(parameters.map(({ name }) => name));
    const { inModel, inProperties } = (this.names ??= {
      inModel: namesIn(this.loadModel({})),
      inProperties: namesIn(this.loadProperties({})),
    });
    const entries = Object.entries(settings);
    return [
      Object.fromEntries(entries.filter(([name]) => inModel.has(name) || !inProperties.has(name))),
      Object.fromEntries(entries.filter(([name]) => inProperties.has(name))),
    ];
  }
}

/** The runs of one condition follow each other, so it is enough to remember the last outcome. */
function rememberingLoader(sources: readonly Source[], options: LoadOptions): (settings: Settings) => Specification {
  const read = (name: string): string | undefined => sources.find((source) => source.name === name)?.text;
  let last: { key: string; outcome: Specification | LeadstoError } | undefined;
  return (settings) => {
    const key = JSON.stringify(settings);
    if (last?.key !== key) {
      try {
        last = { key, outcome: loadSpecification(sources[0], { ...options, settings, read }) };
      } catch (thrown) {
        if (!(thrown instanceof LeadstoError)) throw thrown;
        last = { key, outcome: thrown };
      }
    }
    if (last.outcome instanceof LeadstoError) throw last.outcome;
    return last.outcome;
  };
}

/**
 * The texts become an experiment in a file of their own. It uses a .leadsto model, so that they can name its functions
 * and a slip is refused. Beside a classic model it takes states as they are written.
 */
export function addedMeasuresLoader(
  { sources, addedMeasures }: Pick<Plan, 'sources' | 'addedMeasures'>,
  options: LoadOptions,
): (settings: Settings) => readonly Measure[] {
  if (addedMeasures.length === 0) return () => [];
  const { name } = sources[0];
  const [folder, file] = [name.slice(0, name.lastIndexOf('/') + 1), name.slice(name.lastIndexOf('/') + 1)];
  const usesModel = extensionOf(name) === '.leadsto';
  const lines = [
    `experiment ${ADDED}:`,
    ...addedMeasures.map((text) => `  measure ${text.replace(/\s+/g, ' ')}`),
    usesModel ? `use ${JSON.stringify(file)}` : '',
  ];
  const load = rememberingLoader([{ name: `${folder}--measure.leadsto`, text: lines.join('\n') }, ...sources], options);
  return (settings) => load(usesModel ? settings : {}).experiments.find(({ name }) => name === ADDED)?.measures ?? [];
}
