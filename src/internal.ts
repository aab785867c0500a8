// What the viewer needs beyond the public names. The package does not export this entry, so it may change freely.
export { decodeText } from './core/decode.js';
export { error, fail, formatDiagnostic, placeOf, textOf as textOfSpan } from './core/diagnostic.js';
export type { Diagnostic, Source, Span } from './core/diagnostic.js';
export { parsePattern, parseTerm } from './core/parse-term.js';
export { formatPattern, type Pattern } from './core/pattern.js';
export { TermTable } from './core/term-table.js';
export { equalTerms, formatTerm, signature, type Atom, type Term } from './core/term.js';
export { Resolution } from './core/time.js';

export type { Settings } from './model/experiment.js';
export type { Model } from './model/model.js';
export type { Property } from './model/property.js';
export type { LoadOptions, Parameter, Specification } from './model/specification.js';
export { statesOf } from './model/walk.js';

export { TraceBuilder } from './trace/builder.js';
export { joined } from './trace/native/lines.js';
export { isPacked, unpackTraces } from './trace/packed/traces.js';
export { Table } from './trace/table.js';
export { Trace, type TraceData } from './trace/trace.js';

export {
  DECLARATION_WORDS,
  EXPERIMENT_WORDS,
  JOINING_WORDS,
  PATTERN_WORDS,
  RESERVED_WORDS,
} from './language/syntax/keywords.js';
export { KEYWORDS as SCREAM_KEYWORDS } from './scream/parse.js';
export { withStandardLibrary } from './library/load.js';
export { lintSpecification } from './load/lint.js';
export { modelsOf, runSpecification } from './load/run.js';
export { extensionOf, loadSpecification } from './load/specification.js';
export { readTraces, traceFormatOf, writeTraces } from './load/traces.js';

export { SimulationError } from './engine/options.js';
export { createExplainer, type Explainer, type Explanation } from './explain/explain.js';
export { check, isAcrossTraces, type CheckResult, type Example } from './ttl/check.js';
export { evidenceFor, remarksOn } from './ttl/report/text.js';

export { conditionCount, inputNames, runAt, runCount, runNumber } from './experiment/design.js';
export { expectedOf } from './experiment/expectations.js';
export { makePlan } from './experiment/make-plan.js';
export { runName } from './experiment/names.js';
export { checkable } from './experiment/plan-properties.js';
export type { Plan } from './experiment/plan.js';
export { diagnosticsOf } from './experiment/runner.js';

export type { Column, Page } from './figure/block.js';
export { drawMeasure, usualAxes } from './figure/draw-measure.js';
export { drawTraces, viewOf, type DrawOptions } from './figure/draw.js';
export { arrange, columnTitles, layOut, spanOf, timeAxis, type Layout, type Placed } from './figure/layout.js';
export { USUAL_RUNS, type PageData, type PageFile } from './figure/page-data.js';
export { choosePanels, hintsOf, isTimePanel, type Panel, type Selection } from './figure/panels.js';
export { parseRunTable } from './figure/read-run-table.js';
export type { RunTable } from './figure/run-table.js';
export { allSeries, type Series } from './figure/series.js';
export { element, group } from './figure/svg.js';
export { FONT_FAMILY, formatNumber } from './figure/text.js';
export { DARK, LIGHT } from './figure/theme.js';
export { firstAfter, nextChange, valueAt, withoutValue, withValue } from './figure/track.js';
export type { Track, Window } from './figure/track.js';
