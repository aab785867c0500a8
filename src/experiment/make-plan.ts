import { fail, LeadstoError, type Diagnostic, type Source } from '../core/diagnostic.js';
import { didYouMean } from '../core/suggest.js';
import { isTableFile } from '../core/table-file.js';
import { equalTerms, signature, type Term } from '../core/term.js';
import { modelsOf } from '../load/run.js';
import { loadSpecification } from '../load/specification.js';
import type { BaselineChoice, Experiment, Measure, Settings } from '../model/experiment.js';
import type { Parameter, Specification } from '../model/specification.js';
import { statesOf } from '../model/walk.js';
import { refusalsOf } from '../ttl/refusals.js';
import { cellCount, conditionAt, variedNames } from './design.js';
import { failIfOverTraces } from './outcomes.js';
import { checkSize, planDesign } from './plan-design.js';
import { planProperties } from './plan-properties.js';
import type { Design, Plan } from './plan.js';
import type { ExperimentRequest } from './request.js';
import { addedMeasuresOf, loadAddedMeasures, Subjects, type Subject } from './subjects.js';

export interface Planned {
  readonly plan: Plan;
  /** Warnings, and the errors of unfinished classic properties, which are left out of the plan. */
  readonly diagnostics: readonly Diagnostic[];
  /** The file's other experiments. */
  readonly others: readonly string[];
  /** The one that the experiment declares. */
  readonly baseline?: BaselineChoice;
  /** The model's states, such as `mood/2`, which settle what a recorded table leaves open. */
  readonly signatures: readonly string[];
}

/** Settles what is to be run, and refuses all that can be refused before anything runs. */
export function makePlan(source: Source, request: ExperimentRequest = {}): Planned {
  const { read, limits, check, measures: addedMeasures = [] } = request;
  const specification = loadSpecification(source, { read, limits, until: request.until });
  const isFamily = modelsOf(specification)[0].runName !== undefined;
  const further = check && loadSpecification(check, { read, limits });
  const experiment = chooseExperiment(specification, request.name);
  const diagnostics = [...specification.warnings, ...(further?.warnings ?? [])];
  const design = planDesign(experiment, request);
  const sources = sourcesOf(specification, design);
  const added = loadAddedMeasures({ sources, addedMeasures }, { limits, until: request.until });
  diagnostics.push(...(added?.warnings.filter(({ span }) => span?.source.name === added.sources[0].name) ?? []));
  const measures = [...(experiment?.measures ?? []), ...addedMeasuresOf(added)].map(failIfOverTraces);
  const plan: Plan = {
    sources,
    propertySources: further?.sources.map(({ name, text }) => ({ name, text })) ?? [],
    experiment: experiment?.name,
    until: request.until ?? experiment?.until,
    design,
    measures: measureNames(measures),
    addedMeasures,
    ...planProperties(specification.properties, further?.properties ?? [], experiment, request, diagnostics),
  };
  const subjects = new Subjects(plan, limits);
  checkSettings(plan, [...(further?.parameters ?? []), ...specification.parameters], subjects);
  checkDecidable(plan, subjects, limits);
  return {
    plan: isFamily ? { ...plan, design: withFamily(plan.design, subjects, request) } : plan,
    diagnostics,
    baseline: experiment?.baseline,
    signatures: [...new Set(specification.models.flatMap(statesOf).map(({ name, arity }) => signature(name, arity)))],
    others: specification.experiments.filter((other) => other !== experiment).map(({ name }) => name),
  };
}

function chooseExperiment({ experiments, sources }: Specification, name?: string): Experiment | undefined {
  const names = experiments.map((experiment) => experiment.name);
  if (name === undefined)
    return experiments.find(({ span }) => span?.source.name === sources[0].name) ?? experiments[0];
  return (
    experiments[names.indexOf(name)] ??
    fail('unknown-experiment', `${sources[0].name} has no experiment ${name}.`, {
      suggestion: didYouMean(name, names) ?? (names.length > 0 ? `It has ${names.join(', ')}.` : undefined),
    })
  );
}

function givenValues(design: Design): (readonly [name: string, value: Term])[] {
  return [
    ...[design.base, ...design.variants].flatMap(({ settings }) => Object.entries(settings)),
    ...design.factors.flatMap(({ name, values }) => values.map((value) => [name, value] as const)),
    ...design.points.flatMap((point) => Object.entries(point)),
  ];
}

/** The model's files, with each table that a condition puts in the place of another. */
function sourcesOf(file: Specification, design: Design): Source[] {
  const isTable = (name: string): boolean =>
    file.parameters.some((each) => each.name === name && isTableFile(each.value));
  const conditions = new Map<string, Settings>();
  for (let cell = givenValues(design).some(([name]) => isTable(name)) ? cellCount(design) : 0; cell-- > 0;) {
    const tables = Object.entries(conditionAt(design, cell).settings).filter(([name]) => isTable(name));
    conditions.set(JSON.stringify(tables), Object.fromEntries(tables));
  }
  const all = [file, ...[...conditions.values()].reverse().map((settings) => file.under({ settings }))];
  return [...new Map(all.flatMap(({ sources }) => sources.map(({ name, text }) => [name, { name, text }]))).values()];
}

function measureNames(measures: readonly Measure[]): string[] {
  const names = measures.map(({ name }) => name);
  const twice = names.find((name, i) => names.indexOf(name) < i);
  return twice === undefined ? names : fail('duplicate-measure', `There are two measures named ${twice}.`);
}

/**
 * Loading every condition would take as long as running it. So only a setting that looks wrong is loaded, and the
 * front end says what is wrong with it.
 */
function checkSettings({ design }: Plan, parameters: readonly Parameter[], subjects: Subjects): void {
  const byName = new Map(parameters.map((parameter) => [parameter.name, parameter]));
  for (const [name, value] of givenValues(design)) {
    if (!looksRight(byName.get(name), value)) subjects.load({ ...design.base.settings, [name]: value });
  }
}

/** Refuses a property or a measure that every run would. */
function checkDecidable({ design }: Plan, subjects: Subjects, limits: ExperimentRequest['limits']): void {
  let subject: Subject;
  try {
    subject = subjects.load(design.base.settings);
  } catch (thrown) {
    // What the conditions set may mend it, and otherwise each run says what is wrong.
    if (thrown instanceof LeadstoError) return;
    throw thrown;
  }
  const { properties, across, measures, parameters } = subject;
  const settings = Object.fromEntries(parameters.map(({ name, value }) => [name, value]));
  const options = { limits, settings, varied: variedNames(design) };
  const refusals = refusalsOf(
    [...properties, ...across],
    measures.map(({ value }) => value),
    options,
  );
  if (refusals.length > 0) throw new LeadstoError(refusals);
}

function looksRight(parameter: Parameter | undefined, value: Term): boolean {
  if (!parameter) return false;
  const { choices, range } = parameter;
  if (choices) return choices.some((choice) => equalTerms(choice, value));
  if (range) return typeof value === 'number' && value >= range.low && value <= range.high;
  return (typeof value === 'number') === (typeof parameter.value === 'number');
}

/** A family's members may depend on the constants, so each cell is loaded. One that cannot be is one failing run. */
function withFamily(design: Design, subjects: Subjects, request: ExperimentRequest): Design {
  const membersOf = (cell: number): (string | undefined)[] => {
    try {
      return subjects.load(conditionAt(design, cell).settings).file.models.map(({ runName }) => runName);
    } catch (thrown) {
      if (thrown instanceof LeadstoError) return [undefined];
      throw thrown;
    }
  };
  const family = Array.from({ length: cellCount(design) }, (_, cell) =>
    membersOf(cell).map((member) => ({ cell, member })),
  ).flat();
  checkSize([family.length, design.repeat], request);
  return { ...design, family };
}
