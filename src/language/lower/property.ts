import { countedOrNo } from '../../core/text.js';
import { TRUE, type Formula } from '../../model/formula.js';
import type { Model, Rule } from '../../model/model.js';
import type { DeclaredProperty, Properties } from '../declare/declared.js';
import { ANY, TIME, TRACE } from '../declare/sort-algebra.js';
import { Table } from '../declare/table.js';
import { ambiguousMeasures } from '../lint/measure-operands.js';
import type { Deferred, PropertySyntax, Vocabulary } from '../syntax/declarations.js';
import type { NameNode, Node, RuleSyntax, Word } from '../syntax/tree.js';
import { withBinders } from './binders.js';
import { baseContext, NEEDS_TIME, reading, type Context, type Namespace } from './context.js';
import { lowerExpression, lowerFormula } from './descend.js';
import { lowerRule } from './rule.js';
import type { Expected } from './typed.js';
import { slotOf } from './variables.js';

export function declareProperties(namespace: Namespace): Properties {
  const table: Properties = new Table('property', namespace.report, (deferred) => lowerProperty(deferred, namespace));
  for (const deferred of namespace.files.flatMap((file) => file.properties)) table.declare(deferred);
  return table;
}

/** A property may be named after a state: in `property wet: eventually wet`, the second is the state. */
export function meansProperty({ name, args }: NameNode, { namespace, noStates }: Context): boolean {
  if (!namespace.properties.declared.has(name)) return false;
  return noStates !== undefined || !(namespace.undeclared || namespace.states.syntaxOf(name, args.length));
}

export function vocabularyOf(namespace: Namespace): Vocabulary {
  const { states, functions, properties, undeclared } = namespace;
  return {
    hasValue: (name, arity) =>
      states.syntaxOf(name, arity)?.value !== undefined || functions.declared.has(`${name}/${arity}`),
    isSort: (name) => namespace.sorts.has(name),
    isProperty: (name) => properties.declared.has(name) && (undeclared || !states.names().includes(name)),
  };
}

export function propertyContext(namespace: Namespace): Context {
  return { ...baseContext(namespace), temporal: true, fixesParameters: false, noStates: NEEDS_TIME };
}

export function warnOfAmbiguousMeasures(node: Node, { parameters, report }: Namespace): void {
  const valueOf = (name: string): unknown => parameters.declared.has(name) && parameters.get(name)?.value;
  for (const found of ambiguousMeasures(node, valueOf)) report.add(found);
}

function lowerProperty({ name, parse }: Deferred<PropertySyntax>, namespace: Namespace): DeclaredProperty | undefined {
  const syntax = parse(vocabularyOf(namespace));
  if (!syntax) return undefined;
  warnOfAmbiguousMeasures(syntax.body, namespace);
  return reading(propertyContext(namespace), (context) => {
    const { slots, variables, result } = withBinders(syntax.binders, context, (inner) =>
      lowerFormula(syntax.body, inner),
    );
    return {
      property: { name, span: syntax.span, parameters: variables, formula: result, dialect: 'leadsto' },
      expects: slots.map((slot) => slot.asParameter()),
      size: context.pass.size,
    };
  });
}

export function lowerPropertyUse({ name, args, span }: NameNode, context: Context): Formula {
  const { pass, namespace } = context;
  namespace.report.mention?.('property', { name, span });
  const used = namespace.properties.get(name, span);
  if (!used || !pass.grow(used.size, span)) {
    pass.faults++;
    return TRUE;
  }
  const { parameters, formula } = used.property;
  if (args.length !== parameters.length) {
    pass.error(
      'wrong-arity',
      `${name} takes ${countedOrNo(parameters.length, 'argument')}, but here it has ${args.length || 'none'}.`,
      span,
    );
    return TRUE;
  }
  const values = args.map((arg, i) => {
    const { sort } = parameters[i];
    const slot = slotOf(arg, context);
    if (slot && sort === TIME) slot.timing ??= 'later';
    const expected: Expected =
      sort !== TRACE ? used.expects[i] : slot ? { sort, as: 'place' } : { sort: ANY, as: 'place' };
    return lowerExpression(arg, context, expected).expr;
  });
  return { kind: 'named', name, parameters, args: values, body: formula, span };
}

export function lowerObeys(
  rule: Word | RuleSyntax,
  context: Context,
): { model: Model; rules: readonly Rule[] } | undefined {
  const { namespace, pass } = context;
  const { model } = namespace;
  if ('consequent' in rule) {
    const rules = lowerRule(rule, namespace, true);
    if (!rules) pass.faults++;
    return rules && { model, rules };
  }
  const names = namespace.files.flatMap((file) => file.rules.flatMap(({ name }) => name?.name ?? []));
  namespace.report.mention?.('rule', rule);
  if (names.includes(rule.name)) return { model, rules: model.rules.filter(({ name }) => name === rule.name) };
  if (rule.name !== 'model') pass.unknown('rule', rule.name, rule.span, [...names, 'model']);
  else if (namespace.files.some((file) => file.rules.length > 0)) return { model, rules: model.rules };
  else
    pass.error('unknown-rule', 'This file has no rules to obey.', rule.span, 'Bring them in with: use "model.leadsto"');
  return undefined;
}
