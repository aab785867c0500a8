import { fail } from '../core/diagnostic.js';
import { didYouMean } from '../core/suggest.js';
import type { Name } from './syntax.js';
import type { Cursor } from './tokens.js';

/** What `set` can change, with the defaults. Times are the constants of leaky integrators, in seconds. */
export const SETTINGS: ReadonlyMap<string, number | string> = new Map<string, number | string>([
  ['activation', 'min'],
  ['rise', 0.1],
  ['decay', 0.2],
  ['integration', 0.2],
  ['emotion-rise', 0.5],
  ['emotion-decay', 0.5],
  ['spreading-gain', 1],
  ['top-down-gain', 0],
  ['capacity', 'unlimited'],
  ['threshold', 0.25],
  ['precision', 0.001],
]);

export const DEFAULT_FUZZY_SETS = { Low: 0, Medium: 0.5, High: 1 };
export const DEFAULT_FUZZY_WIDTH = 0.2;

export function parseSettingValue(cursor: Cursor, name: Name): number | string {
  const example = `set ${name.text} ${SETTINGS.get(name.text)}`;
  if (!SETTINGS.has(name.text)) {
    fail('scream-unknown-name', `There is no setting ${name.text}.`, {
      span: name.span,
      suggestion: didYouMean(name.text, SETTINGS.keys()) ?? `The settings are ${[...SETTINGS.keys()].join(', ')}.`,
    });
  }
  if (name.text === 'activation') return parseActivationFunction(cursor, example);
  if (name.text === 'capacity') return parseCapacity(cursor);
  return cursor.nonNegative('a value', example);
}

function parseActivationFunction(cursor: Cursor, example: string): string {
  const { text, span } = cursor.name('min or atan', example);
  if (text === 'min' || text === 'atan') return text;
  fail('scream-unknown-name', `There is no activation function ${text}.`, { span, suggestion: 'Choose min or atan.' });
}

function parseCapacity(cursor: Cursor): number | string {
  if (cursor.peek().text === 'unlimited') return cursor.name('unlimited', 'set capacity unlimited').text;
  const { value, span } = cursor.quantity('a number of context instances', 'set capacity 7');
  if (Number.isInteger(value) && value >= 1) return value;
  fail('scream-range', 'The capacity is a whole number of context instances, at least 1.', { span });
}
