import { formatTerm, makeAtom, type Term } from '../../core/term.js';
import type { Sort } from '../../model/formula.js';
import { ANY, INTEGER, listed, REAL, STATED_ANY, TIME, TRACE, unite } from '../declare/sort-algebra.js';
import { isSortName } from '../declare/sorts.js';
import { SORTS_OF_PAPERS } from '../syntax/keywords.js';
import { splitCell } from '../declare/tables.js';
import { ungroup, type NameNode, type Node } from '../syntax/tree.js';
import type { Context } from './context.js';
import { lowerNumber } from './descend.js';

const BUILT_IN = new Map(Object.entries({ any: STATED_ANY, real: REAL, integer: INTEGER }));

const IN_PROPERTIES = new Map(Object.entries({ time: TIME, trace: TRACE }));

const HABITS = new Map(
  Object.entries({ float: 'real', double: 'real', number: 'real', int: 'integer', string: 'any', text: 'any' }),
);

/** A sort where one is called for: in a state's declaration, after a variable, or after `in`. */
export function lowerSort(written: Node, context: Context): Sort {
  const node = ungroup(written);
  const inCapitals = node.kind === 'name' && node.spelling === 'variable' && SORTS_OF_PAPERS.has(node.name);
  const isBuiltIn = inCapitals && !context.namespace.sorts.has(node.name);
  if (node.kind === 'name' && (node.spelling === 'name' || isBuiltIn) && node.args.length === 0) {
    const name = isBuiltIn ? node.name.toLowerCase() : node.name;
    const known = BUILT_IN.get(name) ?? (context.temporal ? IN_PROPERTIES.get(name) : undefined);
    return known ?? unknownSort(node, context);
  }
  return lowerMembers([node], context);
}

/** `Event, before(Event, Event), none, 1 to 5` */
export function lowerMembers(nodes: readonly Node[], context: Context): Sort {
  const [first] = nodes;
  if (
    nodes.length === 1 &&
    first.kind === 'name' &&
    first.spelling === 'name' &&
    context.namespace.tables.declared.has(first.name)
  )
    return unknownSort(first, context);
  const terms = new Map<string, Term>();
  const sorts: Sort[] = [];
  for (const node of nodes) {
    const member = lowerMember(ungroup(node), context);
    if (isSort(member)) sorts.push(member);
    else terms.set(formatTerm(member), member);
  }
  return unite(terms.size > 0 || sorts.length === 0 ? [listed([...terms.values()]), ...sorts] : sorts);
}

function isSort(member: Sort | Term): member is Sort {
  return typeof member === 'object' && 'kind' in member;
}

function lowerMember(node: Node, context: Context): Sort | Term {
  const { sorts, tables } = context.namespace;
  const { pin } = context.namespace.assumptions;
  if (node.kind === 'range') {
    const [low, high] = node.operands.map((bound) => pin(lowerNumber(bound, { ...context, fixesParameters: true })));
    if ([low, high].some((bound) => bound.kind === 'constant' && !Number.isInteger(bound.value))) {
      const suggestion = 'For the numbers in between, the sort is real.';
      context.pass.error('bad-range', 'A range in a sort runs from one integer to another.', node.span, suggestion);
      return ANY;
    }
    return { kind: 'range', low, high };
  }
  if (node.kind !== 'name') {
    const value = pin(lowerNumber(node, context));
    if (value.kind === 'constant') return value.value;
    context.pass.error('not-constant', 'A member of a sort must be known before the run.', node.span);
    return ANY;
  }
  // A library's sort has a dot in its name too, where a model declares one of the same name.
  if (isSortName(node) && splitCell(node.name) && !sorts.has(node.name)) return tables.sortOf(node) ?? ANY;
  if (isSortName(node)) return sorts.has(node.name) ? sorts.named(node.name) : unknownSort(node, context);
  if (node.args.length === 0) return (node.spelling === 'name' && BUILT_IN.get(node.name)) || node.name;
  const args = node.args.map((arg) => lowerMember(ungroup(arg), context));
  if (!args.some(isSort)) return makeAtom(node.name, args as Term[]);
  return { kind: 'compound', functor: node.name, args: args.map((arg) => (isSort(arg) ? arg : listed([arg]))) };
}

function unknownSort({ name, span }: NameNode, { pass, namespace }: Context): Sort {
  if (namespace.tables.declared.has(name)) {
    const suggestion = `One of its columns is a sort, as in ${name}.id. Only a fact goes through its rows.`;
    pass.error('unknown-sort', `${name} is a table, and no sort.`, span, suggestion);
    return ANY;
  }
  const lower = name.toLowerCase();
  const otherwise = HABITS.has(lower)
    ? `Did you mean ${HABITS.get(lower)}?`
    : lower.startsWith('bool')
      ? 'A state without a value is true or false by itself.'
      : name === lower
        ? 'The built-in sorts are real, integer and any.'
        : `Declare it with: sort ${name} = ... If it is a name, write ${lower} or '${name}'.`;
  pass.unknown(
    'sort',
    name,
    span,
    [
      ...namespace.sorts.names(),
      ...namespace.tables.declared.keys(),
      ...(name.length > 3 || BUILT_IN.has(lower) ? BUILT_IN.keys() : []),
    ],
    otherwise,
  );
  return ANY;
}
