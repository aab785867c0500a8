import { signature } from '../../core/term.js';
import { descendants } from '../../model/walk.js';
import { withBinders } from '../lower/binders.js';
import { baseContext, reading, type Namespace } from '../lower/context.js';
import { lowerExpression } from '../lower/descend.js';
import type { Functions } from './declared.js';
import { Table } from './table.js';

/** A property reads parameters from the trace that it is checked on, so it has its own reading of each function. */
export function declareFunctions(namespace: Namespace, temporal: boolean): Functions {
  const table: Functions = new Table('function', namespace.report, ({ name, span, binders, body }) =>
    reading({ ...baseContext(namespace), temporal, fixesParameters: !temporal }, (context) => {
      const { slots, result } = withBinders(binders, context, (inner) => lowerExpression(body, inner));
      return {
        definition: { name, span, parameters: binders.map((binder) => binder.name), body: result.expr },
        expects: slots.map((slot) => slot.asParameter()),
        result: result.sort,
        readsStates: context.pass.readsStates,
        usesParameters: [...descendants(result.expr)].some((node) => 'fixed' in node),
        size: context.pass.size,
      };
    }),
  );
  for (const syntax of namespace.files.flatMap((file) => file.functions)) {
    table.declare(syntax, signature(syntax.name, syntax.binders.length));
  }
  return table;
}
