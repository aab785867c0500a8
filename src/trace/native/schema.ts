import { isUsableNumber } from '../../core/term-table.js';

export const FORMAT = 'leadsto-trace';
export const VERSION = 1;

/** The most rows on one line, which keeps a line to a megabyte or two. */
export const BLOCK_ROWS = 65_536;

/** Tests a value from a file. `depth` is how much deeper its terms may nest. */
type Shape = (value: unknown, depth: number) => boolean;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The first field that has not its shape. Fields without one pass, so that a version can gain optional ones. */
export function faultyField(
  value: Record<string, unknown>,
  fields: Record<string, Shape>,
  depth: number,
): string | undefined {
  return Object.keys(fields).find((field) => !fields[field](value[field], depth));
}

const text: Shape = (value) => typeof value === 'string';
const number: Shape = (value) => typeof value === 'number' && isUsableNumber(value);
const whole =
  (most: number): Shape =>
  (value) =>
    Number.isInteger(value) && (value as number) >= 0 && (value as number) <= most;
const optional =
  (shape: Shape): Shape =>
  (value, depth) =>
    value === undefined || shape(value, depth);
const oneOf =
  (...choices: string[]): Shape =>
  (value) =>
    choices.includes(value as string);
const either =
  (...shapes: Shape[]): Shape =>
  (value, depth) =>
    shapes.some((shape) => shape(value, depth));
const listOf =
  (shape: Shape): Shape =>
  (value, depth) =>
    Array.isArray(value) && value.every((item) => shape(item, depth));
const mapOf =
  (shape: Shape): Shape =>
  (value, depth) =>
    isRecord(value) && listOf(shape)(Object.values(value), depth);
const record =
  (fields: Record<string, Shape>): Shape =>
  (value, depth) =>
    isRecord(value) && !faultyField(value, fields, depth);

function compoundOf(argument: Shape): Shape {
  return (value, depth) =>
    depth > 0 &&
    isRecord(value) &&
    !('variable' in value) &&
    typeof value.name === 'string' &&
    listOf(argument)(value.args, depth - 1) &&
    (value.args as unknown[]).length > 0;
}

export const isTerm: Shape = either(
  number,
  text,
  compoundOf((value, depth) => isTerm(value, depth)),
);
const pattern: Shape = either(
  number,
  text,
  record({ variable: text }),
  compoundOf((value, depth) => pattern(value, depth)),
);
const patterns = listOf(pattern);
const title = optional(text);

const layer = record({
  kind: oneOf('path', 'marker', 'circle', 'cells'),
  label: title,
  patterns,
  showing: optional(patterns),
});
const panel = either(
  record({ kind: oneOf('timeline', 'curves'), title, axisLabel: title, patterns }),
  record({ kind: oneOf('plane'), title, layers: listOf(layer) }),
  record({ kind: oneOf('graph'), title, nodes: pattern, edges: pattern }),
);

export const TRACE_FIELDS: Record<string, Shape> = {
  name: optional(text),
  start: number,
  end: number,
  decimals: whole(22),
  closed: patterns,
  open: optional(patterns),
  valued: optional(listOf(text)),
  parameters: optional(mapOf(isTerm)),
  seed: optional(number),
  hints: optional(
    record({ title, hidden: optional(patterns), order: optional(text), panels: optional(listOf(panel)) }),
  ),
  replay: optional(
    record({
      sources: listOf(record({ name: text, text })),
      settings: mapOf(isTerm),
      until: optional(number),
      only: optional(patterns),
    }),
  ),
};

export const STATE_FIELDS: Record<string, Shape> = { name: text, arity: whole(65_535), rows: whole(2 ** 31 - 1) };
export const ROWS_FIELDS: Record<string, Shape> = { count: whole(BLOCK_ROWS), args: listOf(() => true) };
export const END_FIELDS: Record<string, Shape> = { lines: number };
