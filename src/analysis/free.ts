import { fail, LeadstoError, type Span } from '../core/diagnostic.js';
import { didYouMean } from '../core/suggest.js';
import { formatTerm } from '../core/term.js';
import { withSettings, type LoadedFile } from '../load/settings.js';
import type { Settings } from '../model/experiment.js';

/** A parameter that an analysis may change. Without a range it has its declared one. */
export interface FreeRequest {
  readonly name: string;
  readonly low?: number;
  readonly high?: number;
  readonly span?: Span;
}

export interface FreeParameter {
  readonly name: string;
  /** The value in force, or the nearest one in the range. */
  readonly start: number;
  /** Infinite where there is no range. */
  readonly low: number;
  readonly high: number;
  /** The only numbers that it takes, in order, if they are listed. */
  readonly choices?: readonly number[];
  /** It takes only whole numbers. */
  readonly whole?: boolean;
}

export function freeParameter(file: LoadedFile, request: FreeRequest, needsRange: boolean): FreeParameter {
  const { name, span } = request;
  const parameter = file.parameters.find((each) => each.name === name);
  if (!parameter) {
    const names = file.parameters.map((each) => each.name);
    const listed =
      names.length > 0 ? `The parameters are: ${names.join(', ')}.` : `Declare it, as in: param ${name} = 1`;
    fail('unknown-parameter', `There is no parameter ${name}.`, {
      span,
      suggestion: didYouMean(name, names) ?? listed,
    });
  }
  const { value, range } = parameter;
  const listed = parameter.choices?.filter((choice) => typeof choice === 'number').sort((a, b) => a - b);
  if (typeof value !== 'number') {
    fail('not-a-number', `The parameter ${name} is ${formatTerm(value)}, and only a number can be free.`, {
      span: span ?? parameter.span,
      suggestion: `Give it one value at a time, with --set ${name}=VALUE.`,
    });
  }
  const declared = range ?? { low: listed?.[0] ?? -Infinity, high: listed?.at(-1) ?? Infinity };
  const { low = declared.low, high = declared.high } = request;
  const choices = listed?.filter((choice) => choice >= low && choice <= high);
  if (!(low < high) || (choices && choices.length < 2)) {
    fail('empty-range', `The range of ${name}, from ${low} to ${high}, leaves nothing to choose.`, {
      span,
      suggestion: low > high ? 'Give the lower end first.' : `Widen it, or fix the value with --set ${name}=${low}.`,
    });
  }
  if (low < declared.low || high > declared.high) {
    fail(
      'bad-range',
      `${name} is declared from ${declared.low} to ${declared.high}, so it cannot go from ${low} to ${high}.`,
      {
        span: parameter.span,
        suggestion: 'If this is meant, widen its declared range.',
      },
    );
  }
  if (needsRange && !Number.isFinite(high - low)) {
    fail('no-range', `The parameter ${name} has no range to take values from.`, {
      span: span ?? parameter.span,
      suggestion: `Give one with --free ${name}=LOW:HIGH, or declare it: param ${name} = ${value} in LOW to HIGH`,
    });
  }
  const whole = !choices && takesOnlyWhole(file, name, value, declared.high);
  const free = { name, start: value, low, high, choices, whole };
  return { ...free, start: admitted(free, value) };
}

/** As one does that is declared `in integer`, or that gives the size of a sort. */
function takesOnlyWhole(file: LoadedFile, name: string, value: number, high: number): boolean {
  const takes = (tried: number): boolean => {
    try {
      return !!withSettings(file, { settings: { [name]: tried } });
    } catch (thrown) {
      if (thrown instanceof LeadstoError) return false;
      throw thrown;
    }
  };
  const side = value + 1 <= high ? 1 : -1;
  return Number.isInteger(value) && !takes(value + side / 2) && takes(value + side);
}

/** The value nearest to `value` that the parameter can take. */
export function admitted({ low, high, choices, whole }: FreeParameter, value: number): number {
  if (choices) return choices.reduce((a, b) => (Math.abs(b - value) < Math.abs(a - value) ? b : a));
  if (whole) return Math.max(Math.ceil(low), Math.min(Math.floor(high), Math.round(value))) + 0;
  return Math.max(low, Math.min(high, value));
}

/** The value that lies `share` of the way through a finite range. Listed and whole values get equal shares. */
export function valueAtShare(parameter: FreeParameter, share: number): number {
  const { low, high, choices, whole } = parameter;
  if (choices) return choices[Math.min(choices.length - 1, Math.floor(share * choices.length))];
  const [from, to] = whole ? [Math.ceil(low) - 0.5, Math.floor(high) + 0.5] : [low, high];
  return admitted(parameter, from + share * (to - from));
}

export function settingsAt(free: readonly FreeParameter[], values: readonly number[]): Settings {
  return Object.fromEntries(free.map((parameter, j) => [parameter.name, admitted(parameter, values[j])]));
}

/** The settings at a point of the unit cube. */
export function settingsAtShares(free: readonly FreeParameter[], shares: readonly number[]): Settings {
  return Object.fromEntries(free.map((parameter, j) => [parameter.name, valueAtShare(parameter, shares[j])]));
}
