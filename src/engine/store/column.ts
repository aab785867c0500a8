import { FIRST_SYMBOL } from '../../core/term-table.js';

/** Stands in a column for a value whose computation went wrong. That matters only if the value is ever read. */
export const FAULT = Number.MAX_VALUE;

/** The address of a cell that never has a value. */
export const EMPTY_CELL = 0;

/** What generated code throws on reading such a value. */
export class FaultRead extends Error {}

/** An array that generated code reads by position, where NaN means absent. The code is written for its `form`. */
export interface Column {
  readonly data: Float64Array | Int32Array;
  /** A counting column holds its first value plus the position. */
  readonly form: 'constant' | 'counting' | 'varied';
  readonly hasGaps: boolean;
  readonly hasFaults: boolean;
  readonly hasNames: boolean;
}

/** A shorter column may have a form by chance, and a run with other settings would then need other code. */
const LONG = 64;

export function columnOf(data: Float64Array | Int32Array): Column {
  let isCounting = data.length >= LONG && data instanceof Int32Array;
  let isConstant = data.length >= LONG || data.length <= 1;
  let [hasGaps, hasFaults, hasNames] = [false, false, false];
  for (let i = 0; i < data.length; i++) {
    const value = data[i];
    if (value !== data[0]) isConstant = false;
    if (value !== data[0] + i) isCounting = false;
    if (value < FIRST_SYMBOL || value === Infinity) continue;
    if (value === FAULT) hasFaults = true;
    else if (value === value) hasNames = true;
    else hasGaps = true;
  }
  return { data, form: isConstant ? 'constant' : isCounting ? 'counting' : 'varied', hasGaps, hasFaults, hasNames };
}

/** Which rows of a table belong to each row of the table above it: those from `first[above]` up to the next. */
export interface RowRanges {
  readonly first: Int32Array;
  /** How many rows belong to each. */
  readonly form: 'none' | 'one' | 'any';
  /** Marks the rows above for which the search went wrong. */
  readonly faults: Uint8Array | undefined;
  /** In a recursion, the rows in the order in which they depend on each other. */
  order?: Int32Array;
}
