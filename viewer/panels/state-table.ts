import { select } from 'd3';
import { formatNumber, type Series } from '../../src/figure/screen.js';
import { valueAt } from '../../src/figure/track.js';
import type { App } from '../app.js';
import { add, breakable, checkbox, memo, type Box } from '../dom.js';
import { askAbout, readingOf } from '../stage/readings.js';

/** The table is redrawn for every frame of playing. */
const MOST_ROWS = 150;

/** The atoms on show, as they are at the cursor in each run. */
export function mountStateTable(app: App, box: Box): () => unknown {
  const { scene } = app;
  const bar = add(box, 'div', 'bar');
  const heading = add(bar, 'h2');
  const onlyHolding = checkbox(bar, 'Only what holds', () => app.redraw());
  const table = add(add(box, 'div', 'scrolls'), 'table', 'grid');
  const [head, body] = [add(add(table, 'thead'), 'tr'), add(table, 'tbody')];
  const rest = add(add(table, 'caption'), 'span', 'muted');
  const holds = ({ tracks, numeric }: Series): boolean =>
    tracks.some((track) => (numeric ? !Number.isNaN(valueAt(track, app.time)) : valueAt(track, app.time) === 1));
  return memo(
    () => [scene.series(), scene.traces(), app.time, onlyHolding.property('checked')],
    (series, traces, time, sifted) => {
      heading.text(traces.length > 0 ? `State at ${formatNumber(app.shownTime)}` : 'There is no run on show.');
      const rows = sifted ? series.filter(holds) : series;
      rest.text(rows.length > MOST_ROWS ? `${rows.length - MOST_ROWS} more. Filter the atoms to see them.` : '');
      head
        .selectAll<HTMLElement, unknown>('th')
        .data(traces.length > 1 ? ['', ...traces.map(({ name }) => name ?? '')] : [])
        .join('th')
        .each((name, i, nodes) => breakable(select(nodes[i]), name));
      const lines = body
        .selectAll<HTMLTableRowElement, Series>('tr')
        .data(rows.slice(0, MOST_ROWS), ({ key }) => key)
        .join((enter) => {
          const line = enter.append('tr');
          line
            .append<HTMLElement>('th')
            .attr('scope', 'row')
            .each(({ label }, i, nodes) => breakable(select(nodes[i]), label));
          return line;
        });
      const cells = lines
        .selectAll<HTMLTableCellElement, unknown>('td')
        .data((each) => each.tracks.map((track, run) => ({ each, run, reading: readingOf(track, time) })))
        .join((enter) => enter.append('td').call((cell) => cell.append('button').attr('title', 'Why?')));
      cells
        .select('button')
        .attr('class', ({ each, reading }) => `cell ${each.numeric ? 'number' : reading}`)
        .text(({ reading }) => (reading === 'no value' ? '–' : reading))
        .on('click', (_, { each, run }) => askAbout(app, each, run));
    },
  );
}
