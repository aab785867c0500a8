import { range } from 'd3';
import { diagnosticsOf } from '../../src/experiment/runner.js';
import type { RunTable } from '../../src/figure/run-table.js';
import { drawResults } from '../../src/index.js';
import { usualAxes } from '../../src/library/draw-results.js';
import { runCount } from '../../src/library/study.js';
import type { App } from '../app.js';
import { add, breakable, button, fill, link, memo, menu, rebuild, show, type Box, type Choices } from '../dom.js';
import { saveFigure } from '../files/export.js';
import { studiesOf } from '../live/runs.js';
import { runOfStudy } from '../work/study.js';
import type { Study } from '../work/workspace.js';

const MOST_LISTED = 200;
const CHART_WIDTH = 420;

function valueOf(select: Box): string {
  return select.property('value');
}

function choicesOf(names: readonly string[], prefix = ''): Choices {
  return names.map((name) => [name, prefix + name]);
}

/** An experiment's results as a chart, and all its runs. A click on one makes it again from the design, and shows it. */
export function mountExperiment(app: App, box: Box): () => unknown {
  const { evaluation } = app;
  const redraw = (): void => app.redraw();
  const studies = memo(() => [evaluation.workspace, evaluation.outlines], studiesOf);
  const body = add(box, 'div', 'scrolls');
  const which = menu(add(body, 'div', 'bar'), 'Experiment', redraw);
  const axes = add(body, 'div', 'bar');
  const [measure, across, up] = ['Measure', 'Against', 'And against'].map((name) => menu(axes, name, redraw));
  let svg = '';
  const formats = add(axes, 'span', 'joined');
  for (const format of ['svg', 'png'] as const) {
    button(
      formats,
      format.toUpperCase(),
      () => void saveFigure(svg, format),
      `Export the chart as ${format.toUpperCase()}`,
    );
  }
  const chart = add(body, 'div', 'chart');
  const sieve = menu(add(body, 'div', 'bar'), 'Runs to list', redraw);
  const list = add(body, 'table', 'grid');
  const study = (): Study => studies().find(({ id }) => id === valueOf(which)) ?? studies()[0];

  const fillMenus = memo(
    () => [studies(), study()],
    (all, { table }) => {
      fill(which, choicesOf(all.map(({ id }) => id)));
      show(which, all.length > 1);
      const { outcomes = [], parameters = [], rows = [] } = table ?? {};
      const failing = outcomes.filter((name) => rows.some((row) => row[name] === 'fails'));
      const errors = rows.some(({ status }) => status === 'error') ? [['status', 'Runs that went wrong'] as const] : [];
      fill(sieve, [['', 'All runs'], ...errors, ...choicesOf(failing, 'Runs that fail ')]);
      show(sieve, table !== undefined);
      for (const part of [axes, chart]) show(part, outcomes.length > 0 && parameters.length > 0);
      const usual = table ? usualAxes(table) : [];
      fill(measure, choicesOf(outcomes));
      fill(across, choicesOf(parameters, 'against '), usual[0]);
      fill(up, [['', 'alone'], ...choicesOf(parameters, 'and ')], usual[1] ?? '');
    },
  );
  const drawChart = memo(
    () => [study().table, app.state.dark, valueOf(measure), valueOf(across), valueOf(up)],
    (table, dark, name, ...against) => {
      if (!table || !name) return;
      try {
        svg = drawResults(table, {
          measure: name,
          against: [...new Set(against)].filter(Boolean),
          width: CHART_WIDTH,
          dark,
        });
        chart.html(svg);
      } catch (thrown) {
        chart.text(diagnosticsOf(thrown)[0].message);
      }
    },
  );
  const drawList = memo(
    () => [study(), valueOf(sieve)],
    (chosen, column) => rebuild(list, () => listRuns(app, list, chosen, column)),
  );
  return () => [fillMenus(), drawChart(), drawList()];
}

function listRuns(app: App, list: Box, study: Study, column: string): void {
  const { table = { outcomes: [], rows: [] } as Pick<RunTable, 'outcomes' | 'rows'> } = study;
  const rows = table.rows.filter((row) => !column || ['fails', 'error'].includes(row[column]));
  const total = study.table ? rows.length : runCount(study.plan.design);
  const head = add(add(list, 'thead'), 'tr');
  for (const name of ['Run', ...table.outcomes]) breakable(add(head, 'th'), name);
  const body = add(list, 'tbody');
  for (const i of range(Math.min(total, MOST_LISTED))) {
    const run = runOfStudy(study, Number(rows[i]?.run ?? i + 1));
    const open = (): void =>
      app.store.change(`opening ${run.name}`, (draft) => {
        if (!app.evaluation.runs.some(({ id }) => id === run.id))
          Object.assign(draft, { added: [...app.state.added, run] });
        draft.shown[run.id] = true;
      });
    const line = add(body, 'tr');
    link(add(line, 'th', 'unbroken').attr('scope', 'row'), run.name, open).attr('title', 'Show this run');
    for (const name of table.outcomes) {
      const cell = rows[i][name];
      const isVerdict = cell === 'holds' || cell === 'fails';
      add(add(line, 'td'), 'span', `cell ${isVerdict ? cell : 'number'}`, cell.replace(/(\.\d*?[1-9]\d{3})\d+/, '$1'));
    }
  }
  if (total > MOST_LISTED) add(list, 'caption', 'muted', `The first ${MOST_LISTED} of ${total} runs.`);
}
