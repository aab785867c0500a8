import type { BuiltinName } from '../../model/builtins.js';
import type { Sort } from '../../model/formula.js';
import type { Node } from '../syntax/node.js';

/** What an expression can give. Arithmetic on anything but numbers is an ordinary term, such as `left-right`. */
export type Yield = 'number' | 'term' | 'either';

export interface Operation {
  /** `+ x` is x itself. */
  readonly builtin: BuiltinName | 'same';
  /** The others compute only inside arithmetic or an ordering. */
  readonly always: boolean;
}

const UNARY = 'sqrt abs log log10 sin cos tan asin acos atan sign round truncate floor ceiling'.split(' ');
const operation = (builtin: string, always: boolean): Operation => ({ builtin: builtin as BuiltinName, always });

const OF_ONE = new Map([
  ['-', operation('negate', true)],
  ['+', operation('same', true)],
  ['exp', operation('exp', true)],
  ['integer', operation('round', false)],
  ...UNARY.map((name) => [name, operation(name, false)] as const),
]);

const OF_TWO = new Map([
  ...['+', '-', '*', '/', 'mod', 'min', 'max'].map((name) => [name, operation(name, true)] as const),
  ['^', operation('^', false)],
  ['**', operation('^', false)],
  ['atan', operation('atan2', false)],
]);

export const NAMED_NUMBERS: ReadonlyMap<string, number> = new Map([
  ['pi', Math.PI],
  ['e', Math.E],
]);

export const FUNCTION_NAMES: readonly string[] = [...OF_ONE.keys(), 'min', 'max', 'mod'];

/** The operation that a node spells, if it computes in this place. */
export function operationOf({ kind, name, args }: Node, computing: boolean): Operation | undefined {
  if (kind !== 'compound') return undefined;
  const takesMany = name === 'min' || name === 'max';
  const found = args.length === 1 ? OF_ONE.get(name) : args.length === 2 || takesMany ? OF_TWO.get(name) : undefined;
  return found && (computing || found.always) ? found : undefined;
}

const yields = new WeakMap<Sort, Yield>();

export function yieldOfSort(sort: Sort): Yield {
  switch (sort.kind) {
    case 'any':
      return 'either';
    case 'compound':
    case 'trace':
      return 'term';
    case 'listed':
    case 'union': {
      let found = yields.get(sort);
      if (found) return found;
      const parts = new Set<Yield>(
        sort.kind === 'union'
          ? sort.sorts.map(yieldOfSort)
          : sort.members.map((member) => (typeof member === 'number' ? 'number' : 'term')),
      );
      // An empty sort binds nothing, and so suits any use.
      found = parts.size > 1 ? 'either' : ([...parts][0] ?? 'number');
      yields.set(sort, found);
      return found;
    }
    default:
      return 'number';
  }
}
