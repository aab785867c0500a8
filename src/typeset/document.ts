// What is to be printed, in no format yet. A string is plain text, whatever is in it.
import type { Box } from './math/box.js';

export type Inline = string | Box | { readonly kind: 'code'; readonly text: string };

export type Text = readonly Inline[];

export interface Column {
  readonly title: Text;
  readonly isNumeric?: boolean;
}

/** A cell for each column, or a line of text across all of them. */
export type Row = { readonly cells: readonly Text[] } | { readonly heading: Text };

export interface Table {
  readonly kind: 'table';
  readonly caption?: Text;
  readonly columns: readonly Column[];
  readonly rows: readonly Row[];
  /** A table that is too wide goes on in another, which repeats this many of its first columns. */
  readonly keys?: number;
}

/** A rule, a property, or some equations that belong together. */
export interface Statement {
  readonly kind: 'statement';
  /** Such as `Rule contagion`. */
  readonly label?: string;
  readonly informal: Text;
  readonly formulas: readonly Box[];
}

export type Block =
  | { readonly kind: 'heading'; readonly level: 1 | 2; readonly text: string }
  | { readonly kind: 'paragraph'; readonly text: Text; readonly isLeadIn?: boolean }
  /** A drawing in a comment. */
  | { readonly kind: 'verbatim'; readonly lines: readonly string[] }
  | Statement
  | Table;

export interface Document {
  readonly title: string;
  readonly blocks: readonly Block[];
}

export function isFormula(inline: Inline): inline is Box {
  return typeof inline !== 'string' && inline.kind !== 'code';
}

/** Leaves out the columns that are empty, and gives nothing without rows. */
export function table(content: Omit<Table, 'kind'>): Table[] {
  const { columns, rows } = content;
  const isFilled = columns.map((_, i) => rows.some((row) => 'cells' in row && row.cells[i].length > 0));
  const filled = <Item>(items: readonly Item[]): Item[] => items.filter((_, i) => isFilled[i]);
  if (!isFilled.includes(true)) return [];
  return [
    {
      ...content,
      kind: 'table',
      keys: content.keys && filled(columns.slice(0, content.keys)).length,
      columns: filled(columns),
      rows: rows.map((row) => ('cells' in row ? { cells: filled(row.cells) } : row)),
    },
  ];
}

export function titled(...titles: string[]): Column[] {
  return titles.map((title) => ({ title: [title] }));
}

export function numeric(...titles: (string | Text)[]): Column[] {
  return titles.map((title) => ({ title: typeof title === 'string' ? [title] : title, isNumeric: true }));
}

/** Some blocks under a heading, or nothing if there are none. */
export function section(text: string, level: 1 | 2, blocks: readonly Block[]): Block[] {
  return blocks.length > 0 ? [{ kind: 'heading', level, text }, ...blocks] : [];
}

/** A page cannot end inside a row, so a long list takes several. */
export function inChunks<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) => items.slice(i * size, (i + 1) * size));
}

/** A comment as running text. What stands in backticks is code. */
export function textOfComment(comment: string): Text {
  const pieces = comment
    .replace(/\s+/g, ' ')
    .trim()
    .split(/`(?! )([^`|<]+)(?<! )`/);
  return pieces.flatMap((text, i): Inline[] => (i % 2 === 1 ? [{ kind: 'code', text }] : text ? [text] : []));
}

const WIDEST_DRAWING = 60;

/** A comment as paragraphs. One that is indented throughout keeps its lines. */
export function blocksOfComment(comment: string): Block[] {
  const paragraphs = comment.split(/\n\s*?\n/).filter((paragraph) => paragraph.trim());
  return paragraphs.map((paragraph) => {
    const lines = paragraph.split('\n');
    const isDrawing = lines.every((line) => /^ {2}[ -~─-╿]*$/.test(line) && line.length <= WIDEST_DRAWING);
    return isDrawing ? { kind: 'verbatim', lines } : { kind: 'paragraph', text: textOfComment(paragraph) };
  });
}
