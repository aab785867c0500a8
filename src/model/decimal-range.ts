import { fail, type Span } from '../core/diagnostic.js';
import { DEFAULT_LIMITS, raiseLimit } from '../core/limits.js';
import { decimalsOf } from '../core/time.js';

/** 0 to 0.3 by 0.1 is 0, 0.1, 0.2 and 0.3, each the float that the user would get by writing it. */
export function decimalRange(
  from: number,
  to: number,
  step: number,
  { span, limit = DEFAULT_LIMITS.expansion }: { span?: Span; limit?: number } = {},
): number[] {
  if (![from, to, step].every(Number.isFinite)) fail('bad-range', 'A range needs finite numbers.', { span });
  if (step === 0) fail('bad-range', 'The step of a range cannot be 0.', { span });
  if ((to - from) * step < 0) {
    fail('bad-range', `Steps of ${step} never lead from ${from} to ${to}.`, {
      span,
      suggestion: `Use a step of ${-step}.`,
    });
  }
  const decimals = Math.max(...[from, to, step].map(decimalsOf));
  const [first, last, stride] = [from, to, step].map((value) => scaled(value, decimals));
  const count = Number((last - first) / stride) + 1;
  if (count > limit) {
    fail('limit', `This range has more than ${limit} values.`, { span, suggestion: raiseLimit('expansion') });
  }
  return Array.from({ length: count }, (_, i) => Number(`${first + BigInt(i) * stride}e-${decimals}`));
}

/** The decimal that `value` prints as, times ten to the power of `decimals`. */
function scaled(value: number, decimals: number): bigint {
  const [digits, exponent] = value.toExponential().split('e');
  const [whole, fraction = ''] = digits.split('.');
  return BigInt(whole + fraction) * 10n ** BigInt(Number(exponent) - fraction.length + decimals);
}
