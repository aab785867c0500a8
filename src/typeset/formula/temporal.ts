import type { NameNode, Node, TemporalNode } from '../../language/syntax/tree.js';
import { applied, COMMA, commas, either, fenced, keyword, phrase, row, run, scripted } from '../math/box.js';
import { SPACE, word, type Box } from '../math/box.js';
import { SIGNS } from '../math/signs.js';
import { arrowBox } from './arrow.js';
import { nameBox, variableBox } from './names.js';
import { AND, CLOSED, NOT, OPEN, POWER, RELATION, SUM } from './scope.js';
import { closed, formulaIn, valueIn, type Printed, type Scope } from './scope.js';

type Form<Name extends TemporalNode['form']> = TemporalNode & { readonly form: Name };

const MEASURES = { first: 'first time', last: 'last time', duration: 'duration', episodes: 'episodes' };
const EVENTS = { true: 'becomes true', false: 'becomes false', rises: 'rises', falls: 'falls' };

const words = (...items: (Box | undefined)[]): Box => run(items, { gap: SPACE, hangs: true });

export function printTemporal(node: TemporalNode, scope: Scope, isFormula: boolean): Printed {
  const { clauses } = node;
  const [operand] = node.operands;
  const clause = (text: string, part?: Node): Box | undefined => part && phrase(text, valueIn(scope, part, SUM));
  const named = namedTrace(node, scope);
  const measure = (name: string, ...parts: (Box | undefined)[]): Printed =>
    closed(applied(named ? scripted(keyword(name), '_', named) : keyword(name), [words(...parts)]));
  const window = (): (Box | undefined)[] => [clause('from', clauses.from), clause('to', clauses.to)];
  const least = clauses.from || clauses.time ? RELATION : OPEN;
  switch (node.form) {
    case 'at':
      return isFormula || node.truth ? printSatisfies(node, scope, SIGNS.satisfies) : printValueAt(node, scope);
    case 'on-trace':
      return scope.formula(operand, { ...scope, trace: clauses.trace });
    case 'event': {
      const subject = (node.name === 'rises' || node.name === 'falls' ? valueIn : formulaIn)(scope, operand, CLOSED);
      return { box: words(subject, keyword(EVENTS[node.name])), level: RELATION };
    }
    case 'recently':
      return {
        box: words(formulaIn(scope, operand, CLOSED), deadline('within the last', node, scope)),
        level: RELATION,
      };
    case 'measure':
      return measure(MEASURES[node.name], formulaIn(scope, operand, least), ...window());
    case 'statistic':
      return measure(node.name, valueIn(scope, operand, least), ...window());
    case 'edge':
      return measure(`${node.name} of`, formulaIn(scope, operand, least), clause('at', clauses.time));
    case 'margin':
      return measure(node.inTime ? 'time margin' : 'margin', formulaIn(scope, operand));
    case 'field':
      return closed(
        row(named && row(named, SIGNS.dot), (['start', 'end'].includes(node.name) ? keyword : variableBox)(node.name)),
      );
    case 'obeys': {
      const { rule } = node;
      const obeyed = 'consequent' in rule ? fenced(arrowBox(rule, scope)) : nameBox(rule.name);
      return { box: words(phrase('obeys', obeyed), named && phrase('in', named)), level: RELATION };
    }
    case 'pattern':
      scope.conventions.add('pattern');
      return {
        box: words(...patternParts(node, scope), ...scopeParts(node, scope), named && phrase('in', named)),
        level: OPEN,
      };
  }
}

/** Nothing, where the node is about the trace that is checked. */
function namedTrace(node: TemporalNode | undefined, scope: Scope): Box | undefined {
  const trace = node?.clauses.trace ?? scope.trace;
  return trace && valueIn(scope, trace, CLOSED);
}

function traceOf(node: TemporalNode | undefined, scope: Scope): Box {
  const named = namedTrace(node, scope);
  scope.checked.isMentioned ||= !named;
  return named ?? variableBox(scope.checked.name);
}

/** `state(γ, t) ⊨ p`, or with the sign `⊭` its denial. */
export function printSatisfies(node: Form<'at'>, scope: Scope, sign: Box): Printed {
  const { truth, clauses, span } = node;
  scope.conventions.add('state');
  const places = [clauses.time, clauses.part].flatMap((part) => (part ? valueIn(scope, part) : []));
  const state = applied(word('state'), [traceOf(node, scope), ...places]);
  // What stands inside is read on the same trace, and need not say so again.
  const says = (relation: Box, formula: Node): Box =>
    run([state, row(relation, formulaIn({ ...scope, trace: undefined }, formula, NOT))], { hangs: true });
  const [holds] = node.operands;
  const fails: Node = { kind: 'not', operands: [holds], span };
  if (truth !== 'unknown') return { box: says(sign, truth === 'false' ? fails : holds), level: RELATION };
  return { box: run([says(SIGNS.satisfiesNot, holds), row(SIGNS.and, says(SIGNS.satisfiesNot, fails))]), level: AND };
}

/** A value with its trace and time as an index. */
function printValueAt(node: Form<'at'>, scope: Scope): Printed {
  scope.conventions.add('value');
  const value = valueIn(scope, node.operands[0], CLOSED);
  const [trace, time] = [traceOf(node, scope), valueIn(scope, node.clauses.time!, SUM)];
  const inWords = fenced(words(value, phrase('at', time), phrase('in', trace)));
  return { box: either(scripted(value, '_', commas([trace, time])), inWords), level: POWER };
}

/** A named property, with the trace as its first argument if its own formula has one. */
export function printUse({ name, args }: NameNode, scope: Scope): Printed {
  const given = args.map((arg) => valueIn(scope, arg));
  if (scope.takesTrace(name)) return closed(applied(nameBox(name), [traceOf(undefined, scope), ...given]));
  const [use, named] = [applied(nameBox(name), given), namedTrace(undefined, scope)];
  return named ? { box: words(use, phrase('in', named)), level: RELATION } : closed(use);
}

function deadline(text: string, { clauses: { notBefore, within } }: TemporalNode, scope: Scope): Box | undefined {
  if (!within) return undefined;
  const latest = valueIn(scope, within, SUM);
  return phrase(text, notBefore ? words(valueIn(scope, notBefore, SUM), phrase('to', latest)) : latest);
}

function patternParts(node: Form<'pattern'>, scope: Scope): (Box | undefined)[] {
  const { name, operands, clauses } = node;
  const clause = (text: string, part?: Node): Box | undefined => part && phrase(text, valueIn(scope, part, SUM));
  const states = operands.map((operand) => (name === 'settles' ? valueIn : formulaIn)(scope, operand, NOT));
  const [first, second] = states;
  const response = [deadline('within', node, scope), clause('for at least', clauses.lasting)];
  switch (name) {
    case 'always':
    case 'never':
    case 'eventually':
      return [phrase(name, first), ...response];
    case 'whenever':
      return [row(words(phrase(name, first), clause('for', clauses.heldFor)), COMMA), second, ...response];
    case 'until':
    case 'since':
    case 'before':
      return [first, phrase(name, second)];
    case 'not-before':
      return [phrase('no', first), phrase('before', second)];
    case 'in-order':
      return [phrase('in order', commas(states, { gap: SPACE }))];
    case 'settles':
      return [first, clause('settles within', clauses.within), clause('of', clauses.target), clause('by', clauses.by)];
  }
}

function scopeParts({ clauses: { after, length, before } }: TemporalNode, scope: Scope): (Box | undefined)[] {
  const [opens, closes] = [after, before].map((event) => event && formulaIn(scope, event, NOT));
  if (opens && closes && !length) return [phrase('between', opens), phrase('and', closes)];
  return [
    opens && phrase('after', opens),
    length && phrase('for', valueIn(scope, length, SUM)),
    closes && phrase('up to', closes),
  ];
}
