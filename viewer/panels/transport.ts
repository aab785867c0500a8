import { timer, type Timer } from 'd3';
import type { App } from '../app.js';
import { add, button, fill, menu, numberField, show, type Box } from '../dom.js';
import { roundedTime } from '../stage/readings.js';

/** At the usual speed, playing crosses the window in this many milliseconds. */
const PLAY_TIME = 15_000;
const SPEEDS = [0.25, 0.5, 1, 2, 4];
const SLIDER_STEPS = 1000;

/** The controls of time: play, the cursor and the window. */
export function mountTransport(app: App, parent: Box): void {
  const { store, scene } = app;
  const play = button(parent, 'Play', () => store.set((draft) => (draft.playing = !draft.playing))).classed(
    'play',
    true,
  );
  const speed = menu(parent, 'Speed', () => {});
  fill(
    speed,
    SPEEDS.map((factor) => [String(factor), `${factor}×`]),
    '1',
  );
  const slider = add(parent, 'input').attr('type', 'range').attr('aria-label', 'Cursor').attr('max', SLIDER_STEPS);
  slider.on('input', () => {
    const { from, to } = scene.span();
    const step = (to - from) / SLIDER_STEPS;
    app.goTo(roundedTime(from + slider.property('valueAsNumber') * step, step));
  });
  add(parent, 'span', 'muted', 'time');
  const time = numberField(parent, 'Time', (value) => app.goTo(value));
  add(parent, 'span', 'muted', 'view');
  const ends = (['from', 'to'] as const).map((end) =>
    numberField(parent, `View ${end}`, (value) => {
      const [seen, span] = [scene.window(), scene.span()];
      if (end === 'from' ? value >= span.to : value <= span.from) return `Time runs from ${span.from} to ${span.to}.`;
      // An end that passes the other takes it along, so that the two can be typed in either order.
      const length = seen.to - seen.from;
      const from = end === 'from' ? value : seen.from < value ? seen.from : value - length;
      const to = end === 'to' ? value : seen.to > value ? seen.to : value + length;
      return app.look({ from: Math.max(span.from, from), to: Math.min(span.to, to) });
    }),
  );
  const zooms = add(parent, 'span', 'joined');
  button(zooms, '−', () => app.zoom(2), 'Zoom out');
  button(zooms, '+', () => app.zoom(1 / 2), 'Zoom in');
  button(zooms, 'Fit', () => app.look());

  let player: Timer | undefined;
  const startPlaying = (): Timer => {
    const { from, to } = scene.window();
    let [now, before] = [app.shownTime >= to || app.shownTime < from ? from : app.shownTime, 0];
    let set = app.state.time;
    return timer((elapsed) => {
      const window = scene.window();
      const length = window.to - window.from;
      // The user may have moved the cursor since the last frame.
      if (app.state.time !== set) now = app.shownTime;
      now += ((elapsed - before) / PLAY_TIME) * length * Number(speed.property('value'));
      [before, set] = [elapsed, Math.min(window.to, roundedTime(now, length / 5000))];
      store.set((draft) => Object.assign(draft, { time: set, playing: draft.playing && now < window.to }));
    });
  };
  app.onRedraw(() => {
    const [{ playing }, span, { from, to }] = [app.state, scene.span(), scene.window()];
    if (!playing) player?.stop();
    player = playing ? (player ?? startPlaying()) : undefined;
    show(parent, scene.runs().length > 0);
    play.text(playing ? 'Pause' : app.state.player ? 'Replay' : 'Play');
    slider.property('value', ((app.shownTime - span.from) / (span.to - span.from)) * SLIDER_STEPS);
    slider.attr('aria-valuetext', app.shownTime);
    const values = [app.shownTime, ...[from, to].map((end) => roundedTime(end, (to - from) / 1000))];
    [time, ...ends].forEach((field, i) => field.show(values[i]));
  });
}
