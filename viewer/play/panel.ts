import { select, sort } from 'd3';
import { equalTerms, formatTerm } from '../../src/core/term.js';
import { formatNumber, seriesIn, type Picture } from '../../src/figure/screen.js';
import type { Pattern } from '../../src/index.js';
import type { Move } from '../../src/library/play.js';
import type { App } from '../app.js';
import { add, button, fill, link, memo, menu, rebuild, show, type Box } from '../dom.js';
import type { TabPanel } from '../panels/tabs.js';
import { mountBoard } from './board.js';
import { Controls } from './controls.js';
import { Player } from './player.js';

const SPEEDS = [0.25, 0.5, 1, 2, 4];
const EVENTS_LISTED = 40;
const INVITATION =
  'Run the model live, and set its input states as it goes. What you play becomes a run like any other.';

/** The tab in which a model is played. Its keys and its plane work under any tab, for as long as the game is open. */
export function playPanel(app: App, stages: Box): TabPanel {
  const player = new Player(app);
  const form = add(stages, 'div').remove();
  const controls = memo(
    () => [JSON.stringify(player.game)],
    () => player.game && new Controls(player, player.game, form.text('')),
  );
  mountBoard(app, stages, (place) => controls()?.clickAt(place));
  listenToKeys(app, player, controls);
  // A model whose hints have controls is there to be played, so it opens ready to go.
  const begin = memo(
    () => [app.evaluation.workspace.runs.length === 0 && player.candidates.length > 0],
    (isReady) => {
      const { outlines } = app.evaluation;
      const runs = player.candidates.filter(
        ({ project = '' }) => outlines.get(project)?.declares?.game?.controls.length,
      );
      if (isReady && runs.length > 0 && !app.state.player)
        player.begin(runs.findLast(({ played }) => played) ?? runs[0]);
    },
  );
  app.onRedraw(() => {
    begin();
    select(document.body).classed('playing', player.game !== undefined);
  });
  const mount = (_: App, box: Box): (() => void) => {
    const [lobby, table] = [add(box, 'div'), add(box, 'div', 'scrolls')];
    const renderers = [mountLobby(player, lobby), mountClock(app, player, table)];
    table.node()?.append(form.node() as Node);
    renderers.push(mountRecord(app, player, table));
    return () => {
      show(lobby, !controls());
      show(table, controls() !== undefined);
      for (const render of renderers) render();
    };
  };
  return { tab: 'play', label: 'Play', mount, isOffered: () => player.candidates.length > 0 };
}

function listenToKeys(app: App, player: Player, controls: () => Controls | undefined): void {
  const onKey = (event: KeyboardEvent): void => {
    const isTyping = (event.target as Element).matches('.cm-editor *, input:not([type=checkbox])');
    if (!player.game || (isTyping && event.type === 'keydown') || event.ctrlKey || event.metaKey || event.altKey)
      return;
    const own = { ' ': () => player.setRunning(!app.state.player?.isRunning), '.': () => player.step() }[event.key];
    const isTaken = controls()?.onKey(event);
    if (isTyping || (!isTaken && !own)) return;
    if (!isTaken && event.type === 'keydown') own?.();
    event.preventDefault();
    event.stopPropagation();
  };
  select(window)
    .on('keydown.play keyup.play', onKey, { capture: true })
    .on('blur.play', () => controls()?.releaseAll());
}

function mountLobby(player: Player, box: Box): () => unknown {
  add(add(box, 'div', 'bar'), 'p', 'muted', INVITATION);
  const bar = add(box, 'div', 'bar');
  const from = menu(bar, 'Run to play', () => {}).classed('grows', true);
  button(bar, 'Start', () =>
    player.begin(player.candidates.find(({ id }) => id === from.property('value')) ?? player.candidates[0]),
  );
  return () =>
    fill(
      from,
      player.candidates.map(({ id, name, played }) => [
        id,
        played ? `Go on with ${name}` : `With the values of ${name}`,
      ]),
    );
}

function mountClock(app: App, player: Player, box: Box): () => unknown {
  const bar = add(box, 'div', 'bar');
  const go = button(bar, 'Go', () => player.setRunning(!app.state.player?.isRunning))
    .classed('play', true)
    .attr('title', 'Space');
  const step = button(bar, 'Step', () => player.step()).attr('title', 'The full stop');
  const speed = menu(bar, 'Speed of the game', (factor) => (player.speed = Number(factor)));
  fill(
    speed,
    SPEEDS.map((factor) => [String(factor), `${factor}×`]),
    '1',
  );
  const clock = add(bar, 'span', 'muted clock');
  return () => {
    const { game, played, isOver } = player;
    go.text(app.state.player?.isRunning ? 'Pause' : 'Go');
    for (const each of [go, step]) each.property('disabled', isOver);
    if (game && played) clock.text(`time ${formatNumber(played.now)} of ${formatNumber(game.end)}`);
  };
}

function mountRecord(app: App, player: Player, box: Box): () => unknown {
  const bar = add(box, 'div', 'bar record');
  const back = button(bar, 'Back to the cursor', () => player.goBack()).attr(
    'title',
    'Take back all that came after the cursor',
  );
  button(bar, 'New game', () => player.run && player.begin(player.run, true));
  const saves = add(bar, 'span', 'joined');
  button(saves, 'Save trace', () => void player.save('trace'));
  const saveMoves = button(saves, 'Save moves', () => void player.save('moves'));
  button(bar, 'Leave', () => player.leave()).attr('title', 'The run stays, and can be taken up again');
  const list = add(box, 'div', 'moves').attr('role', 'log');
  const askWhy = (atom: Pattern, time: number): void => {
    player.setRunning(false);
    app.ask({ run: player.run?.id ?? '', atom, time });
  };
  const listEvents = memo(
    () => [player.played?.moves, app.scene.plainPicture()],
    (moves = [], picture) => {
      saveMoves.property('disabled', moves.length === 0);
      rebuild(list, () => {
        for (const { time, text, atom } of eventsOf(moves, picture)) {
          const line = add(list, 'p', atom ? undefined : 'muted', `${formatNumber(time)}: ${text} `);
          if (atom) link(line, 'why', () => askWhy(atom, time)).attr('aria-label', `Why ${text} at ${time}`);
        }
      });
    },
  );
  return () => [listEvents(), back.property('disabled', !player.canGoBack)];
}

/** The player's moves, and the atoms of the timelines as they come to hold, the latest first. */
function eventsOf(moves: readonly Move[], { arranged }: Picture): { time: number; text: string; atom?: Pattern }[] {
  const rows = seriesIn(arranged.panels.filter(({ kind }) => kind === 'timeline')).filter(({ numeric }) => !numeric);
  const onsets = rows
    .filter(({ atom }) => !moves.some((move) => equalTerms(move.atom, atom)))
    .flatMap(({ label, atom, tracks: [{ start, value, span }] }) =>
      [...start.subarray(-EVENTS_LISTED)]
        .filter((time, i, latest) => time > span.from && value[start.length - latest.length + i] === 1)
        .map((time) => ({ time, text: label, atom })),
    );
  const own = moves.map(({ atom, from, truth }) => ({
    time: from,
    text: `${truth ? '' : 'not '}${formatTerm(atom)}`,
  }));
  return sort([...own, ...onsets], ({ time }) => time)
    .slice(-EVENTS_LISTED)
    .reverse();
}
