import { FIRST_SYMBOL, indexOfCode, type Code, type TermTable } from './term-table.js';

/** Gives the codes that one table's terms have in another. */
export class Translator {
  private known: Float64Array | undefined = undefined;

  constructor(
    private readonly from: TermTable,
    private readonly into: TermTable,
  ) {}

  translate(code: Code): Code {
    if (code < FIRST_SYMBOL) return code;
    const { from, into } = this;
    const known = (this.known ??= new Float64Array(from.size));
    const index = indexOfCode(code) | 0;
    if (known[index] > 0) return known[index];
    const parts: Code[] = [];
    for (let at = from.offsets[index]; at < from.offsets[index + 1]; at++) parts.push(this.translate(from.parts[at]));
    return (known[index] = parts.length > 0 ? into.compound(parts) : into.encode(from.decode(code)));
  }
}
