import type { Span } from '../../core/diagnostic.js';
import { constant, TRUE } from '../../model/formula.js';
import type { Fact, FactRows } from '../../model/model.js';
import type { FactSyntax } from '../syntax/declarations.js';
import type { Node } from '../syntax/tree.js';
import { withBinders } from './binders.js';
import { checkedRows } from './check-rows.js';
import { lowerEffect } from './consequent.js';
import { baseContext, reading, type Context, type Namespace, type Refusal } from './context.js';
import { lowerFormula, lowerNumber } from './descend.js';
import { splitFirings } from './firings.js';
import { Hoister, type Site } from './hoist.js';
import { builtin } from './operand.js';
import { plainFact } from './plain-fact.js';
import { refuseUnbound } from './rule.js';
import type { Slot } from './slot.js';
import { rowBinderOf, tableFact } from './table-fact.js';
import { conjoin, settleFree } from './variables.js';

const IN_A_FACT: Refusal = {
  code: 'misplaced',
  message: 'reads a state, which a fact cannot do',
  suggestion: 'What follows from other states is written with define.',
};

const SITE: Site = { path: [], optional: false, late: new Set() };

/** Each item is a fact of its own, with its own free variables. */
export function lowerFacts(syntax: FactSyntax, namespace: Namespace, facts: Fact[]): void {
  const [row, first] = [rowBinderOf(syntax, namespace), facts.length];
  for (const item of syntax.items) {
    const span = syntax.items.length === 1 ? syntax.span : item.span;
    const lower = (whole: FactSyntax, part: Node, rows?: FactRows): Fact | undefined =>
      reading({ ...baseContext(namespace), noStates: IN_A_FACT, certain: !whole.where }, (base) =>
        lowerFact(whole, part, span, base, rows),
      );
    const table = row && tableFact(syntax, item, row, namespace);
    const fact = row
      ? table && checkedRows(lower(table.syntax, table.item, table.rows), facts.slice(first), namespace)
      : (plainFact(syntax, item, span, namespace) ?? lower(syntax, item));
    if (fact) facts.push(fact);
  }
}

function lowerFact({ binders, where, when }: FactSyntax, item: Node, span: Span, base: Context, rows?: FactRows): Fact {
  const free = new Map<string, Slot>();
  const scoped = withBinders(binders, { ...base, free }, (context) => ({
    guard: where ? lowerFormula(where, context) : TRUE,
    effect: lowerEffect(item, { ...context, draws: true, now: true }),
    times: lowerWhen(when, context),
  }));
  const { effect, times } = scoped.result;
  const cells = scoped.variables.slice(0, rows?.columns.length ?? 0);
  const others = [...settleFree(free, base), ...scoped.variables.slice(cells.length)];
  const variables = [...cells, ...others];
  const guard = conjoin([...scoped.bounds, scoped.result.guard]);
  if (variables.length > 0 && base.pass.faults === 0)
    refuseUnbound(others, guard, variables, base, 'condition after where');
  const consequent =
    effect.kind === 'literal' ? effect : splitFirings(effect, new Hoister(base.pass), SITE)[0].consequent;
  return { span, variables, guard, consequent, ...times, ...(rows && { rows }) };
}

function lowerWhen(when: FactSyntax['when'], context: Context): Pick<Fact, 'from' | 'to' | 'period'> {
  const { assumptions, clock } = context.namespace;
  const from = when.from ? lowerNumber(when.from, context) : constant(clock.get('start'));
  const to = when.to
    ? lowerNumber(when.to, context)
    : when.oneStep
      ? builtin('+', [from, constant(clock.get('step'))], context)
      : constant(Infinity);
  const period = when.period && lowerNumber(when.period, context);
  if (when.from?.kind === 'number' && when.to?.kind === 'number' && when.to.value <= when.from.value) {
    const message = `The end (${when.to.value}) must come after the start (${when.from.value}).`;
    context.pass.error('bad-timing', message, when.to.span, `For one step, write: at ${when.from.value}`);
  }
  if (assumptions.askOf([period], (time) => (time as number) <= 0))
    context.pass.error('bad-timing', 'The period must be above 0.', when.period!.span);
  return { from, to, period };
}
