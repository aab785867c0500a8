import { expectedOf, runCount } from '../../src/library/study.js';
import type { App } from '../app.js';
import { add, breakable, button, link, memo, rebuild, show, type Box } from '../dom.js';
import { shownRuns } from '../live/runs.js';
import type { Verdict } from '../work/verdicts.js';
import type { Run } from '../work/workspace.js';
import { showTree } from './tree-dialog.js';
import { propertyRows, type Cell, type PropertyRow } from './verdict-rows.js';

const MOST_RUNS_ACROSS = 5;
const KEY = 'A failure in grey is one that the experiment expects. A verdict in a box is not as expected.';
const SIGNS = { holds: '✓', fails: '✗', error: '!' };

function wordOf({ verdict, vacuous, cutShort, isAtFault, tree }: Verdict): string {
  if (isAtFault) return tree?.relation?.refuted ? 'relation refuted' : 'at fault';
  return vacuous ? 'vacuous' : cutShort ? 'cut short' : verdict;
}

/** Properties against runs. A click on a verdict goes to its counterexample or witness. */
export function mountVerdicts(app: App, divider: Box, box: Box): void {
  const { evaluation } = app;
  const draw = memo(
    // A game has no use for the verdicts of the run that it started from.
    () => [evaluation.checks, evaluation.runs, app.state.player && app.state.shown],
    (checks, runs, shown) => {
      const cells = [...checks.values()].flatMap((checked) =>
        (checked.value ?? []).map((verdict) => ({ verdict, checked })),
      );
      const checkedRuns = (shown ? shownRuns(runs, { shown }) : runs).filter(({ id }) =>
        cells.some(({ checked }) => checked.runs.includes(id)),
      );
      const properties = propertyRows(cells);
      for (const part of [divider, box]) show(part, checkedRuns.length > 0);
      const scrolled = box.property('scrollTop');
      rebuild(box, () =>
        drawTable(app, add(box, 'table', 'grid').attr('aria-label', 'Verdicts'), properties, checkedRuns),
      );
      box.property('scrollTop', scrolled);
    },
  );
  app.onRedraw(draw);
}

function addProperty(app: App, header: Box, { cells, branches }: PropertyRow): void {
  const { span, text, property } = cells[0].verdict;
  const trees = cells.flatMap(({ verdict }) => verdict.tree ?? []);
  const line = branches.length + trees.length > 0 ? add(header, 'div', 'branched') : header;
  for (const branch of branches) add(line, 'span', `branch ${branch}`);
  breakable(link(line, '', () => app.showSource(span)).attr('title', text), property);
  if (branches.length === 0 && trees.length > 0)
    link(line, '(draw the tree)', () => showTree(app, trees)).attr('aria-label', `Draw the tree of ${property}`);
}

/** Runs go across, unless there are many and they outnumber the properties, and those form no tree. */
function drawTable(app: App, table: Box, properties: readonly PropertyRow[], runs: readonly Run[]): void {
  const [ofOne, across] = [false, true].map((side) =>
    properties.filter(({ cells: [{ verdict }] }) => (verdict.run === undefined) === side),
  );
  const addName = (header: Box, item: Run | PropertyRow): void =>
    'cells' in item ? addProperty(app, header, item) : breakable(header, item.name);
  const isTurned =
    runs.length > Math.max(MOST_RUNS_ACROSS, ofOne.length) && ofOne.every(({ branches }) => branches.length === 0);
  const [rows, columns] = isTurned ? [runs, ofOne] : [ofOne, runs];
  const head = add(add(table, 'thead'), 'tr');
  add(head, 'th', undefined, 'Verdicts');
  for (const column of columns) addName(add(head, 'th').attr('scope', 'col'), column);
  const body = add(table, 'tbody');
  const addRow = (item: Run | PropertyRow): Box =>
    add(body, 'tr').call((row) => addName(add(row, 'th').attr('scope', 'row'), item));
  for (const item of rows) {
    const row = addRow(item);
    for (const column of columns) {
      const [run, { cells }] = (isTurned ? [item, column] : [column, item]) as [Run, PropertyRow];
      const [cell, found] = [
        add(row, 'td'),
        cells.find(({ checked, verdict }) => checked.runs[verdict.run ?? -1] === run.id),
      ];
      if (found) addVerdict(app, cell, found, run);
    }
  }
  for (const row of across) {
    const cell = add(addRow(row), 'td').attr('colspan', columns.length);
    for (const each of row.cells) addVerdict(app, cell, each);
  }
  if (!table.select('.expected, .unexpected').empty()) add(table, 'caption', 'muted', KEY);
}

function addVerdict(app: App, cell: Box, { verdict, checked }: Cell, run?: Run): void {
  const { evaluation } = app;
  const { plan } = evaluation.outlines.get(checked.project)?.declares ?? {};
  const values = run && evaluation.results.get(run.id)?.trace?.data.parameters;
  const [expected] = plan ? expectedOf(plan, verdict.property, run?.variant, values) : [];
  // The experiment's own verdict is about all its runs, of which the page may hold only some.
  const total =
    plan && evaluation.workspace.studies.some(({ project }) => project === checked.project) ? runCount(plan.design) : 0;
  const across = total > checked.runs.length ? `across these ${checked.runs.length} of ${total} runs` : 'across runs';
  const where = run ? `in ${run.name}` : across;
  const title = `${verdict.property} ${verdict.verdict === 'error' ? 'cannot be checked' : verdict.verdict} ${where}`;
  const spots = verdict.spots.map((spot) => ({ ...spot, runs: spot.runs.map((index) => checked.runs[index]) }));
  const label = `${SIGNS[verdict.verdict]} ${wordOf(verdict)}${run ? '' : ` ${across}`}`;
  button(
    cell,
    label,
    () => app.point({ title: [title, verdict.remarks].filter(Boolean).join(': '), spots, index: 0 }),
    title,
  )
    .attr('class', `cell ${verdict.verdict}`)
    .classed('at-fault', verdict.isAtFault === true)
    .classed('expected', expected === 'fails' && verdict.verdict === expected)
    .classed('unexpected', expected !== undefined && verdict.verdict !== expected);
}
