import { LeadstoError, type Diagnostic, type Source, type Span } from '../core/diagnostic.js';
import { DEFAULT_LIMITS, type Limits } from '../core/limits.js';
import { TRUE, type Variable } from '../model/formula.js';
import type { Property } from '../model/property.js';
import type { LoadOptions, Parameter, Setting, Specification } from '../model/specification.js';
import { checkSettings, defineConstants, keyOf } from './lower/constants.js';
import { Context } from './lower/context.js';
import { Definitions, nameOfUnreadable, type Definition } from './lower/definitions.js';
import { MODEL_STATEMENTS, outlineOf, passesOver, refusalOf, subjectOf, type Outline } from './lower/outline.js';
import { placeholders, PropertyLowering } from './lower/properties.js';
import { diagnosticsOf, readStatements, type Statements, type Unreadable } from './syntax/statements.js';

/** Without these, a property could be misread rather than refused. */
const SHARED = /^(constant|sortdef|sort_element)\//;

/** Reads a `.fm` file. A fault in one property is kept with it, so that the others can still be checked. */
export function loadClassicProperties(source: Source, options: LoadOptions = {}): Specification {
  const limits = { ...DEFAULT_LIMITS, ...options.limits };
  return resolveProperties(source, readStatements(source, limits.nesting), limits, options);
}

function resolveProperties(
  source: Source,
  syntax: Statements,
  limits: Limits,
  { settings = {} }: Setting,
): Specification {
  const { statements, unreadable } = syntax;
  const under = (setting: Setting): Specification => resolveProperties(source, syntax, limits, setting);
  const file = new Context(source, limits);
  const outline = outlineOf(statements, ['denotes']);
  const definitions = gatherDefinitions(file, outline, unreadable);
  let parameters: Parameter[];
  try {
    checkSettings(
      file,
      settings,
      outline.constants.map(({ args }) => keyOf(args[0])),
    );
    parameters = defineConstants(file, outline.constants, settings);
  } catch (thrown) {
    throw new LeadstoError(diagnosticsOf(thrown, { source, from: 0, to: 0 }));
  }
  const properties = lowerProperties(file, new PropertyLowering(file, outline.sorts, definitions), definitions);
  return { sources: [source], parameters, models: [], properties, experiments: [], warnings: file.warnings, under };
}

export function gatherDefinitions(file: Context, outline: Outline, unreadable: readonly Unreadable[]): Definitions {
  const definitions = new Definitions(file);
  const fatal: Diagnostic[] = [];
  for (const term of unreadable) {
    const name = nameOfUnreadable(term);
    if (name === undefined) fatal.push(...term.diagnostics);
    else definitions.broken.push({ ...term, name });
  }
  for (const statement of outline.own) definitions.add(statement);
  for (const statement of outline.foreign) {
    if (passesOver(statement, file)) continue;
    const name = subjectOf(statement);
    const diagnostic = refusalOf(statement, file);
    if (MODEL_STATEMENTS.includes(statement.name))
      file.warn(statement, 'misplaced', `${statement.name}(...) belongs in a model, and is ignored among properties.`);
    else if (SHARED.test(name)) fatal.push(diagnostic);
    else definitions.broken.push({ name, span: file.span(statement), diagnostics: [diagnostic] });
  }
  if (fatal.length > 0) throw new LeadstoError(fatal);
  return definitions;
}

function lowerProperties(file: Context, lowering: PropertyLowering, definitions: Definitions): Property[] {
  function lower(definition: Definition): Property {
    const { head, statement } = definition;
    const span = file.span(statement);
    try {
      return { name: head.name, span, dialect: 'classic', ...lowering.standalone(definition) };
    } catch (thrown) {
      const errors = diagnosticsOf(thrown, span);
      // A part answers for its faults through the properties that use it. An unused one answers for itself, unless a
      // parameter without a sort may stand for a formula or a sort, and so make it sound.
      const isGeneric = head.args.some(({ kind }) => kind === 'wildcard');
      const isPart = head.args.length > 0 && (isGeneric || lowering.uses.reached.has(definition));
      return unfinished(head.name, span, placeholders(head), isPart ? undefined : errors);
    }
  }

  const { all, broken } = definitions;
  const checked = new Map<string, Property>();
  for (const { name, span, diagnostics } of broken)
    checked.set(name, unfinished(name, span, [], [...(checked.get(name)?.errors ?? []), ...diagnostics]));
  for (const definition of all) {
    const { head } = definition;
    if (head.args.length === 0 && !checked.has(head.name)) checked.set(head.name, lower(definition));
  }
  const parts = all.filter(({ head }) => head.args.length > 0).map(lower);
  return [...checked.values(), ...parts].sort((a, b) => a.span.from - b.span.from);
}

function unfinished(name: string, span: Span, parameters: Variable[], errors?: readonly Diagnostic[]): Property {
  return { name, span, parameters, formula: TRUE, dialect: 'classic', errors };
}
