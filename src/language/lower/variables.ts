import { TRUE, type Formula, type Variable } from '../../model/formula.js';
import { contentsOf } from '../declare/sort-algebra.js';
import { splitCell } from '../declare/tables.js';
import type { NameNode, Node } from '../syntax/tree.js';
import type { Context } from './context.js';
import { Slot } from './slot.js';

/** The variable that a name stands for, if it is one that has been met. */
export function slotOf(node: Node, { scope, free }: Context): Slot | undefined {
  if (node.kind !== 'name' || node.args.length > 0 || node.spelling === 'quoted') return undefined;
  return scope.get(node.name) ?? free?.get(node.name);
}

/** Declares a variable at its first use, where that is allowed. */
export function introduce({ name, span }: NameNode, context: Context): Slot | undefined {
  const { pass, free, wildcards, scope, namespace } = context;
  if (name === '_' && wildcards) {
    wildcards.push(new Slot(span, `_${span.from}_${wildcards.length}`, span, pass, context.hedges));
    return wildcards.at(-1);
  }
  const [row] = splitCell(name) ?? [];
  if (row !== undefined) {
    const suggestion = `Only a fact reads a table, and gives it to a state: given forall R in TABLE: p(R.${splitCell(name)![1]})`;
    return void pass.error('misplaced', `${row} is no row of a table here.`, span, suggestion);
  }
  if (name !== '_' && free) return free.set(name, new Slot(name, name, span, pass, 0)).get(name);
  const lower = name[0].toLowerCase() + name.slice(1);
  if (name === '_') {
    pass.error(
      'unknown-variable',
      'A value is needed here, and _ has none.',
      span,
      'Name a variable, or use an aggregate.',
    );
  } else if (namespace.parameters.declared.has(lower) || namespace.isListed(lower)) {
    pass.unknown('variable', name, span, [], `Did you mean ${lower}?`);
  } else {
    const advice = context.temporal
      ? `Declare it first, with forall ${name}: or exists ${name}:`
      : `If it is a name, write '${name}'.`;
    pass.unknown('variable', name, span, scope.keys(), advice);
  }
  return undefined;
}

/** Each `_` in an atom or a comparison means "for some". */
export function withWildcards(context: Context, lower: (context: Context) => Formula): Formula {
  const wildcards: Slot[] = [];
  const body = lower({ ...context, wildcards });
  if (wildcards.length === 0) return body;
  return { kind: 'exists', variables: wildcards.map((slot) => slot.settle()), body, span: body.span };
}

/** The variables of a rule or fact that were declared by being used. */
export function settleFree(free: ReadonlyMap<string, Slot>, { pass }: Context): Variable[] {
  return [...free.values()].map((slot) => {
    const { name, sort, span } = slot.settle();
    const lower = name[0].toLowerCase() + name.slice(1);
    const { symbols } = contentsOf(sort);
    const meant = symbols.has(name) ? `'${name}'` : symbols.has(lower) ? lower : undefined;
    if (meant && name.length > 1) {
      pass.warn('capital-name', `${name} starts with a capital, so it is a variable.`, span!, `Did you mean ${meant}?`);
    }
    return slot.variable;
  });
}

export function conjoin(formulas: readonly Formula[]): Formula {
  const parts = formulas.filter((formula) => formula !== TRUE);
  if (parts.length <= 1) return parts[0] ?? TRUE;
  return { kind: 'and', operands: parts.flatMap((part) => (part.kind === 'and' ? part.operands : [part])) };
}
