import type { Code } from '../../core/term-table.js';

/** A compiled value. It passes through a typed cell, since a float that a closure returned would be allocated. */
export class Operand {
  constructor(
    private readonly cells: Float64Array,
    private readonly at: number,
    private readonly compute: (() => void) | undefined,
    readonly isConstant = false,
  ) {}

  read(): Code {
    if (this.compute !== undefined) this.compute();
    return this.cells[this.at];
  }
}
