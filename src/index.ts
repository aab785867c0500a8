// The library, for Node and the browser. Every name here is public for good: see docs/library.md.
export { convertClassic } from './classic/convert.js';
export { formatDiagnostic, LeadstoError, type Diagnostic, type Source, type Span } from './core/diagnostic.js';
export type { Limits } from './core/limits.js';
export type { Pattern } from './core/pattern.js';
export { formatTerm, type Atom, type Compound, type Term } from './core/term.js';
export type { Time } from './core/time.js';
export { SimulationError } from './engine/options.js';
export type { FeedOptions } from './engine/simulation.js';
export type { ExperimentResult, ExperimentRun } from './experiment/run-experiment.js';
export type { Explanation } from './explain/explanation.js';
export { formatExplanation } from './explain/format.js';
export { check, checkReport, formatJUnit, type CheckOptions, type CheckReport } from './library/check.js';
export { compile, type CompiledFile } from './library/compile.js';
export { draw, type DrawOptions } from './library/draw.js';
export { drawResults, type ChartOptions } from './library/draw-results.js';
export {
  drawEquilibria,
  equilibria,
  equilibriaFiles,
  type EquilibriaOptions,
  type EquilibriaResult,
  type Equilibrium,
  type StationaryPoint,
} from './library/equilibria.js';
export { runExperiment, type ExperimentOptions } from './library/experiment.js';
export { explain, type ExplainOptions } from './library/explain.js';
export type { FigureOptions } from './library/figure-options.js';
export { drawFit, fit, fitFiles, type FitOptions, type FitResult } from './library/fit.js';
export { LanguageService, type EditorFiles } from './library/language-service.js';
export { lint } from './library/lint.js';
export { load, type LoadedFile } from './library/load.js';
export { drawMargin, drawTree, marginOverTime, type MarginStep } from './library/margins.js';
export { convertMatrices, roleMatrices } from './library/matrices.js';
export { measure, type MeasureOptions } from './library/measure.js';
export { profile, type Profile, type ProfilePart } from './library/profile.js';
export { atomsAt, intervals, truthAt, valueAt, values, type TimedValue } from './library/query.js';
export {
  drawSearch,
  search,
  type Boundaries,
  type Falsification,
  type SearchOptions,
  type SearchResult,
} from './library/search.js';
export {
  drawSensitivity,
  sensitivity,
  sensitivityFiles,
  type SensitivityOptions,
  type SensitivityResult,
} from './library/sensitivity.js';
export { simulate, simulateFamily, type FamilyOptions, type RunOptions } from './library/simulate.js';
export { start, type Run } from './library/step.js';
export { readTraces, writeTraces } from './library/traces.js';
export { typeset, typesetResults, type TypesetOptions, type TypesetResultsOptions } from './library/typeset.js';
export type { Settings } from './model/experiment.js';
export type { LoadOptions, Parameter } from './model/specification.js';
export type { Reading, TraceReadOptions, TraceWriteOptions } from './trace/options.js';
export { firstDifference, type Difference } from './trace/queries.js';
export type { Truth } from './trace/table.js';
export type { Interval, Trace } from './trace/trace.js';
export type { CheckResult, Example } from './ttl/result.js';
