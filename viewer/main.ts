import { select } from 'd3';
import { App } from './app.js';
import { add, type Box } from './dom.js';
import { Drafts } from './files/drafts.js';
import { embedded } from './files/embedded.js';
import { Intake } from './files/intake.js';
import { Editor } from './panels/editor.js';
import { mountExperiment } from './panels/experiment.js';
import { mountFiles } from './panels/files.js';
import { mountHeader } from './panels/header.js';
import { mountMessages } from './panels/messages.js';
import { mountParameters } from './panels/parameters.js';
import { problemsOf } from './panels/problems.js';
import { mountStateTable } from './panels/state-table.js';
import { mountDivider, mountTabs } from './panels/tabs.js';
import { mountToolbar } from './panels/toolbar.js';
import { mountTransport } from './panels/transport.js';
import { mountVerdicts } from './panels/verdicts.js';
import { mountWhy } from './panels/why.js';
import { studiesOf } from './live/runs.js';
import { playPanel } from './play/panel.js';
import { listenToKeys } from './stage/keys.js';
import { listenToPointer } from './stage/pointer.js';
import { Stage } from './stage/stage.js';

const app = new App(embedded<string>('worker'));
const drafts = new Drafts(app);
const intake = new Intake(app, drafts);
const problems = problemsOf(app);
void intake.start();

const body = select(document.body);
const [header, columns] = [add(body, 'header'), add(body, 'div', 'columns')];
const main = add(columns, 'main');
mountToolbar(app, main);
const stages = add(main, 'div', 'stages');
const stage = new Stage(app, add(stages, 'div', 'panel'));
listenToPointer(app, stage);
listenToKeys(app, stage);
mountMessages(app, main, problems);
mountTransport(app, add(main, 'div', 'bar transport'));

mountDivider(columns, 'width', 'Width of the side panel');
const side = add(columns, 'aside');
const hasText = ({ evaluation, state }: App): boolean =>
  evaluation.workspace.files.length + Object.keys(state.edits).length > 0;
const mountEditor = (_: App, box: Box): (() => void) => {
  const editor = new Editor(app, box, drafts, intake, problems);
  return () => editor.render();
};
mountTabs(app, side, [
  { tab: 'state', label: 'State', mount: mountStateTable },
  { tab: 'why', label: 'Why', mount: mountWhy },
  playPanel(app, stages),
  { tab: 'model', label: 'Model', mount: mountEditor, isOffered: hasText },
  { tab: 'parameters', label: 'Parameters', mount: mountParameters, isOffered: hasText },
  {
    tab: 'experiment',
    label: 'Experiment',
    mount: mountExperiment,
    isOffered: ({ evaluation }) => studiesOf(evaluation.workspace, evaluation.outlines).length > 0,
  },
  { tab: 'files', label: 'Files', mount: mountFiles, isOffered: ({ state }) => state.dropped.length > 0 },
]);
mountVerdicts(app, mountDivider(side, 'height', 'Height of the verdicts'), add(side, 'section', 'scrolls verdicts'));
mountHeader(app, header, intake, stage);
