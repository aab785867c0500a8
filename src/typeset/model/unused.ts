import { nameOf, type Term } from '../../core/term.js';
import { FileSyntax } from '../../language/syntax/declarations.js';
import { present, ungroup, type Node, type RuleSyntax } from '../../language/syntax/tree.js';
import { partsOfRule } from '../formula/arrow.js';
import { namesIn } from '../formula/names.js';
import { flattened } from '../formula/print.js';
import type { Part, Reading } from './reading.js';

/**
 * The files of a model, without the alternatives of a library that it never takes: a rule that waits for a state to have
 * a term that nothing writes, such as `combination(Y) = stepmod(...)`, and the functions that only such rules call.
 */
export function withoutUnusedLibrary({ parts, meanings, specification, vocabulary }: Reading): Part[] {
  const isLibrary = ({ source }: Part): boolean => source.name.startsWith('std:');
  const [libraries, own] = [parts.filter(isLibrary), parts.filter((part) => !isLibrary(part))];
  const awaited = ({ antecedent }: RuleSyntax): string[] =>
    (antecedent ? flattened(antecedent, 'and') : []).flatMap((conjunct) => {
      const [state, term] =
        conjunct.kind === 'compare' && conjunct.operators.join() === '=' ? conjunct.operands.map(ungroup) : [];
      return state?.kind === 'name' &&
        term.kind === 'name' &&
        meanings.of(state) === 'state' &&
        meanings.of(term) === 'term'
        ? term.name
        : [];
    });
  const factsOf = ({ syntax }: Part): Node[] => syntax.facts.flatMap(({ items, where }) => present([...items, where]));
  const ownNodes = own.flatMap(({ syntax }) => [
    ...syntax.rules.flatMap(partsOfRule),
    ...syntax.functions.map(({ body }) => body),
    ...syntax.properties.map(({ parse }) => parse(vocabulary)!.body),
  ]);
  const settled = [
    ...parts.flatMap(factsOf),
    ...parts.flatMap(({ syntax }) => [...syntax.settings, ...syntax.parameters].map(({ value }) => value)),
    ...ownNodes,
  ];
  const written = namesIn([
    ...settled,
    ...parts.flatMap(({ syntax }) => syntax.parameters.flatMap(({ domain }) => domain ?? [])),
    ...libraries.flatMap(({ syntax }) => [
      ...syntax.rules.map(({ consequent }) => consequent),
      ...syntax.functions.map(({ body }) => body),
    ]),
  ]);
  // Any term may come from a table, or from a parameter that ranges over a whole sort.
  const sorts = new Set(libraries.flatMap(({ syntax }) => syntax.sorts.map(({ name }) => name)));
  const isOpen =
    parts.some(({ syntax }) => syntax.tables.length > 0) ||
    own.some(({ syntax }) =>
      syntax.parameters.some(({ domain = [] }) => [...namesIn(domain)].some((name) => sorts.has(name))),
    );
  const tried = specification.experiments.flatMap(({ settings, variants, factors }) => [
    ...[settings, ...variants.map((variant) => variant.settings)].flatMap(Object.values<Term>),
    ...factors.flatMap(({ values }) => values),
  ]);
  for (const value of [...specification.parameters.map((each) => each.value), ...tried])
    if (typeof value !== 'number') written.add(nameOf(value));
  const isUsed = (rule: RuleSyntax): boolean => isOpen || awaited(rule).every((name) => written.has(name));

  const functions = libraries.flatMap(({ syntax }) => syntax.functions);
  const called = namesIn([
    ...settled,
    ...libraries.flatMap(({ syntax }) => syntax.rules.filter(isUsed).flatMap(partsOfRule)),
  ]);
  // The set grows while it is walked.
  for (const name of called)
    for (const each of namesIn(functions.filter((one) => one.name === name).map(({ body }) => body))) called.add(each);
  return parts.map((part) => {
    const rules = part.syntax.rules.filter(isUsed);
    if (!isLibrary(part) || rules.length === part.syntax.rules.length) return part;
    const kept = { rules, functions: part.syntax.functions.filter(({ name }) => called.has(name)) };
    return { ...part, syntax: Object.assign(new FileSyntax(), part.syntax, kept), isAbridged: true };
  });
}
