// What the three formats share: where formulas break, and how wide a table's columns are.
import { sum } from 'd3';
import { isFormula, type Inline, type Row, type Table, type Text } from '../document.js';
import { widest, type Box } from '../math/box.js';
import { breakLines, type Line } from '../math/lines.js';
import type { Measure } from '../math/measure.js';

export interface WriteOptions {
  /** Of the text, in ems. */
  readonly width: number;
  readonly standalone: boolean;
}

/** In ems. */
export const FORMULA_INDENT = 1.5;
const COLUMN_GAP = 1.35;
/** Tables are in smaller type, whose letters are a little wider than if they were only scaled. */
export const TABLE_SCALE = 0.93;
const CRAMPED_SCALE = 0.82;
/** A title wraps, rather than make a column of numbers wider than this. */
const WIDEST_TITLE = 8;
const NARROWEST_COLUMN = 5;

export interface FittedTable extends Table {
  /** In ems of the table's own type. */
  readonly widths: readonly number[];
  /** Whether a column is narrower than some of its cells. */
  readonly wraps: readonly boolean[];
  /** About how many lines each row has. */
  readonly heights: readonly number[];
  /** Its words fit only in still smaller type, with less space between the columns. */
  readonly isCramped: boolean;
  /** The sum of the widths that would fill the text's width. */
  readonly room: number;
}

export class Layout {
  /** Of a table, in ems of its own type. */
  private readonly tableWidth: number;

  constructor(
    readonly width: number,
    readonly measure: Measure,
  ) {
    this.tableWidth = width / TABLE_SCALE;
  }

  display(formula: Box): Line[] {
    return breakLines(formula, this.width - FORMULA_INDENT, this.measure);
  }

  inline(formula: Box, width = this.width): Line[] {
    return breakLines(formula, width, this.measure);
  }

  widthOf(text: Text): number {
    const of = (inline: Inline): number =>
      isFormula(inline)
        ? this.measure.width(inline)
        : typeof inline === 'string'
          ? this.measure.text(inline) * 1.03
          : inline.text.length * 0.55;
    return sum(text.map(of));
  }

  /** One table that fits the width, or several if it has too many columns of numbers. */
  tables(table: Table): FittedTable[] {
    const natural = table.columns.map(({ title, isNumeric }, i) => {
      const cells = widest(table.rows.map((row) => ('cells' in row ? this.widthOf(row.cells[i]) : 0)));
      return Math.max(cells, Math.min(this.widthOf(title) * 1.03, isNumeric ? WIDEST_TITLE : Infinity)) + 0.1;
    });
    const { keys = table.columns.length } = table;
    const all = [...natural.keys()];
    const spanOf = (columns: readonly number[]): number => sum(columns.map((i) => natural[i] + COLUMN_GAP));
    const roomBeside = (share: number): number =>
      this.tableWidth +
      COLUMN_GAP -
      Math.min(spanOf(all.slice(0, keys)), Math.max(this.tableWidth * share, keys * NARROWEST_COLUMN));
    const piecesIn = (room: number): number[][] => {
      const pieces: number[][] = [[]];
      for (const i of all.slice(keys)) {
        if (pieces.at(-1)!.length > 0 && spanOf([...pieces.at(-1)!, i]) > room) pieces.push([]);
        pieces.at(-1)!.push(i);
      }
      return pieces;
    };
    // As few pieces as can be, and then of about one size.
    let room = roomBeside(0.33);
    const { length } = piecesIn(room);
    while (length > 1 && room > 1 && piecesIn(room - 1).length === length) room--;
    const pieces = piecesIn(room);
    return pieces.map((piece, number) => {
      const shown = [...all.slice(0, keys), ...piece];
      const pick = <Item>(items: readonly Item[]): Item[] => shown.map((i) => items[i]);
      const rows = table.rows.map((row): Row => ('cells' in row ? { cells: pick(row.cells) } : row));
      const caption = table.caption && (number > 0 ? ['The previous table, continued.'] : table.caption);
      return this.fitted({ ...table, caption, columns: pick(table.columns), rows }, pick(natural));
    });
  }

  /** Each column starts with room for its longest word, and the rest goes where it saves the most lines. */
  private fitted(table: Table, natural: readonly number[]): FittedTable {
    const gaps = natural.length - 1;
    const columns = table.columns.map(({ title }, i) => [
      title,
      ...table.rows.flatMap((row) => ('cells' in row ? [row.cells[i]] : [])),
    ]);
    const longest = columns.map((cells, i) =>
      table.columns[i].isNumeric
        ? natural[i]
        : Math.min(natural[i], widest(cells.flat().map((inline) => this.longestWord(inline))) + 0.5),
    );
    const cappedAt = (most: number): number[] =>
      longest.map((width, i) => (table.columns[i].isNumeric ? width : Math.min(width, most)));
    const isCramped =
      sum(cappedAt(Math.max(NARROWEST_COLUMN + 2, this.tableWidth / 5))) > this.tableWidth - COLUMN_GAP * gaps;
    const room = isCramped ? this.width / CRAMPED_SCALE - (COLUMN_GAP / 2) * gaps : this.tableWidth - COLUMN_GAP * gaps;
    let most = room / 2.5;
    while (most > NARROWEST_COLUMN && sum(cappedAt(most)) > room) most -= 0.25;
    const widths = cappedAt(most).map((width) => width * Math.min(1, room / sum(cappedAt(most))));
    // Prose wraps well, unless its column is very narrow. A formula does not.
    const demands = columns.map((cells) =>
      cells.map((cell) => ({ width: this.widthOf(cell), weight: cell.length === 1 && isFormula(cell[0]) ? 4 : 1 })),
    );
    const gainOf = (i: number): number =>
      widths[i] >= natural[i]
        ? 0
        : (widths[i] < room / 5 ? 10 : 1) *
          sum(demands[i].map(({ width, weight }) => (width > widths[i] - 0.1 ? (weight * width) / widths[i] ** 2 : 0)));
    const gains = widths.map((_, i) => gainOf(i));
    while (room - sum(widths) > 0.01 && widest(gains) > 0) {
      const i = gains.indexOf(widest(gains));
      widths[i] = Math.min(natural[i], widths[i] + Math.min(0.5, room - sum(widths)));
      gains[i] = gainOf(i);
    }
    // A line that wraps is seldom full.
    const lines = (text: Text, width: number): number =>
      this.widthOf(text) <= width ? 1 : Math.ceil((1.25 * this.widthOf(text)) / width);
    const linesOf = (row: Row): number =>
      'cells' in row ? widest(row.cells.map((cell, i) => lines(cell, widths[i]))) : lines(row.heading, room) + 0.5;
    return {
      ...table,
      widths,
      wraps: widths.map((width, i) => width < natural[i] || this.widthOf(table.columns[i].title) > width),
      heights: table.rows.map(linesOf),
      isCramped,
      room,
    };
  }

  private longestWord(inline: Inline): number {
    if (!isFormula(inline)) {
      const words = (typeof inline === 'string' ? inline : inline.text).split(/ |(?<=[_/])/);
      return widest(words.map((word) => this.measure.text(word) * 1.1));
    }
    if (inline.kind === 'either') return this.longestWord(inline.broken);
    return 'items' in inline ? widest(inline.items.map((item) => this.longestWord(item))) : this.measure.width(inline);
  }
}
