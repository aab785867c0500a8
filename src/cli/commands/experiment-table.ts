import { formatTerm, type Term } from '../../core/term.js';
import { counted } from '../../core/text.js';
import type { AcrossRecord, Plan } from '../../experiment/plan.js';
import type { ClaimTest } from '../../experiment/schedule.js';
import type { ConditionSummary, MeasureSummary, PropertySummary } from '../../experiment/summary.js';
import { holds, unmetAcross, variedNames } from '../../library/study.js';
import { gridLines, type GridCell } from './experiment-grid.js';
import { describeClaim } from './experiment-words.js';

const MARKS = {
  '*': 'vacuous: it holds only because its premise never did',
  '~': 'cut short: it fails only because the run ended before a deadline',
  '!': 'not as expected',
} as const;
type Mark = keyof typeof MARKS;

interface Cell extends GridCell {
  readonly marks?: readonly Mark[];
}

/** One thing that is shown of every condition: its name, and then a cell for each. */
type Field = readonly Cell[];

/** The conditions against the measures, properties and claims, then the properties across runs, then the key. */
export function tableLines(
  plan: Plan,
  conditions: readonly ConditionSummary[],
  across: readonly AcrossRecord[],
  width: number,
): string[] {
  const field = (name: string, cell: (summary: ConditionSummary) => Cell): Field => [
    { text: name },
    ...conditions.map(cell),
  ];
  const outcomes = [
    plan.measures.map((name, i) => field(name, ({ measures, runs }) => measureCell(measures[i], runs))),
    plan.properties.map((name, i) => field(name, ({ properties, runs }) => propertyCell(properties[i], runs))),
    plan.claims.map((claim, i) => field(describeClaim(claim), ({ claims }) => claimCell(claims[i]))),
  ].filter((group) => group.length > 0);
  if (outcomes.length === 0 || conditions.some(({ errors, warnings }) => errors + warnings > 0))
    outcomes.unshift([field('status', statusCell)]);

  const acrossRows = across.map((record) => [{ text: record.property }, acrossCell(plan, record)]);
  const title = `Across ${counted(Math.max(...across.map(({ runs }) => runs)), 'run')}`;
  const parts = [
    fitted(headFields(plan, conditions), outcomes, width),
    across.length > 0
      ? gridLines({ rows: [[{ text: title, style: 'bold' }, { text: '' }], ...acrossRows], heads: 1 }, width)
      : [],
    keyLines(plan, [...outcomes.flat(2), ...acrossRows.flat()]),
  ];
  return parts.filter((lines) => lines.length > 0).flatMap((lines) => [...lines, '']);
}

function headFields({ design }: Plan, conditions: readonly ConditionSummary[]): Field[] {
  const head = (name: string, text: (summary: ConditionSummary) => string | undefined): Field =>
    [name, ...conditions.map(text)].map((each) => ({ text: each ?? '', style: 'bold' }));
  return [
    ...(design.variants.length > 0 ? [head('variant', ({ condition }) => condition.variant)] : []),
    ...variedNames(design).map((name) =>
      head(name, ({ values }) => termText(values[name], design.points.length > 0 ? 4 : 15)),
    ),
    ...(design.family ? [head('model', ({ condition }) => condition.member)] : []),
  ];
}

/** A sweep reads best with a row for each condition, and many properties with a row for each property. */
function fitted(heads: readonly Field[], outcomes: readonly (readonly Field[])[], width: number): string[] {
  const groups = [heads, ...outcomes].filter((group) => group.length > 0);
  const byField = gridLines({ rows: groups.flatMap((group, i) => (i > 0 ? [[], ...group] : group)), heads: 1 }, width);
  if (heads.length === 0) return byField;
  const fields = groups.flat();
  const rows = fields[0].map((_, i) =>
    fields.map((each) => ({ text: each[i].text, style: i === 0 ? ('bold' as const) : each[i].style })),
  );
  const byCondition = gridLines({ rows, heads: heads.length }, width);
  const isOneBlock = byCondition.length === rows.length;
  return isOneBlock || byCondition.length < byField.length / 2 ? byCondition : byField;
}

function statusCell({ runs, errors, warnings }: ConditionSummary): Cell {
  const parts = Object.entries({ error: errors, warning: warnings })
    .filter(([, count]) => count > 0)
    .map(([kind, count]) => (runs === 1 ? kind : `${count}/${runs} ${kind}s`));
  return parts.length === 0 ? { text: 'ok' } : { text: parts.join(', '), style: errors > 0 ? 'red' : 'yellow' };
}

function measureCell({ n, mean, high, first }: MeasureSummary, runs: number): Cell {
  if (mean === undefined)
    return runs > 1 && first !== undefined
      ? { text: typeof first === 'number' ? 'infinite' : 'not a number', style: 'dim' }
      : { text: termText(first, 6) };
  const text = high !== undefined && high > mean ? withMargin(mean, high - mean) : termText(mean, 6);
  return { text: n < runs ? `${text} (n=${n})` : text };
}

function withMargin(mean: number, margin: number): string {
  const isPlain = margin >= 1e-7 && margin <= 1e12;
  return `${toPrecisionOf(margin, mean)} ± ${isPlain ? toPrecisionOf(margin, margin) : margin.toExponential(1)}`;
}

/** A value as far as the second digit of its margin. */
export function toPrecisionOf(margin: number, value: number): string {
  const decimals = Math.max(0, 1 - Math.floor(Math.log10(margin)));
  return decimals > 8 || margin > 1e12 ? termText(value, 6) : value.toFixed(decimals);
}

function termText(term: Term | undefined, digits: number): string {
  if (typeof term !== 'number') return typeof term === 'object' ? formatTerm(term) : (term ?? '-');
  const isWhole = Math.abs(term) >= 10 ** digits && Math.abs(term) < 1e15;
  return String(isWhole ? Math.round(term) : Number(term.toPrecision(digits)));
}

function propertyCell({ n, holds: holding, vacuous, cutShort, unmet }: PropertySummary, runs: number): Cell {
  if (n === 0) return { text: '-' };
  const text = runs > 1 ? `${holding}/${n}` : holding > 0 ? 'holds' : 'fails';
  return marked(text, holding === n ? 'green' : undefined, { '*': vacuous > 0, '~': cutShort > 0, '!': !!unmet });
}

function claimCell({ decision, holding, runs }: ClaimTest): Cell {
  return marked(`${decision} (${holding}/${runs})`, 'green', { '!': decision !== 'supported' });
}

function acrossCell(plan: Plan, record: AcrossRecord): Cell {
  const { verdict } = record;
  if (!verdict) return { text: 'error', style: 'red' };
  const marks = { '*': verdict === 'vacuous', '~': verdict === 'cut-short', '!': !!unmetAcross(plan, record) };
  return holds(verdict) ? marked('holds', 'green', marks) : marked('fails', undefined, marks);
}

/** What was not expected is in capitals, so that it stands out without colour too. */
function marked(text: string, style: Cell['style'], applies: Partial<Record<Mark, boolean>>): Cell {
  const marks = (Object.keys(MARKS) as Mark[]).filter((mark) => applies[mark]);
  if (applies['!']) return { text: text.toUpperCase() + marks.join(''), style: 'red', marks };
  return { text: text + marks.join(''), style: applies['*'] ? 'yellow' : style, marks };
}

function keyLines({ design }: Plan, cells: readonly Cell[]): string[] {
  const scope = design.repeat > 1 ? ' (in some runs)' : '';
  return Object.entries(MARKS)
    .filter(([mark]) => cells.some(({ marks }) => marks?.includes(mark as Mark)))
    .map(([mark, meaning]) => `${mark} ${mark === '!' ? meaning : meaning.replace(':', `${scope}:`)}`);
}
