import type { Span } from '../../core/diagnostic.js';
import { FIRST_SYMBOL } from '../../core/term-table.js';
import type { BuiltinName } from '../../model/builtins.js';
import { order } from '../logic/goal.js';
import { minus, plain, plus, scaled, valueOf, type Linear } from '../logic/linear.js';
import { builtin } from '../logic/value.js';
import { chain, just, type Cases } from './cases.js';

/** Times stay apart from the rest for as long as the arithmetic is linear, or linear case by case. */
export function apply(name: BuiltinName, args: readonly Linear[], span?: Span): Cases {
  const linear = args.some(({ times }) => times.length > 0) ? applyToTimes(name, args) : undefined;
  return linear ?? just(plain(builtin(name, args.map(valueOf), span)));
}

function applyToTimes(name: BuiltinName, args: readonly Linear[]): Cases | undefined {
  const [a, b] = args;
  const numberOf = ({ times, rest }: Linear): number | undefined =>
    times.length === 0 && rest.kind === 'code' && rest.code < FIRST_SYMBOL ? rest.code : undefined;
  switch (name) {
    case '+':
      return just(plus(a, b));
    case '-':
      return just(minus(a, b));
    case 'negate':
      return just(scaled(a, -1));
    case '*': {
      const factor = numberOf(a) ?? numberOf(b);
      return factor === undefined ? undefined : just(scaled(a.times.length > 0 ? a : b, factor));
    }
    case '/': {
      const divisor = numberOf(b);
      return divisor ? just(scaled(a, 1 / divisor)) : undefined;
    }
    case 'abs':
      return applyToTimes('max', [a, scaled(a, -1)]);
    case 'clamp':
      return chain(apply('max', [a, b]), (raised) => apply('min', [raised, args[2]]));
    case 'min':
    case 'max': {
      const [lesser, greater] = name === 'min' ? [a, b] : [b, a];
      const first = [...just(a, [order(lesser, '<=', greater)]), ...just(b, [order(lesser, '>', greater)])];
      return args.length === 2 ? first : chain(first, (best) => apply(name, [best, ...args.slice(2)]));
    }
    default:
      return undefined;
  }
}
