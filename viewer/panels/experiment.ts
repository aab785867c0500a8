import { diagnosticsOf } from '../../src/core/diagnostic.js';
import { drawResults, usualAxes } from '../../src/library/draw-results.js';
import type { App } from '../app.js';
import { add, fill, memo, menu, show, type Box, type Choices } from '../dom.js';
import { addFigureExports } from '../files/export.js';
import { studiesOf } from '../live/runs.js';
import type { Study } from '../work/workspace.js';
import { RunList } from './run-list.js';

const CHART_WIDTH = 420;
const STALE =
  'These results are from before your changes. A run that you open here is made with them, so it may differ from its row.';

function valueOf(select: Box): string {
  return select.property('value');
}

function choicesOf(names: readonly string[], prefix = ''): Choices {
  return names.map((name) => [name, prefix + name]);
}

/** An experiment's results as a chart, over the list of its runs. A click on the chart picks the runs behind a point. */
export function mountExperiment(app: App, box: Box): () => unknown {
  const { evaluation } = app;
  const redraw = (): void => app.redraw();
  const studies = memo(() => [evaluation.workspace, evaluation.outlines], studiesOf);
  const stale = add(box, 'p', 'stale', STALE).attr('role', 'status');
  const body = add(box, 'div', 'scrolls');
  const which = menu(add(body, 'div', 'bar'), 'Experiment', redraw);
  const axes = add(body, 'div', 'bar');
  const [measure, across, up] = ['Measure', 'Against', 'And against'].map((name) => menu(axes, name, redraw));
  const study = (): Study => studies().find(({ id }) => id === valueOf(which)) ?? studies()[0];
  const draw = (withTargets: boolean): string => {
    const against = [...new Set([across, up].map(valueOf))].filter(Boolean);
    const options = { measure: valueOf(measure), against, width: CHART_WIDTH, dark: app.state.dark, withTargets };
    return drawResults(study().table ?? '', options);
  };
  addFigureExports(app, axes, 'the chart', () => draw(false));
  const chart = add(body, 'div', 'chart');
  const list = new RunList(app, body, study);
  chart.on('click', ({ target }: MouseEvent) => {
    const runs = (target as Element).closest('[data-runs]')?.getAttribute('data-runs');
    if (runs) list.pick(runs.split(' ').map(Number));
  });

  const fillMenus = memo(
    () => [studies(), study()],
    (all, { table }) => {
      fill(which, choicesOf(all.map(({ id }) => id)));
      show(which, all.length > 1);
      const { outcomes = [], parameters = [] } = table ?? {};
      for (const part of [axes, chart]) show(part, outcomes.length > 0 && parameters.length > 0);
      const usual = table ? usualAxes(table) : [];
      fill(measure, choicesOf(outcomes));
      fill(across, choicesOf(parameters, 'against '), usual[0]);
      fill(up, [['', 'alone'], ...choicesOf(parameters, 'and ')], usual[1] ?? '');
    },
  );
  const drawChart = memo(
    () => [study().table, app.state.dark, ...[measure, across, up].map(valueOf)],
    (table) => {
      try {
        if (table && valueOf(measure)) chart.html(draw(true));
      } catch (thrown) {
        chart.text(diagnosticsOf(thrown)[0].message);
      }
    },
  );
  return () => [show(stale, isStale(app, study())), fillMenus(), drawChart(), list.render()];
}

/** The table was made from the files as they were, with the experiment's own values and seeds. */
function isStale({ state, evaluation }: App, { table, plan, project, id }: Study): boolean {
  const names = plan.propertySources.map(({ name }) => name);
  const files = [...(evaluation.project(project)?.files.map(([, file]) => file) ?? []), ...names];
  const isChanged = evaluation.runs.some(
    (run) => run.id.startsWith(`${id}/`) && evaluation.results.get(run.id)?.changed,
  );
  return table !== undefined && (isChanged || files.some((file) => file in state.edits));
}
