import { select } from 'd3';
import type { App } from '../app.js';
import { add, button, dialog, show, type Box } from '../dom.js';
import { readFile } from '../files/dropped.js';
import { exportView } from '../files/export.js';
import type { Intake } from '../files/intake.js';
import { KEYS } from '../stage/keys.js';
import type { Stage } from '../stage/stage.js';

const GESTURES = [
  ['Click', 'Move the cursor, and ask why'],
  ['Drag', 'Pan; with Shift, zoom to a stretch'],
  ['Ctrl + wheel', 'Zoom, as does a pinch or the wheel over the ruler'],
  ['/', 'Filter the atoms'],
  ['Ctrl + S', 'Save the file in the editor'],
  ['Ctrl + Z', 'Undo; with Shift, redo'],
];

export function mountHeader(app: App, parent: Box, intake: Intake, stage: Stage): void {
  const { store, workbench } = app;
  const title = add(parent, 'h1');
  const status = add(parent, 'span', 'status');
  const stop = button(parent, 'Stop', () => workbench.stop());
  const resume = button(parent, 'Run again', () => workbench.refresh());
  add(parent, 'span', 'gap');
  const picker = add(parent, 'input').attr('type', 'file').attr('multiple', '').attr('hidden', '');
  picker.on('change', async () => {
    await intake.take(Promise.all([...picker.property('files')].map((file) => readFile(file))));
    picker.property('value', '');
  });
  button(parent, 'Open…', () => picker.node()?.click());
  const history = add(parent, 'span', 'joined');
  const [undo, redo] = [button(history, 'Undo', () => store.undo()), button(history, 'Redo', () => store.redo())];
  const exports = add(parent, 'span', 'joined');
  for (const format of ['svg', 'png', 'csv'] as const) {
    const act = (): void => void app.exporting(() => exportView(app, format, stage.layout()));
    button(exports, format.toUpperCase(), act, `Export the view as ${format.toUpperCase()}`);
  }
  const theme = button(parent, 'Dark', () => store.set((draft) => (draft.dark = !draft.dark)));
  const help = helpDialog();
  button(parent, 'Keys', () => help.showModal());
  select(document).on('keydown.history', (event: KeyboardEvent) => {
    const isTyping = (event.target as Element).matches('.cm-editor *, input[type=search], input[type=text]');
    const key = event.key.toLowerCase();
    if (isTyping || !(event.ctrlKey || event.metaKey) || !['z', 'y'].includes(key)) return;
    event.preventDefault();
    if (key === 'y' || event.shiftKey) store.redo();
    else store.undo();
  });
  app.onRedraw(() => {
    const name = app.scene.picture().title ?? app.evaluation.workspace.projects[0]?.id ?? app.evaluation.runs[0]?.name;
    document.title = name ? `${name} · leadsto` : 'leadsto';
    title.text(name ?? 'leadsto');
    const words = {
      working: `${app.evaluation.activity}…`,
      stopped: 'Stopped: what shows may be out of date.',
      done: '',
    };
    // A game that is going is at work all the time, and has a Pause of its own.
    const isGoing = app.state.player?.isRunning && workbench.status === 'working';
    status.text(isGoing ? '' : words[workbench.status]);
    show(stop, workbench.status === 'working' && !isGoing);
    show(resume, workbench.status === 'stopped');
    undo.property('disabled', !store.undoLabel).attr('title', store.undoLabel ? `Undo ${store.undoLabel}` : null);
    redo.property('disabled', !store.redoLabel).attr('title', store.redoLabel ? `Redo ${store.redoLabel}` : null);
    exports.selectAll('button').property('disabled', app.scene.runs().length === 0);
    theme.text(app.state.dark ? 'Light' : 'Dark');
    select(document.documentElement)
      .attr('data-theme', app.state.dark ? 'dark' : 'light')
      .attr('data-status', workbench.status);
  });
}

function helpDialog(): HTMLDialogElement {
  const [box, node] = dialog('Keys');
  for (const [heading, rows] of Object.entries({ 'On the timelines': KEYS, Elsewhere: GESTURES })) {
    add(box, 'h2', undefined, heading);
    const list = add(box, 'dl');
    for (const [keys, meaning] of rows) {
      add(list, 'dt', undefined, keys);
      add(list, 'dd', undefined, meaning);
    }
  }
  button(box, 'Close', () => node.close());
  return node;
}
