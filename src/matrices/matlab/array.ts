import { fail, positionOf, type Span } from '../../core/diagnostic.js';

/** A number, with the place where it was written. */
export interface Cell {
  readonly value: number;
  readonly span: Span;
}

export type Shape = readonly [rows: number, columns: number, pages: number];

/** MATLAB's array, of up to three dimensions. Its cells go down each column in turn. */
export interface Matrix {
  readonly shape: Shape;
  readonly cells: readonly Cell[];
  /** As an index, it picks the cells at which it is not 0. */
  readonly isMask?: boolean;
}

/** The positions along one dimension, from 0. */
export type Index = readonly number[];

const MOST_CELLS = 4_000_000;

export function refuse(message: string, span: Span, suggestion?: string): never {
  fail('matrix-unreadable', message, { span, suggestion });
}

export function build(shape: Shape, span: Span, cellAt: (row: number, column: number, page: number) => Cell): Matrix {
  const [rows, columns, pages] = shape;
  if (!shape.every((size) => Number.isInteger(size) && size >= 0)) refuse('a size must be a whole number', span);
  if (rows * columns * pages > MOST_CELLS) refuse(`${formatShape(shape)} is too large for a role matrix`, span);
  const cells = Array.from({ length: rows * columns * pages }, (_, i) =>
    cellAt(i % rows, Math.floor(i / rows) % columns, Math.floor(i / (rows * columns))),
  );
  return { shape, cells };
}

export function cellOf({ shape, cells }: Matrix, row: number, column = 0, page = 0): Cell | undefined {
  const isInside = row < shape[0] && column < shape[1] && page < shape[2];
  return isInside ? cells[row + shape[0] * (column + shape[1] * page)] : undefined;
}

export function rowVector(values: readonly number[], span: Span): Matrix {
  return { shape: [1, values.length, 1], cells: values.map((value) => ({ value, span })) };
}

export function formatShape([rows, columns, pages]: Shape): string {
  return `${rows} × ${columns}${pages === 1 ? '' : ` × ${pages}`}`;
}

export function transpose(matrix: Matrix, span: Span): Matrix {
  const [rows, columns, pages] = matrix.shape;
  if (pages !== 1) refuse('an array with pages cannot be transposed', span);
  return build([columns, rows, 1], span, (row, column) => cellOf(matrix, column, row)!);
}

/** Joins arrays along a dimension: 0 puts them under each other, 1 side by side, and 2 behind each other. */
export function concatenate(dimension: number, given: readonly Matrix[], span: Span): Matrix {
  const parts = given.filter(({ cells }) => cells.length > 0);
  if (parts.length < 2) return parts[0] ?? { shape: [0, 0, 1], cells: [] };
  if (dimension === 1 && parts.every(({ cells }) => cells.length === 1))
    return { shape: [1, parts.length, 1], cells: parts.map(({ cells }) => cells[0]) };
  const across = (part: Matrix): string => part.shape.with(dimension, 0).join();
  // The odd one out is to blame, even if it is the first.
  const usual = across(parts[0]) === across(parts[1]) || parts.length < 3 ? parts[0] : parts[2];
  const odd = parts.findIndex((part) => across(part) !== across(usual));
  if (odd >= 0) refuseMisfit(dimension, parts, odd, usual);
  const total = parts.reduce((sum, { shape }) => sum + shape[dimension], 0);
  if ((total * usual.cells.length) / usual.shape[dimension] > MOST_CELLS) refuse('it is too large', span);
  const owners = parts.flatMap((part) => Array.from({ length: part.shape[dimension] }, (_, i) => [part, i] as const));
  return build(usual.shape.with(dimension, total) as unknown as Shape, span, (...place) => {
    const [part, within] = owners[place[dimension]];
    place[dimension] = within;
    return cellOf(part, ...place)!;
  });
}

function refuseMisfit(dimension: number, parts: readonly Matrix[], odd: number, usual: Matrix): never {
  const { shape, cells } = parts[odd];
  const { span } = cells[0];
  if (dimension > 0) {
    const noun = dimension === 1 ? 'part' : 'page';
    const other = `${noun} ${parts.indexOf(usual) + 1} is ${formatShape(usual.shape)}`;
    const row = shape[0] === usual.shape[0] ? '' : `, so only one has a row ${Math.min(shape[0], usual.shape[0]) + 1}`;
    refuse(`${noun} ${odd + 1} is ${formatShape(shape)}, and ${other}${row}`, span);
  }
  const rowOf = (part: number): number => parts.slice(0, part).reduce((sum, each) => sum + each.shape[0], 1);
  const other = `row ${rowOf(parts.indexOf(usual))}, on line ${positionOf(usual.cells[0].span).line},`;
  refuse(
    `row ${rowOf(odd)} has ${shape[1]} ${shape[1] === 1 ? 'entry' : 'entries'}, and ${other} has ${usual.shape[1]}`,
    span,
    'Fill short rows with NaN. A decimal takes a point, since a comma separates entries.',
  );
}

/** Cell by cell. A dimension of size 1 is repeated to fit the other's. */
export function combine(left: Matrix, right: Matrix, span: Span, apply: (x: number, y: number) => number): Matrix {
  const shape = left.shape.map((size, i) => (size === 1 ? right.shape[i] : size)) as unknown as Shape;
  if (right.shape.some((size, i) => size !== 1 && size !== shape[i]))
    refuse(`sizes ${formatShape(left.shape)} and ${formatShape(right.shape)} do not go together`, span);
  const at = (matrix: Matrix, [row, column, page]: number[]): Cell =>
    cellOf(matrix, row % matrix.shape[0], column % matrix.shape[1], page % matrix.shape[2])!;
  return build(shape, span, (...place) => {
    const [x, y] = [at(left, place), at(right, place)];
    const written = left.cells.length > 1 ? x.span : right.cells.length > 1 ? y.span : span;
    return { value: apply(x.value, y.value), span: written };
  });
}

/** The extent that the index at `position`, of `count`, runs over. The last takes in the dimensions after it. */
export function extentAt({ shape }: Matrix, position: number, count: number): number {
  return position < count - 1 ? (shape[position] ?? 1) : shape.slice(position).reduce((a, b) => a * b, 1);
}

export function select(matrix: Matrix, indices: readonly Index[], span: Span): Matrix {
  const extents = indices.map((_, i) => extentAt(matrix, i, indices.length));
  if (indices.some((index, i) => index.some((at) => at >= extents[i])))
    refuse(`an index is outside the ${formatShape(matrix.shape)} array`, span);
  const [rows, columns = [0], pages = [0]] = indices;
  const picked = build([rows.length, columns.length, pages.length], span, (row, column, page) => {
    return matrix.cells[rows[row] + extents[0] * (columns[column] + (extents[1] ?? 1) * pages[page])];
  });
  return indices.length === 1 && matrix.shape[0] === 1 ? transpose(picked, span) : picked;
}

/** `matrix(indices) = value`. As in MATLAB, the array grows to fit, with zeros. */
export function assign(matrix: Matrix, given: readonly Index[], value: Matrix, span: Span): Matrix {
  const wanted = given.reduce((count, { length }) => count * length, 1);
  const sizesOf = (sizes: readonly number[]): string => sizes.filter((size) => size !== 1).join();
  const places = given.map(({ length }) => length);
  const fits = given.length === 1 ? value.cells.length === wanted : sizesOf(places) === sizesOf(value.shape);
  if (value.cells.length !== 1 && !fits)
    refuse(`${formatShape(value.shape)} values do not fit ${places.join(' × ')} places`, span);
  const reach = given.map((index) => index.reduce((most, at) => Math.max(most, at + 1), 0));
  let { shape } = matrix;
  if (given.length > 1) shape = shape.map((size, i) => Math.max(size, reach[i] ?? 1)) as unknown as Shape;
  else if (reach[0] > matrix.cells.length) {
    if (shape[0] > 1 && shape[1] > 1) refuse(`an index is outside the ${formatShape(shape)} array`, span);
    shape = shape[0] > 1 ? [reach[0], 1, 1] : [1, reach[0], 1];
  }
  const isSame = shape.join() === matrix.shape.join();
  const grown = isSame ? matrix : build(shape, span, (...place) => cellOf(matrix, ...place) ?? { value: 0, span });
  const cells = [...grown.cells];
  const [rows, columns = [0], pages = [0]] = given;
  let next = 0;
  for (const page of pages)
    for (const column of columns)
      for (const row of rows)
        cells[row + shape[0] * (column + shape[1] * page)] = value.cells[next++ % value.cells.length];
  return { shape, cells };
}
