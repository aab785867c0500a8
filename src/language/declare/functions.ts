import { signature } from '../../core/term.js';
import type { FunctionDefinition, Sort } from '../../model/formula.js';
import { descendants } from '../../model/walk.js';
import { baseContext, reading } from '../lower/context.js';
import { lowerExpression, type Expected } from '../lower/expression.js';
import { withBinders } from '../lower/variables.js';
import type { FunctionSyntax } from '../syntax/declarations.js';
import type { Program } from './program.js';
import { Table } from './table.js';

export interface DeclaredFunction {
  readonly definition: FunctionDefinition;
  readonly expects: readonly Expected[];
  readonly result: Sort;
  readonly readsStates: boolean;
  readonly usesParameters: boolean;
  /** The number of its parts, with the functions that it calls written out. */
  readonly size: number;
}

export type Functions = Table<FunctionSyntax, DeclaredFunction>;

/** A property reads parameters from the trace that it is checked on, so it has its own reading of each function. */
export function declareFunctions(program: Program, temporal: boolean): Functions {
  const table: Functions = new Table('function', program.report, ({ name, span, binders, body }) =>
    reading({ ...baseContext(program), temporal, fixesParameters: !temporal }, (context) => {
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
  for (const syntax of program.files.flatMap((file) => file.functions)) {
    table.declare(syntax, signature(syntax.name, syntax.binders.length));
  }
  return table;
}
