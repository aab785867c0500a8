import { countedOrNo } from '../../core/text.js';
import { TRUE, type Formula } from '../../model/formula.js';
import type { Model, Rule } from '../../model/model.js';
import type { Property } from '../../model/property.js';
import type { Program } from '../declare/program.js';
import { ANY, TIME, TRACE } from '../declare/sort-algebra.js';
import { Table } from '../declare/table.js';
import { ambiguousMeasures } from '../lint/measure-operands.js';
import type { Deferred, PropertySyntax, Vocabulary } from '../syntax/declarations.js';
import type { NameNode, Node, RuleSyntax, Word } from '../syntax/tree.js';
import { baseContext, reading, type Context } from './context.js';
import { lowerExpression, type Expected } from './expression.js';
import { lowerFormula } from './formula.js';
import { lowerRule } from './rule.js';
import { NEEDS_TIME } from './temporal.js';
import { slotOf, withBinders } from './variables.js';

interface DeclaredProperty {
  readonly property: Property;
  readonly expects: readonly Expected[];
  readonly size: number;
}

export class Properties extends Table<Deferred<PropertySyntax>, DeclaredProperty> {
  constructor(program: Program) {
    super('property', program.report, (deferred) => lowerProperty(deferred, program));
    for (const deferred of program.files.flatMap((file) => file.properties)) this.declare(deferred);
  }

  /** A property may be named after a state: in `property wet: eventually wet`, the second is the state. */
  isMeant({ name, args }: NameNode, { program, noStates }: Context): boolean {
    if (!this.declared.has(name)) return false;
    return noStates !== undefined || !(program.undeclared || program.states.syntaxOf(name, args.length));
  }
}

export function vocabularyOf(program: Program): Vocabulary {
  const { states, functions, properties, undeclared } = program;
  return {
    hasValue: (name, arity) =>
      states.syntaxOf(name, arity)?.value !== undefined || functions.declared.has(`${name}/${arity}`),
    isProperty: (name) => properties.declared.has(name) && (undeclared || !states.names().includes(name)),
  };
}

export function propertyContext(program: Program): Context {
  return { ...baseContext(program), temporal: true, fixesParameters: false, noStates: NEEDS_TIME };
}

export function warnOfAmbiguousMeasures(node: Node, { parameters, report }: Program): void {
  const valueOf = (name: string): unknown => parameters.declared.has(name) && parameters.get(name)?.value;
  for (const found of ambiguousMeasures(node, valueOf)) report.add(found);
}

function lowerProperty({ name, parse }: Deferred<PropertySyntax>, program: Program): DeclaredProperty | undefined {
  const syntax = parse(vocabularyOf(program));
  if (!syntax) return undefined;
  warnOfAmbiguousMeasures(syntax.body, program);
  return reading(propertyContext(program), (context) => {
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
  const { pass, program } = context;
  const used = program.properties.get(name, span);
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
  const { program, pass } = context;
  const { model } = program;
  if ('consequent' in rule) {
    const rules = lowerRule(rule, program, true);
    if (!rules) pass.faults++;
    return rules && { model, rules };
  }
  const names = program.files.flatMap((file) => file.rules.flatMap(({ name }) => name?.name ?? []));
  if (names.includes(rule.name)) return { model, rules: model.rules.filter(({ name }) => name === rule.name) };
  if (rule.name !== 'model') pass.unknown('rule', rule.name, rule.span, [...names, 'model']);
  else if (program.files.some((file) => file.rules.length > 0)) return { model, rules: model.rules };
  else
    pass.error('unknown-rule', 'This file has no rules to obey.', rule.span, 'Bring them in with: use "model.leadsto"');
  return undefined;
}
