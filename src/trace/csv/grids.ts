import { copyInto } from '../../core/columns.js';
import { formatTerm, type Term } from '../../core/term.js';
import type { Sheet } from './sheet.js';
import { argumentOfCell } from './state-names.js';
import { syntaxOf } from './values.js';
import { isMissing } from './words.js';

export const [TIME, END, LINE, FIRST_COLUMN] = [0, 1, 2, 3];

/** The rows of one trace about one subject: for each, its time, its end if it has one, its line and the code in each column. */
export class Grid {
  length = 0;
  cells = new Float64Array(0);

  constructor(
    readonly width: number,
    readonly subject: readonly Term[],
  ) {}

  /** Makes room for a row, and gives the position of its first cell. */
  add(): number {
    const at = this.length++ * this.width;
    if (at === this.cells.length) this.cells = copyInto(new Float64Array(2 * at + 4 * this.width), this.cells);
    return at;
  }

  column(offset: number): Float64Array {
    const column = new Float64Array(this.length);
    for (let row = 0; row < column.length; row++) column[row] = this.cells[row * this.width + offset];
    return column;
  }
}

/** Sorts the rows of a table by their trace, and by the columns that hold arguments. */
export class Grids {
  /** For each trace, its grids by their subjects' text. */
  private readonly traces = [new Map<string, Grid>()];

  constructor(
    private readonly sheet: Sheet,
    private readonly width: number,
  ) {}

  byTrace(): Grid[][] {
    return this.traces.map((grids) => [...new Set(grids.values())]);
  }

  ofRow(): Grid {
    const { sheet } = this;
    const { subjects } = sheet.header;
    const grids = (this.traces[sheet.traceNumber()] ??= new Map());
    const written = subjects.length === 0 ? '' : subjects.map((cell) => `${sheet.scanner.text(cell)}\n`).join('');
    return grids.get(written) ?? this.open(grids, written);
  }

  /** `Ann` and `ANN` may be one subject, so a grid is also kept under what its cells mean. */
  private open(grids: Map<string, Grid>, written: string): Grid {
    const { sheet } = this;
    const subject = sheet.header.subjects.flatMap((cell) => {
      const [text, title] = [sheet.scanner.text(cell), sheet.header.titles[cell]];
      // Mesa's batch runs have rows about the model alone.
      if (isMissing(text) && sheet.header.tool?.hasModelStates && sheet.header.roles.trace !== undefined) return [];
      if (isMissing(text)) sheet.refuse('missing-argument', `its ${title} is missing`);
      return [argumentOfCell(text, title, syntaxOf(sheet))];
    });
    const meant = subject.map((term) => formatTerm(term)).join();
    const grid = grids.get(meant) ?? new Grid(this.width, subject);
    grids.set(meant, grid).set(written, grid);
    return grid;
  }
}
