import { LeadstoError, warning, type Diagnostic, type Source } from '../core/diagnostic.js';
import { DEFAULT_LIMITS, type Limits } from '../core/limits.js';
import type { Settings } from '../model/experiment.js';
import type { Model } from '../model/model.js';
import type { LoadOptions, Parameter, Setting, Specification } from '../model/specification.js';
import { checkSettings, defineConstants, keyOf } from './lower/constants.js';
import { Context, Scope } from './lower/context.js';
import { familyConstants, runsOf } from './lower/family.js';
import { lowerModel } from './lower/model.js';
import { MODEL_STATEMENTS, outlineOf, passesOver, refusalOf } from './lower/outline.js';
import { Vocabulary } from './lower/vocabulary.js';
import { diagnosticsOf, MOST_ERRORS, readStatements, type Statements } from './syntax/statements.js';

/** Reads a `.lt` file: one model, or one for each run of its family. */
export function loadClassicModel(source: Source, options: LoadOptions = {}): Specification {
  const limits = { ...DEFAULT_LIMITS, ...options.limits };
  return resolveModel(source, readStatements(source, limits.nesting), limits, options);
}

/** A constant may stand for any piece of a statement, so another value for one means resolving the file again. */
function resolveModel(
  source: Source,
  syntax: Statements,
  limits: Limits,
  { settings = {}, until }: Setting,
): Specification {
  const { statements, unreadable } = syntax;
  const under = (setting: Setting): Specification => resolveModel(source, syntax, limits, setting);
  const outline = outlineOf(statements, MODEL_STATEMENTS);
  const base = new Context(source, limits);
  const families = outline.own.filter(({ name }) => name === 'model');
  const varied = families.flatMap(familyConstants);
  const errors = unreadable.flatMap(({ diagnostics }) => diagnostics);
  const warnings: Diagnostic[] = [];
  if (statements.length === 0) warnings.push(warning('empty-model', 'This model is empty.', { file: source.name }));
  for (const statement of outline.foreign) {
    if (statement.name === 'denotes') warnings.push(warning('misplaced', MISPLACED, { span: base.span(statement) }));
    else if (!passesOver(statement, base)) errors.push(refusalOf(statement, base));
  }

  function open(values: Settings): { vocabulary: Vocabulary; parameters: Parameter[] } {
    const file = new Context(source, limits);
    const parameters = defineConstants(file, outline.constants, { ...settings, ...values });
    for (const typed of varied) {
      const { name } = typed.args[0];
      if (Object.hasOwn(values, name) && !parameters.some((parameter) => parameter.name === name))
        parameters.push({ name, value: values[name], span: file.span(typed) });
    }
    return { vocabulary: new Vocabulary(file, outline.sorts), parameters };
  }

  function lowerAll(): Specification {
    checkSettings(
      base,
      settings,
      [...outline.constants, ...varied].map(({ args }) => keyOf(args[0])),
    );
    const plain = open({});
    const root = new Scope(plain.vocabulary.file);
    const runs = families.flatMap((family) => runsOf(family, settings, statements.length, root, plain.vocabulary));
    const opened = runs.length > 0 ? runs.map(({ values }) => open(values)) : [plain];
    const models = opened.map(({ vocabulary, parameters }, i): Model => {
      const model = lowerModel(outline.own, vocabulary, parameters, until);
      return runs.length > 0 ? { ...model, runName: runs[i].name } : model;
    });
    const [{ vocabulary, parameters }] = opened;
    warnings.push(...base.warnings, ...vocabulary.file.warnings);
    return { sources: [source], parameters, models, properties: [], experiments: [], warnings, under };
  }

  try {
    // A statement that could not be read may be the sort or the constant that others would be blamed for lacking.
    const specification = unreadable.length === 0 ? lowerAll() : undefined;
    if (specification && errors.length === 0) return specification;
  } catch (thrown) {
    errors.push(...diagnosticsOf(thrown, { source, from: 0, to: 0 }));
  }
  throw new LeadstoError(distinctInOrder(errors).slice(0, MOST_ERRORS));
}

const MISPLACED = 'A property in a model file is ignored. It belongs in a .fm file.';

/** A fault in a sort is met by every rule that uses it. */
export function distinctInOrder(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const distinct = new Map(diagnostics.map((found) => [`${found.span?.from} ${found.message}`, found]));
  return [...distinct.values()].sort((a, b) => (a.span?.from ?? 0) - (b.span?.from ?? 0));
}
