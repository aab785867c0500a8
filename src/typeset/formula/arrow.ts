import { present, type Binder, type Node, type RuleSyntax } from '../../language/syntax/tree.js';
import { commas, either, fenced, keyword, phrase, row, run, SPACE, withBelow, type Box } from '../math/box.js';
import { numeral, SIGNS } from '../math/signs.js';
import { binderBox, nodesIn } from './names.js';
import { AND, formulaIn, OR, SUM, valueIn, type Scope } from './scope.js';

/** `∀A:Agent`, and then `antecedent ↠ consequent` with the timing below the arrow. */
export function arrowBox(rule: RuleSyntax, scope: Scope): Box {
  const { antecedent, consequent, timing } = rule;
  const variables = variablesOf(rule, scope).map((binder) => row(SIGNS.forall, binderBox(binder, scope, true)));
  const clause = (text: string, part?: Node): Box | undefined => part && phrase(text, valueIn(scope, part, SUM));
  const ending = timing.kind === 'sampled' ? [clause('after', timing.delay), clause('for', timing.duration)] : [];
  const effect = run([formulaIn(scope, consequent, ending.some(Boolean) ? AND : 0), ...ending], { gap: SPACE });
  const body = run(
    [antecedent && formulaIn(scope, antecedent, OR), row(arrowSign(timing, scope), SPACE, SPACE, effect)],
    { gap: row(SPACE, SPACE), breaks: 'together' },
  );
  const opening = present([variables.length > 0 ? run(variables, { gap: SPACE }) : undefined, clockBox(timing, scope)]);
  return run([opening.length > 0 ? run(opening, { gap: row(SPACE, SPACE) }) : undefined, body], { breaks: 'always' });
}

function arrowSign(timing: RuleSyntax['timing'], scope: Scope): Box {
  scope.conventions.add(timing.kind === 'sampled' ? 'sampled' : 'arrow');
  if (timing.kind === 'sampled') return SIGNS.leadsTo;
  const [zero, step] = [numeral('0'), timing.kind === 'instant' ? numeral('0') : SIGNS.step];
  const written = timing.kind === 'interval' ? timing.efgh : undefined;
  const efgh = commas(written?.map((part) => valueIn(scope, part)) ?? [zero, zero, step, step]);
  return either(withBelow(SIGNS.leadsTo, [efgh]), row(SIGNS.leadsTo, fenced(efgh, 'square')));
}

/** `every 2 while p`, `when p` or `each step` */
export function clockBox(timing: RuleSyntax['timing'], scope: Scope): Box | undefined {
  if (timing.kind !== 'sampled')
    return timing.kind === 'interval' && timing.eachStep ? keyword('each step') : undefined;
  const { period, trigger } = timing;
  const condition = trigger && phrase(period ? 'while' : 'when', formulaIn(scope, trigger));
  return run([period && phrase('every', valueIn(scope, period, SUM)), condition], { gap: SPACE });
}

export function partsOfRule({ antecedent, consequent, timing }: RuleSyntax): Node[] {
  const clock = timing.kind === 'sampled' ? [timing.period, timing.trigger] : [];
  const times =
    timing.kind === 'sampled' ? [timing.delay, timing.duration] : timing.kind === 'interval' ? timing.efgh : [];
  return present([...clock, antecedent, ...(times ?? []), consequent]);
}

/** The declared variables, and then those that are declared by being used. */
function variablesOf(rule: RuleSyntax, { meanings }: Scope): Binder[] {
  const nodes = partsOfRule(rule).flatMap((part) => [...nodesIn(part)]);
  const binders = [...rule.binders, ...nodes.flatMap((node) => ('binders' in node ? node.binders : []))];
  const known = new Set(binders.map((binder) => meanings.of(binder)));
  const free = nodes.flatMap((node) => {
    if (node.kind !== 'name' || node.name === '_') return [];
    const meaning = meanings.of(node);
    return typeof meaning === 'object' && !known.has(meaning) && known.add(meaning) ? [node] : [];
  });
  return [...rule.binders, ...free];
}
