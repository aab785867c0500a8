import { stringify } from 'csv-stringify/browser/esm/sync';
import { formatTerm, type Term } from '../core/term.js';
import type { Settings } from '../model/experiment.js';
import { markFor, textCell } from '../trace/cells.js';
import type { Contrast } from './contrasts.js';
import { conditionAt, variedNames } from './design.js';
import { expectedOf, valuesOf } from './expectations.js';
import {
  plainVerdict,
  type AcrossRecord,
  type Condition,
  type Plan,
  type ScheduledRun,
  type Reporting,
  type RunRecord,
} from './plan.js';
import type { Results } from './results.js';
import type { Schedule } from './schedule.js';
import { summaries, type ConditionSummary } from './summary.js';

type Cell = number | string | boolean | undefined;

interface Column<Row> {
  readonly name: string;
  /** Of two columns with one name, the one with the higher rank gets an underscore after it. */
  readonly rank: number;
  readonly cell: (row: Row) => Cell;
}

/** Columns that scripts count on, those that the user named, and the rest. */
const [PROMISED, NAMED, EXTRA] = [0, 1, 2];

export interface RunRow {
  readonly run: ScheduledRun;
  readonly condition: Condition;
  readonly values: Settings;
  readonly record: RunRecord;
}

/** What a finished experiment came to. */
export interface Findings {
  readonly schedule: Schedule;
  readonly across: readonly AcrossRecord[];
  readonly contrasts: readonly Contrast[];
  readonly reporting: Reporting;
}

/** Every table that the experiment has, by its file's name. Each is made in pieces, when it is read. */
export function tablesOf({ schedule, across, contrasts, reporting }: Findings): Record<string, Iterable<string>> {
  const { plan, hasWarnings } = schedule.results;
  const { confidence, baseline } = reporting;
  const csv = <Row>(columns: readonly Column<Row>[], rows: () => Iterable<Row>): Iterable<string> =>
    csvText(columns, rows, () => isAscii(schedule.results, across));
  return {
    'summary.csv': csv(summaryColumns(plan, hasWarnings), () => summaries(schedule, confidence)),
    ...(plan.claims.length > 0 && { 'claims.csv': csv(claimColumns(plan), () => claimRows(schedule, confidence)) }),
    ...(plan.across.length > 0 && { 'across.csv': csv(acrossColumns(plan), () => across) }),
    ...(baseline && { [CONTRASTS_FILE]: csv(contrastColumns(plan), () => contrastRows(schedule, contrasts)) }),
    'runs.csv': csv(runColumns(plan), () => runRows(schedule)),
  };
}

export const TABLE_FILES = ['runs.csv', 'summary.csv', 'claims.csv', 'across.csv'];
export const CONTRASTS_FILE = 'contrasts.csv';

export function* runRows(schedule: Schedule): Generator<RunRow> {
  for (const run of schedule.runs()) yield runRow(run, schedule.results.recordOf(run.number));
}

function runRow(run: ScheduledRun, record: RunRecord): RunRow {
  return { run, condition: run.condition, values: valuesOf(run.condition, record.defaults), record };
}

function runColumns(plan: Plan): Column<RunRow>[] {
  const vacuousIn = ({ record }: RunRow): string =>
    plan.properties.filter((_, i) => record.verdicts[i] === 'vacuous').join(' ');
  return distinct<RunRow>([
    column('run', EXTRA, ({ run }) => run.number),
    ...conditionColumns(plan),
    column('repeat', EXTRA, ({ run }) => run.repeat),
    column('seed', PROMISED, ({ run }) => run.seed),
    column('status', PROMISED, ({ record }) => (record.error === undefined ? 'ok' : 'error')),
    ...plan.measures.map((name, i) => column<RunRow>(name, NAMED, ({ record }) => termCell(record.measures[i]))),
    ...plan.properties.map((name, i) =>
      column<RunRow>(name, NAMED, ({ record: { verdicts } }) => (verdicts[i] ? plainVerdict(verdicts[i]) : undefined)),
    ),
    ...(plan.properties.length > 0 ? [column('vacuous', EXTRA, vacuousIn)] : []),
    column('message', EXTRA, ({ record }) => record.error ?? record.warning),
  ]);
}

function conditionColumns({ design }: Plan): Column<Pick<RunRow, 'condition' | 'values'>>[] {
  type Row = Pick<RunRow, 'condition' | 'values'>;
  return [
    ...(design.variants.length > 0 ? [column<Row>('variant', EXTRA, ({ condition }) => condition.variant)] : []),
    ...variedNames(design).map((name) => column<Row>(name, NAMED, ({ values }) => termCell(values[name]))),
    ...(design.family ? [column<Row>('model', EXTRA, ({ condition }) => condition.member)] : []),
  ];
}

const MEASURE_FIELDS = ['n', 'mean', 'sd', 'low', 'high', 'min', 'max'] as const;
const PROPERTY_FIELDS = ['holds', 'share', 'low', 'high', 'vacuous'] as const;

function summaryColumns(plan: Plan, hasWarnings: boolean): Column<ConditionSummary>[] {
  const statistic = (
    name: string,
    field: string,
    of: (row: ConditionSummary) => number | undefined,
  ): Column<ConditionSummary> => column(`${name}_${field}`, NAMED, (row) => rounded(of(row)));
  return distinct<ConditionSummary>([
    column('condition', EXTRA, ({ condition }) => condition.index + 1),
    ...conditionColumns(plan),
    column('runs', EXTRA, ({ runs }) => runs),
    column('errors', EXTRA, ({ errors }) => errors),
    ...plan.measures.flatMap((name, i) =>
      MEASURE_FIELDS.map((field) => statistic(name, field, ({ measures }) => measures[i][field])),
    ),
    ...plan.properties.flatMap((name, i) =>
      PROPERTY_FIELDS.map((field) => statistic(name, field, ({ properties }) => properties[i][field])),
    ),
    ...(hasWarnings ? [column<ConditionSummary>('warnings', EXTRA, ({ warnings }) => warnings)] : []),
  ]);
}

type ClaimRow = ConditionSummary & { readonly test: ConditionSummary['claims'][number] };

function* claimRows(schedule: Schedule, confidence: number): Generator<ClaimRow> {
  for (const summary of summaries(schedule, confidence)) for (const test of summary.claims) yield { ...summary, test };
}

function claimColumns(plan: Plan): Column<ClaimRow>[] {
  return distinct<ClaimRow>([
    column('condition', EXTRA, ({ condition }) => condition.index + 1),
    ...conditionColumns(plan),
    ...(['property', 'bound', 'share', 'confidence'] as const).map((name) =>
      column<ClaimRow>(name, PROMISED, ({ test }) => test.claim[name]),
    ),
    column('decision', PROMISED, ({ test }) => test.decision),
    column('runs', PROMISED, ({ test }) => test.runs),
    column('holds', PROMISED, ({ test }) => test.holding),
  ]);
}

type ContrastRow = Pick<RunRow, 'condition' | 'values'> & { readonly contrast: Contrast };

function* contrastRows({ results }: Schedule, contrasts: readonly Contrast[]): Generator<ContrastRow> {
  for (const contrast of contrasts) {
    const condition = conditionAt(results.plan.design, contrast.condition - 1);
    yield { contrast, condition, values: valuesOf(condition, results.defaultsOf(condition.index)) };
  }
}

function contrastColumns(plan: Plan): Column<ContrastRow>[] {
  const plain = (field: 'condition' | 'baseline' | 'measure' | 'note'): Column<ContrastRow> =>
    column(field, PROMISED, ({ contrast }) => contrast[field]);
  return distinct<ContrastRow>([
    plain('condition'),
    plain('baseline'),
    ...conditionColumns(plan),
    plain('measure'),
    ...(['n', 'difference', 'low', 'high', 'd', 'p'] as const).map((field) =>
      column<ContrastRow>(field, PROMISED, ({ contrast }) => rounded(contrast[field])),
    ),
    column('p_adjusted', PROMISED, ({ contrast }) => rounded(contrast.pAdjusted)),
    plain('note'),
  ]);
}

function acrossColumns(plan: Plan): Column<AcrossRecord>[] {
  return [
    column('property', PROMISED, ({ property }) => property),
    column('verdict', PROMISED, ({ verdict }) => (verdict ? plainVerdict(verdict) : 'error')),
    column('vacuous', PROMISED, ({ verdict }) => verdict && verdict === 'vacuous'),
    column('expected', PROMISED, ({ property }) => expectedOf(plan, property).join(' ')),
    column('runs', PROMISED, ({ runs }) => runs),
    column('message', PROMISED, ({ error, warning }) => error ?? warning),
  ];
}

function column<Row>(name: string, rank: number, cell: (row: Row) => Cell): Column<Row> {
  return { name, rank, cell };
}

function distinct<Row>(columns: readonly Column<Row>[]): Column<Row>[] {
  const taken = new Set<string>();
  const names = new Map<Column<Row>, string>();
  for (const each of columns.toSorted((a, b) => a.rank - b.rank)) {
    let { name } = each;
    while (taken.has(name)) name += '_';
    taken.add(name);
    names.set(each, name);
  }
  return columns.map((each) => ({ ...each, name: names.get(each) as string }));
}

/** A name goes without its quotes: a table's reader wants Deep Blue, not 'Deep Blue'. */
function termCell(term: Term | null | undefined): Cell {
  return typeof term === 'object' && term !== null ? formatTerm(term) : (term ?? undefined);
}

/** The last digits of a computed statistic are noise. */
function rounded(value: number | undefined): number | undefined {
  if (value === undefined || Number.isInteger(value)) return value;
  // A condition of one run has the same mean, least and greatest value, and rounding through text is slow.
  if (value !== last.value) Object.assign(last, { value, rounded: Number(value.toPrecision(15)) });
  return last.rounded;
}

const last = { value: 0, rounded: 0 };

/** A table with a column for each field of some records, or nothing if there are none. */
export function recordsAsCsv(records: readonly object[]): string | undefined {
  if (records.length === 0) return undefined;
  type Row = Readonly<Record<string, Cell | null>>;
  const names = [...new Set(records.flatMap(Object.keys))];
  const columns = names.map((name) => column<Row>(name, NAMED, (row) => row[name] ?? undefined));
  return [...csvText(columns, () => records as Row[])].join('');
}

/** Whether all that can reach a table is ASCII, which spares making each table twice to look for anything else. */
function isAscii(results: Results, across: readonly AcrossRecord[]): boolean {
  const { design, measures, properties } = results.plan;
  const { points, ...named } = design;
  return !markFor([JSON.stringify([named, points[0], measures, properties, across])]) && !markFor(results.texts());
}

const MOST_REMEMBERED_TEXTS = 1000;

function* csvText<Row>(
  columns: readonly Column<Row>[],
  rows: () => Iterable<Row>,
  isAscii?: () => boolean,
): Generator<string> {
  if (!isAscii?.()) yield markFor(textsOf(columns, rows()));
  // Numbers need no quotes, and most texts come again and again.
  const quoted = new Map<string, string>();
  const written = (cell: Cell): string => {
    if (typeof cell !== 'string') return cell === undefined ? '' : String(cell);
    if (quoted.size > MOST_REMEMBERED_TEXTS) quoted.clear();
    if (!quoted.has(cell)) quoted.set(cell, stringify([[textCell(cell)]], { eof: false }));
    return quoted.get(cell) as string;
  };
  yield `${columns.map(({ name }) => written(name)).join()}\n`;
  for (const row of rows()) yield `${columns.map(({ cell }) => written(cell(row))).join()}\n`;
}

function* textsOf<Row>(columns: readonly Column<Row>[], rows: Iterable<Row>): Generator<string> {
  yield* columns.map(({ name }) => name);
  for (const row of rows)
    yield columns
      .map(({ cell }) => cell(row))
      .filter((cell) => typeof cell === 'string')
      .join('');
}
