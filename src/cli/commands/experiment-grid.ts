import { printable } from '../../core/text.js';
import { columnsOf } from '../../trace/text-width.js';
import { paint } from '../output.js';

export interface GridCell {
  readonly text: string;
  readonly style?: Parameters<typeof paint>[0];
}

export interface Grid {
  /** An empty row is a blank line. */
  readonly rows: readonly (readonly GridCell[])[];
  /** How many columns at the left name the rows. Each block repeats them. */
  readonly heads: number;
}

const GAP = 2;
/** A column of names is never squeezed below this. */
const LEAST_NAME_WIDTH = 22;

/**
 * A grid's lines, within a width. Where it is too wide, the longest names get lines of their own if that is enough,
 * and otherwise the columns are cut into blocks, one below another. No text is ever shortened.
 */
export function gridLines({ rows, heads }: Grid, width: number): string[] {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => columnsOf(row[column]?.text ?? ''))) + GAP);
  const sum = (columns: readonly number[]): number => columns.reduce((total, column) => total + widths[column], 0);
  const all = widths.map((_, column) => column);
  const [left, body] = [all.slice(0, heads), all.slice(heads)];
  const room = width + GAP - sum(body);
  if (heads === 1 && widths[0] > room) {
    const most = room >= LEAST_NAME_WIDTH + GAP ? room : Math.floor(width / 2);
    widths[0] = Math.max(0, ...rows.map((row) => columnsOf(row[0]?.text ?? '') + GAP).filter((each) => each <= most));
  }
  const blocks: number[][] = [[]];
  for (const column of body) {
    const block = blocks[blocks.length - 1];
    if (block.length > 0 && sum([...left, ...block, column]) > width + GAP) blocks.push([column]);
    else block.push(column);
  }
  return blocks.flatMap((block, i) => [
    ...(i > 0 ? [''] : []),
    ...rows.flatMap((row) => rowLines(row, [...left, ...block], widths)),
  ]);
}

function rowLines(row: readonly GridCell[], columns: readonly number[], widths: readonly number[]): string[] {
  if (row.length === 0) return [''];
  const cells = columns.map((column) => {
    const { text, style } = row[column];
    const padding = widths[column] - columnsOf(text);
    const shown = style && text ? paint(style, printable(text)) : printable(text);
    return padding >= GAP ? shown + ' '.repeat(padding) : `${shown}\n${' '.repeat(widths[column])}`;
  });
  return cells.join('').trimEnd().split('\n');
}
