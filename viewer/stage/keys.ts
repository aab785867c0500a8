import { max, min, select } from 'd3';
import { seriesIn, type Series } from '../../src/figure/screen.js';
import { nextChange } from '../../src/figure/track.js';
import type { App } from '../app.js';
import { add } from '../dom.js';
import { askAbout, lastChange, readingOf, roundedTime } from './readings.js';
import type { Stage } from './stage.js';

/** Presses of an arrow key that cross the window. */
const STEPS = 100;

export const KEYS = [
  ['← →', 'Move the cursor; with Shift, pan'],
  ['Home, End', 'Go to the start or the end'],
  ['↑ ↓', 'Choose an atom'],
  ['R', 'Choose the next run'],
  ['[ ]', 'Go to the previous or next change'],
  ['Enter', 'Ask why'],
  ['+ − 0', 'Zoom in, out, or to the whole run'],
  ['Space', 'Play or pause'],
  ['Esc', 'Close the evidence'],
];

/** The keys that work while the timelines have the focus. What they reach is read out for those who cannot see it. */
export function listenToKeys(app: App, stage: Stage): void {
  const { scene, store } = app;
  const voice = add(select(document.body), 'div', 'unseen').attr('aria-live', 'polite');
  const rows = (): readonly Series[] => drawnSeries(app);
  const chosenRow = (): number => rows().findIndex(({ key }) => key === app.state.chosen?.key);
  const chosenRun = (): number =>
    Math.max(
      0,
      scene.runs().findIndex(({ id }) => id === app.state.chosen?.run),
    );
  const choose = (row: number, run: number): void => {
    const series = rows()[Math.max(0, Math.min(rows().length - 1, row))];
    if (!series || app.state.compare === 'mean') return;
    store.set((draft) => (draft.chosen = { key: series.key, run: scene.runs()[run].id }));
    for (const { block, page, y } of stage.layout().placed) {
      const place = page.columns.some(({ runs }) => runs.includes(run)) && block.rowOf?.(series.key);
      if (place) return stage.reveal(y + place.top, place.height);
    }
  };
  const step = (direction: number, pans: boolean): void => {
    const [{ from, to }, span] = [scene.window(), scene.span()];
    if (pans) return app.pan((direction * (to - from)) / 5);
    const length = 10 ** Math.round(Math.log10((to - from) / STEPS));
    const time = roundedTime(app.shownTime + direction * length, length);
    app.goTo(Math.max(span.from, Math.min(span.to, time)));
  };
  const toChange = (direction: number): void => {
    const series = rows()[chosenRow()];
    const tracks = series ? [series.tracks[chosenRun()]] : rows().flatMap((each) => each.tracks);
    const next = min(tracks, (track) => nextChange(track, app.shownTime)) ?? Infinity;
    const last = max(tracks, (track) => lastChange(track, app.shownTime)) ?? scene.span().from;
    app.goTo(direction > 0 ? Math.min(scene.span().to, next) : last);
  };
  const acts: Record<string, (event: KeyboardEvent) => void> = {
    ArrowLeft: ({ shiftKey }) => step(-1, shiftKey),
    ArrowRight: ({ shiftKey }) => step(1, shiftKey),
    Home: () => app.goTo(scene.span().from),
    End: () => app.goTo(scene.span().to),
    ArrowUp: () => choose(chosenRow() - 1, chosenRun()),
    ArrowDown: () => choose(chosenRow() + 1, chosenRun()),
    r: () => choose(chosenRow(), (chosenRun() + 1) % scene.runs().length),
    '[': () => toChange(-1),
    ']': () => toChange(1),
    Enter: () => chosenRow() >= 0 && askAbout(app, rows()[chosenRow()], chosenRun()),
    '+': () => app.zoom(1 / 2),
    '=': () => app.zoom(1 / 2),
    '-': () => app.zoom(2),
    '0': () => app.look(),
    ' ': () => store.set((draft) => (draft.playing = !draft.playing)),
    Escape: () => store.set((draft) => (draft.finding = draft.chosen = undefined)),
  };
  stage.scroller.on('keydown', (event: KeyboardEvent) => {
    const act = acts[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState('AltGraph');
    if (!act || isShortcut || scene.runs().length === 0) return;
    event.preventDefault();
    act(event);
    const series = rows()[chosenRow()];
    const reading = series ? `${series.label}: ${readingOf(series.tracks[chosenRun()], app.time)}, ` : '';
    voice.text(`${reading}time ${app.shownTime}, ${scene.runs()[chosenRun()].name}`);
  });
}

function drawnSeries({ scene, state }: App): readonly Series[] {
  if (state.compare === 'mean') return scene.series();
  return seriesIn(scene.picture().arranged.panels);
}
