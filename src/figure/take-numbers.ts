import { codeOfIndex, FIRST_SYMBOL, indexOfCode, TermTable, type Code } from '../core/term-table.js';
import type { Term } from '../core/term.js';
import { Translator } from '../core/translator.js';
import { HOLE } from './track.js';

/** Which argument of a compound, so deep in a term, leads to its number. */
export type Route = (arity: number, depth: number) => number | undefined;

export interface TakenNumbers {
  /** For each term, the number that was taken out, or NaN. */
  readonly numbers: Float64Array;
  /** For each term, a position that stands for what was left. That of a bare number is 0. */
  readonly stems: Float64Array;
  /** What was left, with HOLE in the number's place. */
  stemAt(position: number): Term;
}

/** Takes the number out of each term. It works on codes, since there may be a million terms and a few stems. */
export function takeNumbers(codes: Float64Array, terms: TermTable, route: Route): TakenNumbers {
  const table = new TermTable();
  const hole = table.encode(HOLE);
  const translator = new Translator(terms, table);
  const { offsets, parts } = terms;
  const scratch: Float64Array[] = [];
  let number: number;
  const replaceNumber = (code: Code, depth: number): Code => {
    if (code < FIRST_SYMBOL) {
      number = code;
      return hole;
    }
    const from = offsets[indexOfCode(code) | 0];
    const arity = terms.partCount(code) - 1;
    const position = arity > 0 ? (route(arity, depth) ?? arity) : arity;
    if (position >= arity) return translator.translate(code);
    const inner = replaceNumber(parts[from + position + 1], depth + 1);
    const stem = (scratch[arity] ??= new Float64Array(arity + 1));
    for (let i = 0; i <= arity; i++) stem[i] = i === position + 1 ? inner : translator.translate(parts[from + i]);
    return table.compound(stem);
  };
  const [stems, numbers] = [new Float64Array(codes.length), codes.slice()];
  for (let row = 0; row < codes.length; row++) {
    if (codes[row] < FIRST_SYMBOL) continue;
    number = NaN;
    stems[row] = indexOfCode(replaceNumber(codes[row], 0));
    numbers[row] = number;
  }
  return { numbers, stems, stemAt: (position) => table.decode(codeOfIndex(position)) };
}
