import { positionsOf } from '../analysis/equilibria/problem.js';
import type { EquilibriaResult, Equilibrium, StationaryPoint } from '../analysis/equilibria/result.js';
import { searchEquilibria, type EquilibriaOptions } from '../analysis/equilibria/search.js';
import { recordsAsCsv } from '../experiment/tables.js';
import { drawEquilibria as drawChart } from '../figure/draw-equilibria.js';
import type { FigureOptions } from './figure-options.js';
import type { LoadedFile } from './load.js';
import { toAtom } from './text.js';

export { searchEquilibria };
export type { EquilibriaOptions, EquilibriaResult, Equilibrium, StationaryPoint };

export interface EquilibriaFigureOptions extends FigureOptions {
  /** The states to draw, such as `level(x1)` or `level(_)`. */
  readonly states?: readonly string[];
}

/** The values that one step of a model's difference equations leaves unchanged, and the stationary points of its run. */
export function equilibria(file: LoadedFile, options: EquilibriaOptions = {}): EquilibriaResult {
  for (const search = searchEquilibria(file, options); ;) {
    const { done, value } = search.next();
    if (done) return value;
  }
}

/** The states of a result that some patterns pick. */
export function statesIn({ run }: EquilibriaResult, patterns?: readonly string[]): string[] {
  const names = Object.keys(run);
  const picked = patterns?.flatMap((pattern) => positionsOf(pattern, names.map(toAtom)));
  return picked ? [...new Set(picked)].map((at) => names[at]) : names;
}

/** The equilibria against the parameter that was varied, as the text of an SVG file. */
export function drawEquilibria(result: EquilibriaResult, options: EquilibriaFigureOptions = {}): string {
  return drawChart(result, { ...options, states: options.states && statesIn(result, options.states) });
}

/** The tables and the figure that `leadsto equilibria -o` writes, by their files' names. */
export function equilibriaFiles(
  result: EquilibriaResult,
  options?: EquilibriaFigureOptions,
): Record<string, string | undefined> {
  const rows = result.equilibria.flatMap(({ settings, values, stable, radius, residual, continuum }, i) =>
    Object.entries(values).map(([state, value]) => ({
      ...{
        equilibrium: i + 1,
        ...(result.vary && { parameter: result.vary.name, setting: settings![result.vary.name] }),
      },
      ...{ stable, continuum: continuum?.dimension ?? 0, radius, residual, state, value },
    })),
  );
  return {
    'equilibria.json': `${JSON.stringify(result, undefined, 2)}\n`,
    'equilibria.csv': recordsAsCsv(rows),
    'stationary-points.csv': recordsAsCsv(result.stationaryPoints),
    'equilibria.svg': result.vary && drawEquilibria(result, options),
  };
}
