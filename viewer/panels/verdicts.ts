import { groups } from 'd3';
import { expectedOf } from '../../src/internal.js';
import type { App } from '../app.js';
import { add, breakable, button, link, memo, rebuild, show, type Box } from '../dom.js';
import type { Checked } from '../session/evaluation.js';
import type { Verdict } from '../work/verdicts.js';
import type { Run } from '../work/workspace.js';

interface Cell {
  readonly verdict: Verdict;
  readonly checked: Checked;
}

const SIGNS = { holds: '✓', fails: '✗', error: '!' };

function wordOf({ verdict, vacuous, cutShort }: Verdict): string {
  return vacuous ? 'vacuous' : cutShort ? 'cut short' : verdict;
}

/** Properties against runs. A click on a verdict goes to its counterexample or witness. */
export function mountVerdicts(app: App, divider: Box, box: Box): void {
  const { evaluation } = app;
  const draw = memo(
    () => [evaluation.checks, evaluation.runs],
    (checks, runs) => {
      const cells = [...checks.values()].flatMap((checked) =>
        (checked.value ?? []).map((verdict) => ({ verdict, checked })),
      );
      const columns = runs.filter(({ id }) => cells.some(({ checked }) => checked.runs.includes(id)));
      const rows = groups(cells, ({ verdict, checked }) => `${checked.across} ${verdict.property} ${verdict.text}`);
      for (const part of [divider, box]) show(part, cells.length > 0);
      const scrolled = box.property('scrollTop');
      rebuild(box, () => {
        const table = add(box, 'table', 'grid').attr('aria-label', 'Verdicts');
        const head = add(add(table, 'thead'), 'tr');
        add(head, 'th', undefined, 'Verdicts');
        for (const { name } of columns) breakable(add(head, 'th').attr('scope', 'col'), name);
        const body = add(table, 'tbody');
        for (const across of [false, true]) {
          for (const [, row] of rows) if (row[0].checked.across === across) addRow(app, body, row, columns);
        }
        if (!table.select('.expected, .unexpected').empty()) {
          add(
            table,
            'caption',
            'muted',
            'A failure in grey is one that the experiment expects. A verdict in a box is not as expected.',
          );
        }
      });
      box.property('scrollTop', scrolled);
    },
  );
  app.onRedraw(draw);
}

function addRow(app: App, body: Box, cells: readonly Cell[], columns: readonly Run[]): void {
  const [{ verdict, checked }] = cells;
  const row = add(body, 'tr');
  const name = link(add(row, 'th').attr('scope', 'row'), '', () => app.showSource(verdict.span));
  breakable(name.attr('title', verdict.text), verdict.property);
  if (checked.across) {
    const cell = add(row, 'td').attr('colspan', columns.length);
    for (const each of cells) addVerdict(app, cell, each);
    return;
  }
  for (const run of columns) {
    const [cell, found] = [add(row, 'td'), cells.find((each) => each.checked.runs[0] === run.id)];
    if (found) addVerdict(app, cell, found, run);
  }
}

function addVerdict(app: App, cell: Box, { verdict, checked }: Cell, run?: Run): void {
  const { evaluation } = app;
  const { plan } = evaluation.outlines.get(checked.project)?.declares ?? {};
  const values = run && evaluation.results.get(run.id)?.trace?.data.parameters;
  const [expected] = plan ? expectedOf(plan, verdict.property, run?.variant, values) : [];
  const where = run ? `in ${run.name}` : 'across runs';
  const title = `${verdict.property} ${verdict.verdict === 'error' ? 'cannot be checked' : verdict.verdict} ${where}`;
  const spots = verdict.spots.map((spot) => ({ ...spot, runs: spot.runs.map((index) => checked.runs[index]) }));
  const label = `${SIGNS[verdict.verdict]} ${wordOf(verdict)}${run ? '' : ' across runs'}`;
  button(
    cell,
    label,
    () => app.point({ title: [title, verdict.remarks].filter(Boolean).join(': '), spots, index: 0 }),
    title,
  )
    .attr('class', `cell ${verdict.verdict}`)
    .classed('expected', expected === 'fails' && verdict.verdict === expected)
    .classed('unexpected', expected !== undefined && verdict.verdict !== expected);
}
