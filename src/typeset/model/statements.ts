// Functions, facts, definitions, rules and properties, in the order in which a file has them.
import type { Span } from '../../core/diagnostic.js';
import type { FactSyntax, FunctionSyntax } from '../../language/syntax/declarations.js';
import { present, ungroup, type RuleSyntax } from '../../language/syntax/tree.js';
import { blocksOfComment, textOfComment, type Block, type Statement } from '../document.js';
import { arrowBox } from '../formula/arrow.js';
import { definitionBox, differenceEquations, equationBox } from '../formula/equations.js';
import { binderBox, nameBox } from '../formula/names.js';
import { AND, formulaIn, OR, SUM, valueIn, type Scope } from '../formula/scope.js';
import { applied, COLON, commas, fenced, keyword, phrase, row, run, SPACE, type Box } from '../math/box.js';
import type { Commentary, LeadIns } from './commentary.js';
import type { Part } from './reading.js';

export interface Entry {
  readonly kind: 'function' | 'fact' | 'definition' | 'rule' | 'property' | 'relation';
  readonly span: Span;
  /** Those by which it can be picked. */
  readonly names: readonly string[];
  readonly label?: string;
  /** It is printed only when asked, so that the legend explains only what is shown. */
  readonly print: () => Box;
}

export function dynamicsOf({ syntax, comments }: Part, scope: Scope, hasArrows: boolean): Entry[] {
  let count = 0;
  const ruleEntry = (rule: RuleSyntax): Entry => {
    const { span, consequent, timing } = rule;
    if (timing.kind === 'instant') {
      const whole = ungroup(consequent);
      const head = whole.kind === 'compare' ? ungroup(whole.operands[0]) : whole;
      return {
        kind: 'definition',
        span,
        names: 'name' in head ? [head.name] : [],
        print: () => definitionBox(rule, scope),
      };
    }
    count++;
    const name = rule.name?.name ?? String(count);
    const print = (): Box => (hasArrows ? undefined : differenceEquations(rule, scope)) ?? arrowBox(rule, scope);
    return { kind: 'rule', span, names: [name], label: `Rule ${name}`, print };
  };
  const functionEntry = ({ name, span, binders, body }: FunctionSyntax): Entry => ({
    kind: 'function',
    span: { ...span, to: Math.max(span.to, body.span.to) },
    names: [name],
    print: () =>
      equationBox(
        applied(
          nameBox(name),
          binders.map((binder) => binderBox(binder, scope, false)),
        ),
        body,
        scope,
      ),
  });
  return inOrder([
    ...syntax.functions.map(functionEntry),
    ...merged(syntax.facts, comments).map((fact): Entry => ({
      kind: 'fact',
      span: fact.span,
      names: [],
      print: () => factBox(fact, scope),
    })),
    ...syntax.rules.map(ruleEntry),
  ]);
}

/** Facts that hold throughout, and that stand together with no comment between them, are one list. */
function merged(facts: readonly FactSyntax[], comments: Commentary): FactSyntax[] {
  const isPlain = ({ binders, when }: FactSyntax): boolean => binders.length === 0 && !when.oneStep && !when.from;
  const lists: FactSyntax[][] = [];
  for (const [i, fact] of facts.entries()) {
    const last = facts[i - 1];
    const follows =
      last &&
      ('written' in fact.span || (comments.areAdjacent(last.span.to, fact.span.from) && !comments.on(fact.span)));
    if (follows && isPlain(last) && isPlain(fact)) lists.at(-1)!.push(fact);
    else lists.push([fact]);
  }
  return lists.map((list) => ({
    ...list[0],
    span: { ...list[0].span, to: list.at(-1)!.span.to },
    items: list.flatMap(({ items }) => items),
  }));
}

/** What was translated from another notation stays in the order in which it was made. */
export function inOrder(entries: Entry[]): Entry[] {
  return entries.some(({ span }) => 'written' in span) ? entries : entries.sort((a, b) => a.span.from - b.span.from);
}

export function statementOf({ label, span, print }: Entry, { comments }: Part): Statement {
  return { kind: 'statement', label, informal: textOfComment(comments.on(span)), formulas: [print()] };
}

/** The entries of one file, among its loose comments. Those without a name or a comment join the one before them. */
export function blocksOf(entries: readonly Entry[], part: Part, leadIns: LeadIns): Block[] {
  const blocks: Block[] = [];
  for (const [i, entry] of entries.entries()) {
    for (const block of blocksOfComment(leadIns.get(entry.span) ?? ''))
      blocks.push(block.kind === 'paragraph' ? { ...block, isLeadIn: true } : block);
    const [statement, last] = [statementOf(entry, part), blocks.at(-1)];
    if (last?.kind !== 'statement' || last.label || statement.label) blocks.push(statement);
    else {
      const { span } = entries[i - 1];
      // Several facts of one line have one comment, and a comment is not about what lies past a blank line.
      const isCovered =
        part.comments.touch(span.to, entry.span.from) &&
        [part.comments.on(span), ''].includes(part.comments.on(entry.span));
      if (isCovered || last.informal.length + statement.informal.length === 0)
        (last.formulas as Box[]).push(...statement.formulas);
      else blocks.push(statement);
    }
  }
  return blocks;
}

/** `initially, for A:Agent:  mood(A) = 0` */
function factBox({ binders, where, items, when }: FactSyntax, scope: Scope): Box {
  const variables =
    binders.length > 0 ? phrase('for', commas(binders.map((binder) => binderBox(binder, scope, true)))) : undefined;
  const range = variables && run([variables, where && phrase('where', formulaIn(scope, where, OR))], { gap: SPACE });
  const opening = commas(present([...timesOf(when, scope), range]), { gap: SPACE });
  const facts = commas(
    items.map((item) => formulaIn(scope, item, items.length > 1 ? AND : undefined)),
    { gap: SPACE },
  );
  return run([row(opening, COLON), facts], { gap: row(SPACE, SPACE), hangs: true });
}

function timesOf({ oneStep, from, to, period }: FactSyntax['when'], scope: Scope): (Box | undefined)[] {
  const [first, last, every] = [from, to, period].map((time) => time && valueIn(scope, time, SUM));
  const repeats = every && phrase('every', every);
  if (!first) return [keyword(oneStep ? 'initially' : 'throughout'), repeats];
  return [
    last ? phrase('during', fenced(commas([first, last]), 'interval')) : phrase(oneStep ? 'at' : 'from', first),
    repeats,
  ];
}
