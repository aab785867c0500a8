import { element, type Page, type Placed, type Window } from '../../src/internal.js';
import type { App } from '../app.js';

function xOf(time: number, { from, to }: Window, { columnWidth }: Page): number {
  return Math.max(0, Math.min(1, (time - from) / (to - from))) * columnWidth;
}

/** What lies over the panels: the chosen atom's row, the stretch that a finding points to, and the cursor. */
export function drawOverlay({ state, scene, shownTime }: App, visible: readonly Placed[]): string {
  const window = scene.window();
  const spot = state.finding?.spots[state.finding.index];
  const hasCursor = state.time !== undefined && shownTime >= window.from && shownTime <= window.to;
  const drawOver = ({ block: { plotTop, height, rowOf }, page, y }: Placed): string => {
    if (plotTop === undefined) return '';
    const row = state.chosen && rowOf?.(state.chosen.key);
    const columns = page.columns.map(({ x, runs }) => {
      const ids = runs.map((run) => scene.runs()[run].id);
      const box = { y: y + plotTop, height: height - plotTop };
      const [left, right] = [spot?.window?.from, spot?.window?.to].map((time = NaN) => xOf(time, window, page));
      const isMarked = right > left && state.compare !== 'mean' && spot?.runs.some((run) => ids.includes(run));
      const isChosen = row && ids.includes(state.chosen.run);
      return (
        (isMarked ? element('rect', { class: 'spot', x: x + left, width: right - left, ...box }) : '') +
        (isChosen
          ? element('rect', { class: 'chosen', x, width: page.columnWidth, y: y + row.top, height: row.height })
          : '') +
        (hasCursor
          ? element('rect', { class: 'cursor', x: x + xOf(shownTime, window, page) - 0.5, width: 1, ...box })
          : '')
      );
    });
    return columns.join('');
  };
  return visible.map(drawOver).join('');
}
