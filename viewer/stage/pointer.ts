import { drag, least, select, type D3DragEvent } from 'd3';
import { formatNumber, type Column, type Page, type Series } from '../../src/figure/screen.js';
import { nextChange, valueAt, type Track, type Window } from '../../src/figure/track.js';
import type { App } from '../app.js';
import { add, show } from '../dom.js';
import { askAbout, lastChange, readingOf, roundedTime } from './readings.js';
import { SCALE, type Stage } from './stage.js';

type Drag = D3DragEvent<SVGSVGElement, unknown, unknown>;
type Position = { clientX: number; clientY: number };

interface Target {
  readonly time: number;
  /** The time that one pixel stands for. */
  readonly pixel: number;
  readonly picked?: { readonly series: Series; readonly run: number };
}

/** A pointer that moves no further than this, in pixels, has clicked; and it hits a bar from this far. */
const SLACK = 3;

function columnAt({ columns, columnWidth }: Page, x: number): Column {
  return least(columns, (column) => Math.abs(column.x + columnWidth / 2 - x)) as Column;
}

function timeAt(page: Page, column: Column, x: number, { from, to }: Window): Target {
  const pixel = (to - from) / page.columnWidth / SCALE;
  const time = roundedTime(from + (x - column.x) * SCALE * pixel, pixel);
  return { time: Math.max(from, Math.min(to, time)), pixel };
}

/** A bar may be thinner than a pixel, so one that is close counts as hit. */
function snapped(track: Track, { time, pixel }: Target): number {
  if (track.numeric || valueAt(track, time) === 1) return time;
  const ended = lastChange(track, time);
  const candidates = [[nextChange(track, time), nextChange(track, time)], [ended, lastChange(track, ended)]]; // prettier-ignore
  return (
    candidates.find(([edge, start]) => Math.abs(edge - time) <= SLACK * pixel && valueAt(track, start) === 1)?.[1] ??
    time
  );
}

function positionOf({ sourceEvent }: Drag): Position {
  return sourceEvent.changedTouches?.[0] ?? sourceEvent;
}

function targetOf(app: App, stage: Stage, position: Position): Target | undefined {
  const [x, y] = stage.place(position);
  const placed = stage.placedAt(y);
  if (!placed || placed.block.momentary) return undefined;
  const column = columnAt(placed.page, x);
  const isLabel = x < placed.page.gutter - 4;
  const target = isLabel ? { time: app.time, pixel: 0 } : timeAt(placed.page, column, x, app.scene.window());
  const picked = app.state.compare === 'mean' ? undefined : placed.block.pick?.(y - placed.y, column, target.time);
  if (!picked) return isLabel ? undefined : target;
  return { ...target, picked, time: snapped(picked.series.tracks[picked.run], target) };
}

/** A click moves the cursor and asks why; a drag pans, or with Shift picks a stretch; Ctrl and the wheel zoom. */
export function listenToPointer(app: App, stage: Stage): void {
  const onRuler = (position: Position): Target | undefined => {
    const [x] = stage.place(position);
    return stage.page && timeAt(stage.page, columnAt(stage.page, x), x, app.scene.window());
  };
  const onWheel = (event: WheelEvent, zooms: boolean): void => {
    const target = onRuler(event);
    const isSideways = Math.abs(event.deltaX) > Math.abs(event.deltaY);
    if (!target || !(zooms || isSideways)) return;
    event.preventDefault();
    if (isSideways) app.pan(event.deltaX * target.pixel);
    else app.zoom(2 ** Math.max(-0.4, Math.min(0.4, event.deltaY * (event.deltaMode ? 0.1 : 0.01))), target.time);
  };
  stage.scroller.on('wheel', (event: WheelEvent) => onWheel(event, event.ctrlKey || event.metaKey), { passive: false });
  stage.ruler.on('wheel', (event: WheelEvent) => onWheel(event, true), { passive: false });
  stage.ruler.call(
    drag<SVGSVGElement, unknown>().on('start drag', (event: Drag) => app.goTo(onRuler(positionOf(event))?.time ?? 0)),
  );
  stage.svg
    .call(
      drag<SVGSVGElement, unknown>()
        .touchable(false)
        .clickDistance(SLACK)
        .on('start', (event: Drag) => follow(app, stage, event)),
    )
    .on('click', (event: MouseEvent) => {
      const target = targetOf(app, stage, event);
      stage.scroller.node()?.focus({ preventScroll: true });
      if (!target) return;
      if (target.pixel > 0) app.goTo(target.time);
      if (target.picked) askAbout(app, target.picked.series, target.picked.run);
    });
  showReadings(app, stage);
}

function follow(app: App, stage: Stage, start: Drag): void {
  const [startX, startY] = stage.place(positionOf(start));
  const page = stage.placedAt(startY)?.page;
  if (!page) return;
  const [window, column] = [app.scene.window(), columnAt(page, startX)];
  const first = timeAt(page, column, startX, window);
  const left = positionOf(start).clientX;
  const moved = (event: Drag): number => positionOf(event).clientX - left;
  if (!start.sourceEvent.shiftKey) {
    start.on('drag', (event: Drag) => {
      const distance = -moved(event) * first.pixel;
      if (Math.abs(moved(event)) > SLACK) app.look({ from: window.from + distance, to: window.to + distance });
    });
    return;
  }
  const { top, height } = (stage.scroller.node() as Element).getBoundingClientRect();
  const band = add(select(document.body), 'div', 'band').style('top', `${top}px`).style('height', `${height}px`);
  start.on('drag', (event: Drag) => {
    band.style('left', `${left + Math.min(0, moved(event))}px`).style('width', `${Math.abs(moved(event))}px`);
  });
  start.on('end', (event: Drag) => {
    band.remove();
    const { time } = timeAt(page, column, stage.place(positionOf(event))[0], window);
    if (Math.abs(moved(event)) > SLACK) app.look({ from: Math.min(first.time, time), to: Math.max(first.time, time) });
  });
}

function showReadings(app: App, stage: Stage): void {
  const tip = add(select(document.body), 'div', 'tip').attr('hidden', '');
  stage.svg.on('mouseleave mousedown wheel', () => show(tip, false), { passive: true });
  stage.svg.on('mousemove', (event: MouseEvent) => {
    const { picked, time = 0 } = targetOf(app, stage, event) ?? {};
    show(tip, picked !== undefined);
    if (!picked) return;
    const run = app.scene.runs().length > 1 ? ` in ${app.scene.runs()[picked.run].name}` : '';
    const reading = readingOf(picked.series.tracks[picked.run], time);
    tip.text(`${picked.series.label}: ${reading} at ${formatNumber(time, 10)}${run}`);
    const room = innerWidth - (tip.node() as HTMLElement).offsetWidth - 8;
    tip.style('left', `${Math.min(room, event.clientX + 12)}px`).style('top', `${event.clientY + 16}px`);
  });
}
