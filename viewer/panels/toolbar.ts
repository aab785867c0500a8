import { select } from 'd3';
import { formatNumber, type Series } from '../../src/figure/screen.js';
import { withoutValue } from '../../src/figure/track.js';
import type { App } from '../app.js';
import { add, button, checkbox, fill, memo, menu, rebuild, show, type Box } from '../dom.js';
import { shownRuns } from '../live/runs.js';
import { firstDifference, readingOf } from '../stage/readings.js';
import type { State } from '../state/state.js';

const MOST_LISTED = 3;

/** Which atoms and runs are drawn, and how. */
export function mountToolbar(app: App, parent: Box): void {
  const { store } = app;
  const setter =
    <Key extends keyof State>(key: Key, label: string) =>
    (value: unknown) =>
      store.change(label, (draft) => Object.assign(draft, { [key]: value }));
  const atoms = add(parent, 'div', 'bar');
  const filter = add(atoms, 'input', 'filter').attr('type', 'search').attr('aria-label', 'Filter atoms');
  filter
    .attr('placeholder', 'Filter: text, or mood(_)')
    .on('input', () => setter('filter', 'filter')(filter.property('value')));
  const group = menu(atoms, 'Group atoms', setter('group', 'grouping'));
  const changing = checkbox(atoms, 'Hide constant', setter('changing', 'hiding'));
  const all = checkbox(atoms, 'All atoms', setter('all', 'showing all'));
  const several = add(atoms, 'span', 'several');
  const compare = menu(several, 'Arrange runs', setter('compare', 'arrangement'));
  const differ = button(several, 'First difference', () => pointToDifferences(app));
  const runs = add(parent, 'div', 'bar runs').attr('role', 'group').attr('aria-label', 'Runs on show');
  select(document).on('keydown.filter', (event: KeyboardEvent) => {
    if (event.key !== '/' || (event.target as Element).matches('.cm-editor *, input')) return;
    event.preventDefault();
    filter.node()?.focus();
  });
  const listRuns = memo(
    () => [app.evaluation.runs, app.state.shown, app.scene.traces()],
    (known, shown) =>
      rebuild(runs, () => {
        const onShow = shownRuns(known, { shown });
        for (const run of known) {
          const toggle = (checked: boolean): void =>
            store.change(`showing ${run.name}`, (draft) => (draft.shown[run.id] = checked));
          checkbox(runs, app.evaluation.titleOf(run.id, run.name), toggle).property('checked', onShow.includes(run));
        }
      }),
  );
  app.onRedraw(() => {
    const { state } = app;
    if (filter.property('value') !== state.filter) filter.property('value', state.filter);
    fill(group, [['hints', 'As the model draws'], ['state', 'By state'], ['argument', 'By first argument']], state.group); // prettier-ignore
    fill(compare, [['side', 'Side by side'], ['overlay', 'Overlaid'], ['mean', 'Mean of repeats']], state.compare); // prettier-ignore
    changing.property('checked', state.changing);
    all.property('checked', state.all);
    differ.property('disabled', app.scene.runs().length < 2);
    for (const box of [several, runs]) show(box, app.evaluation.runs.length > 1);
    listRuns();
  });
}

/** Compares the first run on show with each of the others. */
function pointToDifferences(app: App): void {
  const { scene } = app;
  const [first, ...others] = scene.runs();
  const every = scene.picture().everySeries();
  const spots = others.map((other, i) => {
    const describe = (series: Series, time: number): string =>
      `${series.label}: ${[0, i + 1].map((run) => readingOf(series.tracks[run], time, true)).join(' and ')}`;
    const [drawn, any] = [scene.plainPicture().series, every].map((series) => firstDifference(series, 0, i + 1));
    const { time, series } = drawn.series.length > 0 ? drawn : any;
    const [pair, runs] = [`${first.name} and ${other.name}`, [first.id, other.id]];
    if (series.length === 0) return { lines: [`${pair} do not differ.`], runs, patterns: [] };
    const listed = series.slice(0, MOST_LISTED);
    const more = series.length > listed.length ? `; and ${series.length - listed.length} more` : '';
    const lines = [
      `${pair} first differ at ${formatNumber(time)}.`,
      listed.map((each) => describe(each, time)).join('; ') + more,
      ...(any.time < time
        ? [`Atoms that are not drawn differ from ${any.time}: ${describe(any.series[0], any.time)}`]
        : []),
    ];
    return { lines, runs, time, patterns: series === any.series ? listed.map(({ atom }) => withoutValue(atom)) : [] };
  });
  app.point({ title: 'First difference', spots, index: 0 });
}
