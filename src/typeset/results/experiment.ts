import { fail } from '../../core/diagnostic.js';
import { formatTerm, type Term } from '../../core/term.js';
import { counted } from '../../core/text.js';
import type { ExperimentResult } from '../../experiment/findings.js';
import { plainVerdict } from '../../experiment/plan.js';
import type { ConditionSummary, MeasureSummary, PropertySummary } from '../../experiment/summary.js';
import { numeric, table, titled, type Column, type Table, type Text } from '../document.js';
import { termBox, variableBox } from '../formula/names.js';
import { run, SPACE } from '../math/box.js';
import {
  decimalsFor,
  intervalBox,
  intervalCell,
  MISSING,
  numberCell,
  percent,
  probabilityCell,
  roundedBox,
  withSpread,
} from './rounding.js';

export type ExperimentFindings = Pick<ExperimentResult, 'conditions' | 'across' | 'contrasts' | 'confidence'>;

/** Beyond this, a table is no longer one for a paper. */
const MOST_CONDITIONS = 2000;

/** The columns that tell conditions apart. */
interface Keys {
  readonly columns: readonly Column[];
  cellsOf(summary: ConditionSummary): Text[];
  /** The same on one line. */
  nameOf(summary: ConditionSummary): Text;
}

export function experimentTables(findings: ExperimentFindings): Record<string, Table[]> {
  const { conditions } = findings;
  if (conditions.length > MOST_CONDITIONS) {
    fail(
      'too-many-conditions',
      `The experiment has ${conditions.length} conditions, and a typeset table takes ${MOST_CONDITIONS}.`,
      {
        suggestion: 'Draw it with leadsto plot --measure, or read summary.csv.',
      },
    );
  }
  const keys = keysOf(conditions);
  return {
    measures: measuresTable(findings, keys),
    properties: propertiesTable(findings, keys),
    contrasts: contrastsTable(findings, keys),
    claims: claimsTable(findings, keys),
    across: acrossTable(findings),
  };
}

function keysOf(conditions: readonly ConditionSummary[]): Keys {
  const varied = Object.keys(conditions[0].condition.point);
  const labels = (['variant', 'member'] as const).filter((field) =>
    conditions.some(({ condition }) => condition[field] !== undefined),
  );
  // Sampled values have all of a float's digits. They keep as many as it takes to tell them apart.
  const digitsOf = (name: string): number => {
    const values = [...new Set(conditions.map(({ values }) => values[name]))].filter(
      (value) => typeof value === 'number',
    );
    if (values.every((value) => Number(value.toPrecision(9)) === value)) return 9;
    return (
      [4, 5, 6, 7, 8].find(
        (digits) => new Set(values.map((value) => value.toPrecision(digits))).size === values.length,
      ) ?? 9
    );
  };
  const digits = varied.map(digitsOf);
  const valueOf = (value: Term, i: number): Text =>
    typeof value === 'number'
      ? numberCell(value, undefined, digits[i])
      : [typeof value === 'string' ? value : formatTerm(value)];
  const cellsOf = ({ condition, values }: ConditionSummary): Text[] => [
    ...labels.map((field) => [condition[field] ?? '']),
    ...varied.map((name, i) => valueOf(values[name], i)),
  ];
  return {
    columns: [
      ...titled(...labels.map((field) => (field === 'variant' ? 'Variant' : 'Model'))),
      ...varied.map((name) => ({
        title: [variableBox(name)],
        isNumeric: typeof conditions[0].values[name] === 'number',
      })),
    ],
    cellsOf,
    nameOf: (summary) =>
      cellsOf(summary).flatMap((cell, i) => [
        ...(i > 0 ? [', '] : []),
        ...(i < labels.length ? cell : [variableBox(varied[i - labels.length]), ' = ', ...cell]),
      ]),
  };
}

/** A row for each condition, or a column for each where there are fewer of them than of outcomes. */
function outcomesTable(
  conditions: readonly ConditionSummary[],
  keys: Keys,
  what: string,
  caption: Text,
  outcomes: readonly (readonly [name: string, cells: readonly Text[]])[],
): Table[] {
  if (outcomes.length === 0) return [];
  const runs = conditions.map(({ runs, errors }) => runs - errors);
  const isEven = runs.every((count) => count === runs[0]);
  const failed = conditions.reduce((sum, { errors }) => sum + errors, 0);
  const all = isEven ? outcomes : [['Runs', runs.map((count) => numberCell(count, 0))] as const, ...outcomes];
  const notes = [
    isEven &&
      runs[0] > 1 &&
      (conditions.length > 1 ? ` Each condition has ${runs[0]} runs.` : ` There are ${runs[0]} runs.`),
    failed > 0 && ` This leaves out ${counted(failed, 'run')} that ended in an error.`,
  ].filter((note) => note !== false);
  if (conditions.length < outcomes.length || keys.columns.length === 0) {
    const columns = [
      ...titled(what),
      ...numeric(...conditions.map((each) => (keys.columns.length > 0 ? keys.nameOf(each) : 'Result'))),
    ];
    return table({
      caption: [...caption, ...notes],
      keys: 1,
      columns,
      rows: all.map(([name, cells]) => ({ cells: [[name], ...cells] })),
    });
  }
  const rows = conditions.map((summary, i) => ({
    cells: [...keys.cellsOf(summary), ...all.map(([, cells]) => cells[i])],
  }));
  return table({
    caption: [...caption, ...notes],
    keys: keys.columns.length,
    columns: [...keys.columns, ...numeric(...all.map(([name]) => name))],
    rows,
  });
}

const median = (values: readonly number[]): number | undefined => values.toSorted((a, b) => a - b)[values.length >> 1];

/** One measure has the same decimals throughout, unless that would hide a value that is far smaller than the others. */
function decimalsOf(summaries: readonly MeasureSummary[]): (summary: MeasureSummary) => number | undefined {
  const spreadOf = ({ sd = 0, mean = 0 }: MeasureSummary): number => (sd > Math.abs(mean) * 1e-10 ? sd : 0);
  const means = summaries.flatMap(({ mean }) => mean ?? []);
  const largest = means.reduce((most, mean) => Math.max(most, Math.abs(mean)), 0);
  const range = means.reduce((a, b) => Math.max(a, b), -Infinity) - means.reduce((a, b) => Math.min(a, b), Infinity);
  const significant = Math.max(decimalsFor(largest / 10) ?? 0, range > largest * 1e-10 ? decimalsFor(range)! : 0, 0);
  const exact = [0, 1, 2, 3].find(
    (decimals) =>
      decimals <= significant + 1 &&
      means.every((mean) => Math.abs(Number(mean.toFixed(decimals)) - mean) <= Math.abs(mean) * 1e-10),
  );
  const shared = decimalsFor(median(summaries.map(spreadOf).filter((spread) => spread > 0))) ?? exact ?? significant;
  return (summary) => {
    const size = Math.max(Math.abs(summary.mean ?? 0), spreadOf(summary));
    return size > 0 && size < 10 ** -shared ? decimalsFor(spreadOf(summary) || size) : shared;
  };
}

function measuresTable({ conditions }: ExperimentFindings, keys: Keys): Table[] {
  const isRepeated = conditions.some(({ measures }) => measures.some(({ n }) => n > 1));
  const has = { gaps: false, few: false, terms: false };
  const outcomes = conditions[0].measures.map(({ name }, i) => {
    const decimalsIn = decimalsOf(conditions.map(({ measures }) => measures[i]));
    const cells = conditions.map(({ measures, runs, errors }): Text => {
      const { n, mean, sd, first } = measures[i];
      if (mean === undefined) {
        has.gaps ||= first === undefined;
        has.terms ||= first !== undefined && runs > 1;
        return [first === undefined ? MISSING : termBox(first)];
      }
      const decimals = decimalsIn(measures[i]);
      const value =
        sd === undefined
          ? roundedBox(mean, decimals)
          : withSpread(roundedBox(mean, decimals), roundedBox(sd, decimals));
      has.few ||= n < runs - errors;
      return n < runs - errors ? [value, ', ', variableBox('n'), `\u00a0=\u00a0${n}`] : [value];
    });
    return [name, cells] as const;
  });
  const caption = [
    isRepeated ? 'The mean of each measure, with its standard deviation in brackets.' : 'The value of each measure.',
    ...(has.few ? [' Where only some runs have a value, ', variableBox('n'), ' is their number.'] : []),
    ...(has.terms ? [' A value that is no number is that of the first run.'] : []),
    ...(has.gaps ? [' A dash marks a measure without a value.'] : []),
  ];
  return outcomesTable(conditions, keys, 'Measure', caption, outcomes);
}

function propertiesTable({ conditions, confidence }: ExperimentFindings, keys: Keys): Table[] {
  const all = conditions.flatMap(({ properties }) => properties);
  const isRepeated = all.some(({ n }) => n > 1);
  // Enough decimals that one run in all of them shows.
  const decimals = Math.max(2, Math.ceil(Math.log10(all.reduce((most, { n }) => Math.max(most, n), 1))));
  const cellOf = ({ n, holds, vacuous, share, low, high }: PropertySummary): Text => {
    if (n === 0) return [MISSING];
    const mark = vacuous > 0 ? ['†'] : [];
    if (!isRepeated) return [holds > 0 ? 'holds' : 'fails', ...mark];
    return [run([roundedBox(share!, decimals), intervalBox(low, high, decimals)], { gap: SPACE }), ...mark];
  };
  const caption = [
    isRepeated
      ? `The share of runs in which each property holds, with its ${percent(confidence)} Wilson interval.`
      : 'The verdict on each property.',
    ...(all.some(({ vacuous }) => vacuous > 0)
      ? [` A dagger marks one that holds vacuously${isRepeated ? ' in some runs' : ''}.`]
      : []),
  ];
  const outcomes = conditions[0].properties.map(
    ({ name }, i) => [name, conditions.map(({ properties }) => cellOf(properties[i]))] as const,
  );
  return outcomesTable(conditions, keys, 'Property', caption, outcomes);
}

function contrastsTable({ conditions, contrasts, confidence }: ExperimentFindings, keys: Keys): Table[] {
  const rows = contrasts.flatMap((contrast, i) => {
    const { condition, baseline, measure, n, difference, low, high, d, pAdjusted } = contrast;
    const decimals = decimalsFor((high! - low!) / 2);
    const cells = [
      [measure],
      numberCell(n, 0),
      numberCell(difference, decimals),
      intervalCell(low, high, decimals),
      numberCell(d, 2),
      probabilityCell(pAdjusted),
    ];
    const heading = [...keys.nameOf(conditions[condition - 1]), ' against ', ...keys.nameOf(conditions[baseline - 1])];
    return contrasts[i - 1]?.condition === condition ? [{ cells }] : [{ heading }, { cells }];
  });
  const [d, p] = [variableBox('d'), variableBox('p')];
  const caption = [
    ...[
      'Each condition less its baseline, over pairs of runs with the same seed. ',
      d,
      " is Cohen's effect size for pairs. ",
      p,
    ],
    " is from Student's paired test for a measure and McNemar's test for a property, adjusted by Holm's method.",
  ];
  return table({
    caption,
    keys: 1,
    rows,
    columns: [...titled('Outcome'), ...numeric('Pairs', 'Difference', `${percent(confidence)} interval`, [d], [p])],
  });
}

function claimsTable({ conditions }: ExperimentFindings, keys: Keys): Table[] {
  const rows = conditions[0].claims.flatMap(({ claim: { property, bound, share, confidence } }, i) => [
    { heading: [`${property} holds in ${bound} ${percent(share)} of runs, with ${percent(confidence)} confidence`] },
    ...conditions.map((summary) => {
      const { decision, runs, holding } = summary.claims[i];
      return { cells: [...keys.cellsOf(summary), [decision], numberCell(runs, 0), numberCell(holding, 0)] };
    }),
  ]);
  const caption = [
    'The decision on each claim, by a sequential test, with the runs that it read and those in which the property holds.',
  ];
  return table({ caption, rows, columns: [...keys.columns, ...titled('Decision'), ...numeric('Runs', 'Holds')] });
}

function acrossTable({ across }: ExperimentFindings): Table[] {
  const rows = across.map(({ property, verdict, runs }) => {
    const shown = !verdict ? 'not checked' : verdict === 'vacuous' ? 'holds vacuously' : plainVerdict(verdict);
    return { cells: [[property], [shown], numberCell(runs, 0)] };
  });
  return table({
    caption: ['The verdict on each property that compares runs.'],
    rows,
    columns: [...titled('Property', 'Verdict'), ...numeric('Runs')],
  });
}
