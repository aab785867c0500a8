import type { Cursor } from './cursor.js';
import type { FactSyntax } from './declarations.js';
import { parseFormula } from './descend.js';
import type { Token } from './lexer.js';
import { parseOpening, parseTiming, timingFollows } from './parse-arrow.js';
import { parseBinders } from './parse-binders.js';
import { parseExpression } from './parse-expression.js';
import { usesName, type Binder, type Node, type RuleSyntax } from './tree.js';

const HEADER_WORDS = new Set(['for', 'each', 'every', 'when']);
const RULE_SHAPE = 'A rule is written: rule name: antecedent ->> consequent';

interface Header {
  readonly binders: readonly Binder[];
  readonly eachStep?: boolean;
  readonly period?: Node;
  readonly trigger?: Node;
}

export function parseRule(cursor: Cursor, first: Token): RuleSyntax {
  const named = cursor.isWord() && (cursor.key(1) === ':' || !HEADER_WORDS.has(cursor.key()));
  const name = named ? cursor.word('the name of the rule') : undefined;
  const binders = cursor.accept('for') ? parseBinders(cursor, 'sort or body') : [];
  const eachStep = cursor.accept('each', 'step');
  const period = eachStep ? undefined : cursor.after('every', parseExpression);
  const trigger = eachStep ? undefined : cursor.after(period ? 'while' : 'when', parseFormula);
  cursor.expect(
    ':',
    period && cursor.key() === 'when' ? 'A clock runs while a condition holds: every 2 while p' : RULE_SHAPE,
  );
  return { name, ...parseRuleBody(cursor, first, { binders, eachStep, period, trigger }) };
}

export function parseRuleBody(cursor: Cursor, first: Token, header: Header = { binders: [] }): RuleSyntax {
  const { period, trigger, eachStep = false } = header;
  const { quantified, brackets } = parseOpening(cursor);
  const binders = [...header.binders, ...quantified];
  const sampled = period ?? trigger;
  const opening = parseFormula(cursor);
  if (cursor.key() === ',') cursor.unexpected('"->>"', 'Join conditions with and.');
  const hasArrow = !sampled || cursor.key() === '->>' || cursor.key() === '->';
  if (hasArrow)
    cursor.expect(
      '->>',
      cursor.key() === 'at' ? 'A rule reads only the present. Times belong in properties.' : RULE_SHAPE,
    );
  if (sampled && timingFollows(cursor)) {
    cursor.fail(
      'A sampled rule has no e, f, g and h.',
      'Give its delay and duration at its end, as in: after 0.5 for 2',
    );
  }
  const efgh = timingFollows(cursor) ? parseTiming(cursor) : undefined;
  const consequent = hasArrow ? parseFormula(cursor) : opening;
  cursor.refuseDecimalComma();
  if (cursor.key() === ',') cursor.unexpected('the end of the rule', 'Join effects with and.');
  if (!sampled && (cursor.key() === 'after' || cursor.key() === 'for')) {
    cursor.fail(`Only a sampled rule takes "${cursor.key()}".`, 'Give the timing at the arrow, as in: ->>[e, f, g, h]');
  }
  for (const bracket of brackets.toReversed()) cursor.close(bracket);
  const delay = cursor.after('after', parseExpression);
  const duration = cursor.after('for', parseExpression);
  return {
    span: cursor.since(first),
    ...(hasArrow ? liftQuantifier(binders, opening, consequent) : { binders }),
    consequent,
    timing: sampled ? { kind: 'sampled', period, trigger, delay, duration } : { kind: 'interval', efgh, eachStep },
  };
}

/** Papers write `∀A: p(A) →→ q(A)`. A `forall` whose variable the consequent uses is over the whole rule. */
function liftQuantifier(
  binders: readonly Binder[],
  antecedent: Node,
  consequent: Node,
): Pick<RuleSyntax, 'binders' | 'antecedent'> {
  const isUsed = ({ name }: Binder): boolean =>
    !binders.some((binder) => binder.name === name) && usesName(consequent, name);
  const reaches = (node: Node): boolean => node.kind === 'forall' && (node.binders.some(isUsed) || reaches(node.body));
  if (antecedent.kind !== 'forall' || !reaches(antecedent)) return { binders, antecedent };
  const { where, body, span } = antecedent;
  return liftQuantifier(
    [...binders, ...antecedent.binders],
    where ? { kind: 'and', operands: [where, body], span } : body,
    consequent,
  );
}

export function parseDefinition(cursor: Cursor, first: Token): RuleSyntax {
  const consequent = parseFormula(cursor);
  if (consequent.kind !== 'compare' && cursor.key() !== ':') {
    cursor.unexpected('":"', 'A definition is written: define cheerful(A): mood(A) > 0.4');
  }
  const antecedent = cursor.after(':', parseFormula);
  return { span: cursor.since(first), binders: [], antecedent, consequent, timing: { kind: 'instant' } };
}

/** `given p, q at 1, r from 5`: a time serves the items before it. */
export function parseFacts(cursor: Cursor, keyword: Token): FactSyntax[] {
  const binders = cursor.accept('forall') ? parseBinders(cursor, 'sort or body') : [];
  const where = binders.length > 0 ? cursor.after('where', parseFormula) : undefined;
  if (binders.length > 0) cursor.expect(':');
  let first: Token | undefined = keyword;
  return cursor.list(() => {
    const opening = first ?? cursor.peek();
    first = undefined;
    const items = cursor.list(parseItem);
    const when = parseWhen(cursor);
    return { span: cursor.since(opening), binders, where, items, when };
  });
}

function parseItem(cursor: Cursor): Node {
  const item = parseFormula(cursor);
  if (item.kind === 'compare') cursor.refuseDecimalComma();
  return item;
}

function parseWhen(cursor: Cursor): FactSyntax['when'] {
  const key = cursor.key();
  if (key === 'every') cursor.fail('Say when this first holds.', 'As in: given p during 0 to 1 every 10');
  if (key !== 'initially' && key !== 'at' && key !== 'from' && key !== 'during') return { oneStep: false };
  cursor.next();
  const from = key === 'initially' ? undefined : parseExpression(cursor);
  if (key === 'during' && cursor.key() !== 'to') cursor.unexpected('"to"', 'As in: given p during 10 to 12');
  const oneStep = key === 'initially' || key === 'at';
  if (oneStep && cursor.key() === 'to')
    cursor.fail(`With ${key}, a fact holds for one step.`, 'For longer, write: during 10 to 12');
  const to = oneStep ? undefined : cursor.after('to', parseExpression);
  if (!oneStep && !to && cursor.key() === 'every') cursor.unexpected('"to"', 'What repeats must also end.');
  return { oneStep, from, to, period: cursor.after('every', parseExpression) };
}
