import { LeadstoError, type Diagnostic, type Source } from '../core/diagnostic.js';
import type { Limits } from '../core/limits.js';
import { extensionOf } from '../core/paths.js';
import { withSettings, type LoadedFile } from '../load/settings.js';
import { loadSpecification } from '../load/specification.js';
import type { Measure, Settings } from '../model/experiment.js';
import type { Property } from '../model/property.js';
import type { LoadOptions, Parameter } from '../model/specification.js';
import { outlineOf } from '../ttl/outline.js';
import type { Outcomes } from './outcomes.js';
import { checkable, findProperty } from './plan-properties.js';
import type { Plan } from './plan.js';
import { placeKey } from './run-warnings.js';

const ADDED = 'measures_given_beside_the_file';
const NO_PROPERTIES = checkable([]);

/** The plan's files as they are under one condition's settings. */
export interface Subject extends Outcomes {
  /** The model's. */
  readonly file: LoadedFile;
  /** What is set in the file of properties. */
  readonly propertySettings: Settings;
  /** Those of both files. */
  readonly parameters: readonly Parameter[];
  /** Those that the files draw only under these settings. */
  readonly warnings: readonly Diagnostic[];
}

interface Files {
  readonly model: LoadedFile;
  readonly properties?: LoadedFile;
  readonly added?: LoadedFile;
}

/** Loads from the plan's own copies of the files, so that editing them in mid-experiment changes nothing. */
export class Subjects {
  private files?: Files;
  private readonly shapes = new WeakMap<object, LoadedFile>();
  /** The runs of one condition follow each other, so it is enough to remember the last. */
  private last?: { readonly settings: Settings; readonly outcome: Subject | LeadstoError };

  constructor(
    private readonly plan: Plan,
    private readonly limits?: Partial<Limits>,
  ) {}

  load(settings: Settings): Subject {
    if (this.last?.settings !== settings) {
      try {
        this.last = { settings, outcome: this.subjectOf((this.files ??= this.loadFiles()), settings) };
      } catch (thrown) {
        if (!(thrown instanceof LeadstoError)) throw thrown;
        this.last = { settings, outcome: thrown };
      }
    }
    if (this.last.outcome instanceof LeadstoError) throw this.last.outcome;
    return this.last.outcome;
  }

  private loadFiles(): Files {
    const { sources, propertySources, until } = this.plan;
    const options = { until, limits: this.limits };
    return {
      model: loadCopies(sources, options),
      properties: propertySources.length > 0 ? loadCopies(propertySources, options) : undefined,
      added: loadAddedMeasures(this.plan, options),
    };
  }

  /** Each file gets the names that it declares. The model also gets those that neither does, and refuses them. */
  private subjectOf({ model, properties, added }: Files, settings: Settings): Subject {
    const { plan } = this;
    const part = (isIn: (name: string) => boolean): { settings: Settings } => ({
      settings: Object.fromEntries(Object.entries(settings).filter(([name]) => isIn(name))),
    });
    const forModel = properties ? part((name) => declares(model, name) || !declares(properties, name)) : { settings };
    const file = withSettings(model, forModel);
    const further =
      properties &&
      withSettings(
        properties,
        part((name) => declares(properties, name)),
      );
    const hasProperties = plan.properties.length + plan.across.length > 0;
    const first = this.firstOfShape(file);
    // The rules that a property obeys are written out with the values in them.
    const own = (property: Property, i: number): Property =>
      outlineOf(property).hasRules ? file.properties[i] : property;
    const known = hasProperties
      ? checkable([...first.properties.map(own), ...(further?.properties ?? [])])
      : NO_PROPERTIES;
    const declared = first.experiments.find(({ name }) => name === plan.experiment)?.measures ?? [];
    return {
      file,
      propertySettings: further?.options.settings ?? {},
      parameters: [...(further?.parameters ?? []), ...file.parameters],
      warnings: newWarnings(model, file),
      measures: [
        ...declared,
        ...addedMeasuresOf(
          added && added.sources.length > 1 ? this.firstOfShape(withSettings(added, forModel)) : added,
        ),
      ],
      properties: plan.properties.map((name) => findProperty(known, name)),
      across: plan.across.map((name) => findProperty(known, name)),
    };
  }

  /**
   * Files of one shape share their rules, and differ only in values that a run's trace records. So the properties and
   * measures of the first serve them all, and are compiled once rather than for each condition.
   */
  private firstOfShape(file: LoadedFile): LoadedFile {
    const shape = file.models[0]?.rules ?? file;
    if (!this.shapes.has(shape)) this.shapes.set(shape, file);
    return this.shapes.get(shape) as LoadedFile;
  }
}

/** The name of the file that holds a property, of the two that can. */
export function fileDeclaring(plan: Plan, property: string, limits?: Partial<Limits>): string {
  const { properties } = loadCopies(plan.sources, { until: plan.until, limits });
  return (properties.some(({ name }) => name === property) ? plan.sources : plan.propertySources)[0].name;
}

function declares({ parameters }: LoadedFile, name: string): boolean {
  return parameters.some((parameter) => parameter.name === name);
}

function newWarnings(before: LoadedFile, { warnings }: LoadedFile): readonly Diagnostic[] {
  if (warnings === before.warnings) return [];
  return warnings.filter((found) => !before.warnings.some((known) => placeKey(known) === placeKey(found)));
}

function loadCopies(sources: readonly Source[], options: LoadOptions): LoadedFile {
  const read = (name: string): string | undefined => sources.find((source) => source.name === name)?.text;
  return { ...loadSpecification(sources[0], { ...options, read }), options };
}

/**
 * The texts become an experiment in a file of their own. It uses a .leadsto model, so that they can name its functions
 * and a slip is refused. Beside a classic model it takes states as they are written.
 */
export function loadAddedMeasures(
  { sources, addedMeasures }: Pick<Plan, 'sources' | 'addedMeasures'>,
  options: LoadOptions,
): LoadedFile | undefined {
  if (addedMeasures.length === 0) return undefined;
  const { name } = sources[0];
  const [folder, file] = [name.slice(0, name.lastIndexOf('/') + 1), name.slice(name.lastIndexOf('/') + 1)];
  const lines = [
    `experiment ${ADDED}:`,
    ...addedMeasures.map((text) => `  measure ${text.replace(/\s+/g, ' ')}`),
    extensionOf(name) === '.leadsto' ? `use ${JSON.stringify(file)}` : '',
  ];
  return loadCopies([{ name: `${folder}--measure.leadsto`, text: lines.join('\n') }, ...sources], options);
}

export function addedMeasuresOf(file: LoadedFile | undefined): readonly Measure[] {
  return file?.experiments.find(({ name }) => name === ADDED)?.measures ?? [];
}
