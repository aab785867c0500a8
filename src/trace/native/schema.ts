import * as v from 'valibot';
import { isUsableNumber } from '../../core/term-table.js';

export const FORMAT = 'leadsto-trace';
export const VERSION = 1;

/** The most rows on one line, which keeps a line to a megabyte or two. */
export const BLOCK_ROWS = 65_536;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Not a schema, since a schema cannot stop at a depth, and a file may hold a million terms. */
export function isTerm(value: unknown, depth: number, mayHaveVariables: boolean = false): boolean {
  if (!isRecord(value)) return typeof value === 'string' || (typeof value === 'number' && isUsableNumber(value));
  if ('variable' in value) return mayHaveVariables && typeof value.variable === 'string';
  const { name, args } = value;
  const isCompound = depth > 0 && typeof name === 'string' && Array.isArray(args) && args.length > 0;
  return isCompound && args.every((arg) => isTerm(arg, depth - 1, mayHaveVariables));
}

export type LineType = 'trace' | 'input' | 'state' | 'rows' | 'end';

/** The shape of each type of line. Fields that it does not name pass, so that a version can gain optional ones. */
export function lineSchemas(nesting: number): Record<LineType, v.GenericSchema> {
  const number = v.pipe(v.number(), v.check(isUsableNumber));
  const whole = (most: number): v.GenericSchema => v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(most));
  const text = v.optional(v.string());
  const texts = v.optional(v.array(v.string()));
  const terms = v.custom((value) => isRecord(value) && Object.values(value).every((term) => isTerm(term, nesting)));
  const pattern = v.custom((value) => isTerm(value, nesting, true));
  const patterns = v.array(pattern);
  const layer = v.object({
    kind: v.picklist(['path', 'marker', 'circle', 'cells']),
    label: text,
    patterns,
    showing: v.optional(patterns),
  });
  const control = v.object({ kind: v.picklist(['button', 'hold', 'click']), label: v.string(), key: text, patterns });
  const panel = v.variant('kind', [
    v.object({ kind: v.picklist(['timeline', 'curves']), title: text, axisLabel: text, patterns }),
    v.object({ kind: v.literal('plane'), title: text, layers: v.array(layer) }),
    v.object({ kind: v.literal('graph'), title: text, nodes: pattern, edges: pattern, levels: v.optional(pattern) }),
  ]);
  const trace = v.object({
    name: text,
    start: number,
    end: number,
    decimals: whole(22),
    closed: patterns,
    open: v.optional(patterns),
    valued: texts,
    observed: texts,
    calendar: v.optional(
      v.object({ origin: number, unit: v.pipe(number, v.gtValue(0)), hasDates: v.boolean(), zone: v.optional(number) }),
    ),
    parameters: v.optional(terms),
    seed: v.optional(number),
    hints: v.optional(
      v.object({
        title: text,
        hidden: v.optional(patterns),
        order: text,
        panels: v.optional(v.array(panel)),
        controls: v.optional(v.array(control)),
      }),
    ),
    replay: v.optional(
      v.object({
        sources: v.array(v.object({ name: v.string(), text: v.string() })),
        settings: terms,
        propertySettings: v.optional(terms),
        until: v.optional(number),
        only: v.optional(patterns),
      }),
    ),
  });
  return {
    trace,
    input: trace,
    state: v.object({ name: v.string(), arity: whole(65_535), rows: whole(2 ** 31 - 1) }),
    rows: v.object({ count: whole(BLOCK_ROWS), args: v.array(v.unknown()) }),
    end: v.object({ lines: number }),
  };
}
