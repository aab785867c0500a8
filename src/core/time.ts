/**
 * A time is a decimal of at most 15 digits, held as the nearest float. Such floats compare exactly and print as the
 * decimal itself. To add times exactly, go through whole ticks, or round the sum with `Resolution.round`.
 */
export type Time = number;

const EXACT_DIGITS = 15;
const USUAL_DECIMALS = 9;
/** Powers of ten are exact floats up to here. */
const MOST_DECIMALS = 22;

export class Resolution {
  readonly ticksPerUnit: number;

  constructor(readonly decimals: number) {
    this.ticksPerUnit = Number(`1e${decimals}`);
  }

  /**
   * Nine decimals, more for a short span or for `written` times that need them, and fewer where the span's own
   * digits leave no room, as with Unix time.
   */
  static suiting(start: Time, end: Time, written: Iterable<number> = []): Resolution {
    let wanted = Math.max(USUAL_DECIMALS, USUAL_DECIMALS - wholeDigits(end - start));
    for (const time of written) wanted = Math.max(wanted, decimalsOf(time));
    const room = EXACT_DIGITS - wholeDigits(Math.max(Math.abs(start), Math.abs(end)) * (1 - 1e-15));
    return new Resolution(Math.max(0, Math.min(wanted, room, MOST_DECIMALS)));
  }

  toTicks(time: number): number {
    return Math.round(time * this.ticksPerUnit) + 0;
  }

  fromTicks(ticks: number): Time {
    return ticks / this.ticksPerUnit;
  }

  round(time: number): Time {
    return this.fromTicks(this.toTicks(time));
  }
}

/** How many decimals it takes to write a number: 3 for 0.125, 9 for 1e-9. */
export function decimalsOf(value: number): number {
  if (Number.isInteger(value) || !Number.isFinite(value)) return 0;
  const [digits, exponent] = value.toExponential().split('e');
  return Math.max(0, (digits.split('.')[1] ?? '').length - Number(exponent));
}

/** Digits before the point: 3 for 200, and -2 for 0.001. */
function wholeDigits(value: number): number {
  if (value >= 1 && value < 1e15) return String(Math.floor(value)).length;
  return value > 0 && Number.isFinite(value) ? Number(value.toExponential().split('e')[1]) + 1 : 0;
}
