import type { Span } from '../../core/diagnostic.js';
import { didYouMean } from '../../core/suggest.js';
import { formatTerm, type Term } from '../../core/term.js';
import { abridgedList } from '../../core/text.js';
import { isFiniteSort, membersOf } from '../../model/evaluate.js';
import type { Sort } from '../../model/formula.js';
import type { Parameter } from '../../model/specification.js';
import { knownOf, numberOf } from '../lower/constant.js';
import { constantContext, reading, type Namespace } from '../lower/context.js';
import { lowerMembers } from '../lower/sort.js';
import type { ParameterSyntax, SettingSyntax } from '../syntax/declarations.js';
import type { Node } from '../syntax/tree.js';
import { valueIfAny } from './assumptions.js';
import type { DeclaredParameter, Domain, Parameters } from './declared.js';
import { contains, contentsOf, describeSort, REAL, STATED_ANY } from './sort-algebra.js';
import { Table } from './table.js';

/** An imported network can have a thousand. */
const MOST_LISTED = 80;

export function declareParameters(namespace: Namespace): Parameters {
  const { files, report, settings } = namespace;
  const defaults = new Map<string, SettingSyntax>();
  const table: Parameters = new Table('parameter', report, (syntax) =>
    workOut(syntax, defaults.get(syntax.name), namespace),
  );
  for (const { name, span, path } of files.flatMap((file) => file.tables))
    table.declare({ name, span, quoted: false, value: { kind: 'name', spelling: 'quoted', args: [], ...path } });
  for (const syntax of files.flatMap((file) => file.parameters)) {
    table.declare(syntax, syntax.name, `Give it a new default with: set ${syntax.name} = ...`);
  }
  for (const file of files) {
    report.repeats('default of', file.settings);
    for (const setting of file.settings) {
      if (!table.declared.has(setting.name)) {
        report.unknown(
          'parameter',
          setting.name,
          setting.span,
          table.names(),
          'Declare it with param in place of set.',
        );
      }

      defaults.set(setting.name, setting);
    }
  }
  for (const name of Object.keys(settings)) {
    const all =
      table.declared.size > 0
        ? `The parameters are: ${abridgedList(table.names(), MOST_LISTED)}.`
        : 'This model has none.';
    if (!table.declared.has(name)) report.unknown('parameter', name, undefined, table.names(), all);
  }
  return table;
}

function workOut(
  syntax: ParameterSyntax,
  set: SettingSyntax | undefined,
  namespace: Namespace,
): DeclaredParameter | undefined {
  const { name, span } = syntax;
  const stated = syntax.domain ? domainOf(syntax.domain, namespace) : { sort: STATED_ANY };
  const own = stated && knownOf(syntax.value, namespace, { sort: stated.sort, as: 'setting' });
  if (!stated || !own) return undefined;
  const domain = !syntax.domain && typeof own.value === 'number' ? { sort: REAL } : stated;
  const inFile = set ? knownOf(set.value, namespace, { sort: domain.sort, as: 'setting' }) : own;
  const given = Object.hasOwn(namespace.settings, name);
  if (!inFile) return undefined;
  const value = given ? namespace.settings[name] : inFile.value;
  const parameter = { name, span, ...domain, value, byDefault: inFile.expr };
  if (value === undefined || !admits(parameter, value, given ? span : (set ?? syntax).value.span, namespace))
    return undefined;
  // A default is checked even where a setting replaces it, and its kind can decide the parameter's sort.
  for (const { expr } of new Set([own, inFile])) {
    if (expr.kind !== 'constant') namespace.assumptions.ask((values) => typeof valueIfAny(expr, values));
  }
  namespace.assumptions.values[name] = value;
  return parameter;
}

function domainOf(nodes: readonly Node[], namespace: Namespace): Domain | undefined {
  const [first] = nodes;
  if (nodes.length > 1 || first.kind !== 'range') {
    const sort = reading(constantContext(namespace), (context) => lowerMembers(nodes, context));
    return sort && { sort };
  }
  const [low, high] = first.operands.map((bound) => numberOf(bound, namespace));
  if (low === undefined || high === undefined) return undefined;
  if (low <= high) return { sort: REAL, range: { low, high } };
  namespace.report.error('bad-range', `No number is from ${low} to ${high}.`, first.span, `Write ${high} to ${low}.`);
  return undefined;
}

export function isInDomain({ sort, range }: Domain, value: Term): boolean {
  return contains(sort, value) && !(range && ((value as number) < range.low || (value as number) > range.high));
}

/** Reports a value that the parameter cannot take. */
export function admits(
  { name, sort, range }: DeclaredParameter,
  value: Term,
  span: Span,
  { report }: Namespace,
): boolean {
  if (isInDomain({ sort, range }, value)) return true;
  const fits = contains(sort, value);
  const text = formatTerm(value);
  const wanted = range ? `a number from ${range.low} to ${range.high}` : describeSort(sort);
  const suggestion = fits ? 'If this is meant, widen its range.' : didYouMean(String(value), contentsOf(sort).symbols);
  report.error('bad-setting', `The parameter ${name} is ${wanted}, so it cannot be ${text}.`, span, suggestion);
  return false;
}

const MOST_CHOICES = 10_000;

export function describeParameter({ name, value, span, sort, range }: DeclaredParameter): Parameter {
  if (range) return { name, value, span, range };
  return { name, value, span, ...(isFiniteSort(sort) && choicesOf(sort)) };
}

function choicesOf(sort: Sort): Pick<Parameter, 'choices'> {
  if (sort.kind === 'listed') return { choices: sort.members };
  try {
    return { choices: membersOf(sort, undefined, MOST_CHOICES) };
  } catch {
    // Too many to offer as a list. The sort still decides what is admitted.
    return {};
  }
}
