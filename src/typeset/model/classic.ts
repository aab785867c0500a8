import { keyOf } from '../../classic/lower/constants.js';
import { familyConstants } from '../../classic/lower/family.js';
import { isParameter, parameterName } from '../../classic/lower/heads.js';
import { FACT_STATEMENTS, MODEL_STATEMENTS, outlineOf } from '../../classic/lower/outline.js';
import { NAMED_DELAYS } from '../../classic/lower/rules.js';
import { descendants, is, isTyped, termOf, type Node as Term } from '../../classic/syntax/node.js';
import { Reader } from '../../classic/syntax/reader.js';
import type { Comment } from '../../classic/syntax/scanner.js';
import { readStatements } from '../../classic/syntax/statements.js';
import type { Source } from '../../core/diagnostic.js';
import { DEFAULT_LIMITS } from '../../core/limits.js';
import { formatTerm, signature } from '../../core/term.js';
import { FileSyntax, type FactSyntax, type StateSyntax } from '../../language/syntax/declarations.js';
import { present, type Binder, type Node, type RuleSyntax } from '../../language/syntax/tree.js';
import { extensionOf } from '../../core/paths.js';
import type { LoadOptions, Specification } from '../../model/specification.js';
import { flattened } from '../formula/print.js';
import { ClassicTerms, type Variables } from './classic-terms.js';
import { Commentary } from './commentary.js';
import type { Reading } from './reading.js';

const NONE: Variables = new Map();

/** A `.lt` or `.fm` file that has loaded as `specification`, statement by statement. */
export function readClassic(specification: Specification, { limits, settings = {} }: LoadOptions): Reading {
  const [source] = specification.sources;
  const hasProperties = extensionOf(source.name) === '.fm';
  const comments: Comment[] = [];
  const statements = statementsOf(source, limits?.nesting ?? DEFAULT_LIMITS.nesting, comments);
  const { constants, sorts, own } = outlineOf(statements, hasProperties ? ['denotes'] : MODEL_STATEMENTS);
  const family = own.filter(({ name }) => name === 'model').flatMap(familyConstants);
  const values = new Map(constants.map(({ args }) => [keyOf(args[0]), args[1]]));
  const terms = new ClassicTerms(
    source,
    new Map([...values, ...family.map(({ args }) => [args[0].name, args[1]] as const)]),
    hasProperties,
  );

  const syntax = new FileSyntax();
  for (const { head, members, statement } of sorts) {
    const list = terms.resolved(members);
    const listed = (list.kind === 'list' ? list.args : [list]).map((member) => terms.member(member, NONE));
    syntax.sorts.push({ name: keyOf(head), span: terms.span(statement), adds: false, members: listed });
  }
  for (const statement of constants) {
    const [name, value] = statement.args;
    syntax.parameters.push({
      name: keyOf(name),
      span: terms.span(statement),
      quoted: false,
      value: terms.formula(value, NONE, false),
    });
  }
  for (const typed of family) {
    const [name, sort] = typed.args;
    const value = terms.name(typed, 'each in turn', [], 'builtin');
    syntax.parameters.push({
      name: name.name,
      span: terms.span(typed),
      quoted: false,
      value,
      domain: [terms.sort(sort, NONE)],
    });
  }
  for (const statement of own) {
    const { name, args } = statement;
    if (name === 'leadsto') syntax.rules.push(ruleOf(statement, terms));
    else if (FACT_STATEMENTS.includes(name)) syntax.facts.push(factOf(statement, terms));
    else if (name === 'cwa') syntax.closed.push(terms.value(args[0], NONE));
    else if (is(statement, 'denotes', 2)) syntax.properties.push(propertyOf(statement, terms));
  }
  if (!hasProperties) for (const state of statesOf(terms, values)) syntax.states.push(state);
  return {
    parts: [{ source, syntax, comments: new Commentary(source, comments, '%') }],
    specification,
    meanings: terms.meanings,
    vocabulary: { hasValue: () => false, isProperty: () => false },
    overridden: new Map(Object.entries(settings)),
    isClassic: true,
  };
}

/** Simple facts are only skimmed at first. */
function statementsOf(source: Source, nesting: number, comments: Comment[]): Term[] {
  const { statements } = readStatements(source, nesting, comments);
  return statements.map((each) =>
    each.kind === 'flat' ? new Reader(source, nesting, undefined, each.from).read() : each,
  );
}

function ruleOf(statement: Term, terms: ClassicTerms): RuleSyntax {
  const { args } = statement;
  const { binders, where, inner } = terms.declare(args.length === 4 ? args[0] : undefined, NONE);
  const [condition, effect, written] = args.slice(-3);
  const delay = terms.resolved(written);
  const efgh = NAMED_DELAYS.get(delay.name)?.map((value) => terms.number(delay, value));
  return {
    span: terms.span(statement),
    binders,
    antecedent: terms.joined('and', present([where, terms.formula(condition, inner)]), condition),
    consequent: terms.formula(effect, inner),
    timing: { kind: 'interval', eachStep: false, efgh: efgh ?? delay.args.map((arg) => terms.value(arg, inner, true)) },
  };
}

function factOf(statement: Term, terms: ClassicTerms): FactSyntax {
  const { name, args } = statement;
  const afterSpan = args.length - (name === 'periodic' ? 2 : 1);
  const range = terms.resolved(args[afterSpan - 1]);
  const isRange = name !== 'at' && is(range, 'range', 2);
  const beforeSpan = afterSpan - (isRange || name === 'at' ? 1 : 2);
  const { binders, where, inner } = terms.declare(beforeSpan === 1 ? args[0] : undefined, NONE);
  const time = (term: Term): Node => terms.value(term, inner, true);
  const [from, to] = (isRange ? range.args : args.slice(beforeSpan, afterSpan)).map(time);
  const span = terms.span(statement);
  const later: Node =
    from.kind === 'number'
      ? terms.number(statement, Number((from.value + 1).toPrecision(15)))
      : { kind: 'arithmetic', operator: '+', operands: [from, terms.number(statement, 1)], span };
  return {
    span,
    binders,
    where,
    items: flattened(terms.formula(args.at(-1)!, inner), 'and'),
    when: { oneStep: false, from, to: to ?? later, period: name === 'periodic' ? time(args[afterSpan]) : undefined },
  };
}

function propertyOf(statement: Term, terms: ClassicTerms): FileSyntax['properties'][number] {
  const [head, formula] = statement.args;
  const span = terms.span(statement);
  const variables = new Map(
    descendants(head)
      .filter(isParameter)
      .map((part) => [parameterName(part), undefined]),
  );
  const binders = head.args.map((arg): Binder => {
    const sort = isTyped(arg) ? terms.sort(arg.args[1], variables) : undefined;
    // One case of a definition has a fixed argument in place of a parameter.
    const fixed = isParameter(arg) ? undefined : terms.name(arg, formatTerm(termOf(arg)), [], 'term');
    return fixed ?? { name: parameterName(arg), span: terms.span(arg), sort };
  });
  const body = terms.formula(formula, variables);
  return { name: head.name, span, parse: () => ({ span, binders, body }) };
}

/** A classic model declares no states, so each is listed with all that stands in each of its places. */
function statesOf(terms: ClassicTerms, constants: ReadonlyMap<string, Term>): StateSyntax[] {
  const states = new Map<string, { atom: Term; places: Map<string, Node>[] }>();
  for (const { atom, variables } of terms.atoms) {
    const { name, args } = atom;
    if (variables.has(name) || isTyped(atom) || constants.has(keyOf(atom)) || name === 'true' || name === 'false')
      continue;
    const key = signature(name, args.length);
    if (!states.has(key)) states.set(key, { atom, places: args.map(() => new Map()) });
    const sortOf = (term: Term): Node => {
      const [part, value] = [terms.resolved(term), terms.value(term, variables)];
      const sort = variables.get((isTyped(term) ? term.args[0] : term).name);
      if (sort) return sort;
      if (value.kind !== 'name' || part.kind === 'number') return terms.name(term, 'REAL');
      return part.args.length > 0 ? { ...value, args: part.args.map(sortOf) } : value;
    };
    for (const [i, sort] of args.map(sortOf).entries()) states.get(key)!.places[i].set(shapeOf(sort), sort);
  }
  return [...states.values()].map(({ atom, places }) => {
    const args = places.map((place) => {
      const sorts = [...place.values()];
      return sorts.length === 1 ? sorts[0] : terms.name(atom, '_');
    });
    // The place of its first use would give it that statement's comment.
    const span = terms.span({ from: 0, to: 0 });
    return { span, head: terms.name(atom, atom.name, args), open: false, persistent: false, input: false };
  });
}

function shapeOf(sort: Node): string {
  return JSON.stringify(sort, (key, value) => (key === 'span' ? undefined : value));
}
