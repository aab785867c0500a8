import { FIRST_SYMBOL, isUsableNumber, type Code, type TermTable } from '../../core/term-table.js';
import type { Term } from '../../core/term.js';
import { isRecord, isTerm } from './schema.js';

/** A column as JSON. */
export type Column =
  | readonly number[]
  /** `{"terms": ["ann", "bo"], "at": [0, 1, 1]}` is ann, bo, bo. */
  | { readonly terms: readonly Term[]; readonly at: readonly number[] }
  /** `{"repeat": [0, 1], "times": [3, 2]}` is 0, 0, 0, 1, 1. */
  | { readonly repeat: Column; readonly times: readonly number[] }
  /** `{"cycle": [4, 5], "period": 2}` is 4, 5, 4, 5 and so on. */
  | { readonly cycle: Column; readonly period: number };

/** Shorter columns are left plain, which is easier to read. */
const PLAIN_LENGTH = 16;
/** Each `repeat` or `cycle` that we write at least halves the length, so a block never needs more. */
const DEEPEST = 20;

export function encodeColumn(codes: Float64Array, terms: TermTable): Column {
  if (codes.length > PLAIN_LENGTH) {
    const runs = findRuns(codes);
    if (runs) return { repeat: encodeColumn(Float64Array.from(runs.values), terms), times: runs.times };
    const period = findPeriod(codes);
    if (period) return { cycle: encodeColumn(codes.subarray(0, period), terms), period };
  }
  // JSON.stringify is slower over an array that was made with holes.
  const numbers: number[] = [];
  for (let i = 0; i < codes.length; i++) {
    if (codes[i] >= FIRST_SYMBOL) return encodeTerms(codes, terms);
    numbers.push(codes[i]);
  }
  return numbers;
}

function findRuns(codes: Float64Array): { values: Code[]; times: number[] } | undefined {
  let count = 1;
  for (let i = 1; i < codes.length; i++) if (codes[i] !== codes[i - 1] && ++count * 3 > codes.length) return undefined;
  const values: Code[] = [];
  const times: number[] = [];
  for (let from = 0, to = 1; from < codes.length; from = to++) {
    while (to < codes.length && codes[to] === codes[from]) to++;
    times.push(to - from);
    values.push(codes[from]);
  }
  return { values, times };
}

function findPeriod(codes: Float64Array): number | undefined {
  const period = codes.indexOf(codes[0], 1);
  if (period < 0 || period * 2 > codes.length) return undefined;
  for (let i = period; i < codes.length; i++) if (codes[i] !== codes[i - period]) return undefined;
  return period;
}

function encodeTerms(codes: Iterable<Code>, terms: TermTable): Column {
  const positions = new Map<Code, number>();
  const at: number[] = [];
  for (const code of codes) {
    let position = positions.get(code);
    if (position === undefined) positions.set(code, (position = positions.size));
    at.push(position);
  }
  return { terms: [...positions.keys()].map((code) => terms.decode(code)), at };
}

export class ColumnDecoder {
  constructor(
    private readonly terms: TermTable,
    private readonly nesting: number,
  ) {}

  /** Fills `into`, and tells whether the value was a column of just that length. */
  decode(column: unknown, into: Float64Array, depth: number = 0): boolean {
    if (Array.isArray(column)) return decodeNumbers(column, into);
    if (!isRecord(column) || depth > DEEPEST) return false;
    if ('terms' in column) return this.decodeTerms(column, into);
    return 'repeat' in column ? this.decodeRuns(column, into, depth) : this.decodeCycle(column, into, depth);
  }

  private decodeTerms({ terms, at }: Record<string, unknown>, into: Float64Array): boolean {
    if (!Array.isArray(terms) || !terms.every((term) => isTerm(term, this.nesting))) return false;
    if (!Array.isArray(at) || !decodeNumbers(at, into)) return false;
    const codes = (terms as Term[]).map((term) => this.terms.encode(term));
    for (let i = 0; i < into.length; i++) {
      if (codes[into[i]] === undefined) return false;
      into[i] = codes[into[i]];
    }
    return true;
  }

  private decodeRuns({ repeat, times }: Record<string, unknown>, into: Float64Array, depth: number): boolean {
    if (!Array.isArray(times) || !times.every((count) => Number.isInteger(count) && count > 0)) return false;
    const values = new Float64Array(times.length);
    if (!this.decode(repeat, values, depth + 1)) return false;
    let filled = 0;
    for (let i = 0; i < values.length; i++) into.fill(values[i], filled, (filled += times[i]));
    return filled === into.length;
  }

  private decodeCycle({ cycle, period }: Record<string, unknown>, into: Float64Array, depth: number): boolean {
    if (typeof period !== 'number' || !Number.isInteger(period) || period < 1 || period > into.length) return false;
    if (!this.decode(cycle, into.subarray(0, period), depth + 1)) return false;
    for (let filled = period; filled < into.length; filled *= 2) into.copyWithin(filled, 0, filled);
    return true;
  }
}

function decodeNumbers(values: readonly unknown[], into: Float64Array): boolean {
  if (values.length !== into.length) return false;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (typeof value !== 'number' || !isUsableNumber(value)) return false;
    into[i] = value + 0;
  }
  return true;
}
