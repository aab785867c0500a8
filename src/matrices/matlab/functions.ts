import type { Span } from '../../core/diagnostic.js';
import { BUILTINS } from '../../model/builtins.js';
import { build, cellOf, concatenate, refuse, rowVector, transpose, type Matrix, type Shape } from './array.js';

type MatlabFunction = (args: readonly Matrix[], span: Span) => Matrix;

const numbersIn = (args: readonly Matrix[]): number[] => args.flatMap(({ cells }) => cells.map(({ value }) => value));

/** `NaN`, `NaN(3)`, `NaN(7, 5)` and `NaN(size(mb))`. */
function shapeFrom(args: readonly Matrix[], span: Span): Shape {
  const [rows = 1, columns = rows, pages = 1, ...more] = numbersIn(args);
  if (more.some((size) => size !== 1)) refuse('an array has at most three dimensions here', span);
  return [rows, columns, pages];
}

const filled =
  (value: number): MatlabFunction =>
  (args, span) =>
    build(shapeFrom(args, span), span, () => ({ value, span }));

const ofMatrix =
  (apply: (matrix: Matrix, rest: readonly Matrix[], span: Span) => Matrix, mostOthers = 0): MatlabFunction =>
  ([matrix, ...rest], span) =>
    matrix && rest.length <= mostOthers
      ? apply(matrix, rest, span)
      : refuse('the function is not read with this number of arguments', span);

const byCell = (apply: (x: number) => number, isMask = false): MatlabFunction =>
  ofMatrix(({ shape, cells }, _, where) => ({
    shape,
    isMask,
    cells: cells.map(({ value, span }) => {
      // NaN would be taken for an empty cell.
      if (Number.isNaN(apply(value)) && !Number.isNaN(value)) refuse(`this has no real value for ${value}`, where);
      return { value: apply(value), span };
    }),
  }));

/** The functions with which people write out a matrix. */
export const FUNCTIONS: ReadonlyMap<string, MatlabFunction> = new Map(
  Object.entries<MatlabFunction>({
    NaN: filled(NaN),
    nan: filled(NaN),
    Inf: filled(Infinity),
    inf: filled(Infinity),
    pi: filled(Math.PI),
    eps: ([arg], span) => (arg ? refuse('eps is read only without arguments', span) : rowVector([2 ** -52], span)),
    zeros: filled(0),
    ones: filled(1),
    true: filled(1),
    false: filled(0),
    eye: (args, span) => build(shapeFrom(args, span), span, (row, column) => ({ value: Number(row === column), span })),
    horzcat: (args, span) => concatenate(1, args, span),
    vertcat: (args, span) => concatenate(0, args, span),
    cat: ofMatrix((first, parts, span) => {
      const [dimension] = numbersIn([first]);
      if (first.cells.length !== 1 || ![1, 2, 3].includes(dimension)) refuse('cat must start with 1, 2 or 3', span);
      return concatenate(dimension - 1, parts, span);
    }, Infinity),
    repmat: ofMatrix((matrix, times, span) => {
      const [rows, columns, pages] = matrix.shape;
      const [down, across, behind] = shapeFrom(times, span);
      return build([rows * down, columns * across, pages * behind], span, (row, column, page) => {
        return cellOf(matrix, row % rows, column % columns, page % pages)!;
      });
    }, 3),
    reshape: ofMatrix(({ cells }, sizes, span) => {
      const known = numbersIn(sizes).reduce((a, b) => a * b, 1);
      const rest = rowVector([cells.length / known], span);
      const shape = shapeFrom(
        sizes.map((size) => (size.cells.length > 0 ? size : rest)),
        span,
      );
      const fits = shape.every(Number.isInteger) && shape[0] * shape[1] * shape[2] === cells.length;
      return fits ? { shape, cells } : refuse('reshape must keep the number of entries', span);
    }, 3),
    transpose: ofMatrix((matrix, _, span) => transpose(matrix, span)),
    size: ofMatrix(({ shape }, rest, span) => {
      const sizes = rest.length > 0 ? numbersIn(rest).map((dimension) => shape[dimension - 1] ?? 1) : undefined;
      return rowVector(sizes ?? shape.slice(0, shape[2] === 1 ? 2 : 3), span);
    }, 1),
    length: ofMatrix(({ shape, cells }, _, span) => rowVector([cells.length && Math.max(...shape)], span)),
    numel: ofMatrix(({ cells }, _, span) => rowVector([cells.length], span)),
    isnan: byCell((x) => Number(Number.isNaN(x)), true),
    ceil: byCell(Math.ceil),
    ...Object.fromEntries(
      (['sqrt', 'exp', 'log', 'abs', 'floor', 'round', 'sin', 'cos'] as const).map((name) => [
        name,
        byCell(BUILTINS[name].apply),
      ]),
    ),
  }),
);
