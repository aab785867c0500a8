import { isTableFile } from '../../src/core/table-file.js';
import type { Diagnostic } from '../../src/index.js';
import type { App, Notice } from '../app.js';
import { add, button, memo, rebuild, show, type Box } from '../dom.js';
import { isError } from '../live/evaluation.js';
import { addProblem } from './problems.js';

/** Problems, notices and the finding that is being shown. They lie below the drawing, so that it does not jump. */
export function mountMessages(app: App, parent: Box, problems: () => readonly Diagnostic[]): void {
  const { store } = app;
  const findingBox = add(parent, 'div', 'finding').attr('role', 'status');
  const noticeBox = add(parent, 'div', 'notices').attr('role', 'status');
  const problemBox = add(parent, 'div', 'problems').attr('role', 'alert');
  const drawFinding = memo(
    () => [app.state.finding, app.scene.picture().evidenceRows],
    (finding, rows) =>
      rebuild(findingBox, () => {
        show(findingBox, finding !== undefined);
        if (!finding) return;
        const { title, spots, index } = finding;
        const words = add(findingBox, 'div');
        add(words, 'strong', undefined, title);
        for (const line of spots[index]?.lines ?? []) add(words, 'p', undefined, line);
        if (rows) button(findingBox, `Show all ${rows} rows`, () => app.point({ ...finding, isWhole: true }));
        const turn = (by: number) => () => app.point({ ...finding, index: (index + by + spots.length) % spots.length });
        if (spots.length > 1) {
          button(findingBox, '‹', turn(-1), 'Previous');
          add(findingBox, 'span', 'muted', `${index + 1} of ${spots.length}`);
          button(findingBox, '›', turn(1), 'Next');
        }
        button(findingBox, '×', () => store.set((draft) => (draft.finding = undefined)), 'Close the evidence');
      }),
  );
  let notices: readonly Notice[] = [];
  const drawNotices = memo(
    () => {
      notices = app.notices;
      return [app.state.dismissed, ...notices.map(({ text }) => text)];
    },
    (dismissed, ...texts) => {
      // A notice that was closed may show again once it has stopped being true.
      if (dismissed.some((text) => !texts.includes(text)))
        store.set((draft) => (draft.dismissed = dismissed.filter((text) => texts.includes(text))));
      rebuild(noticeBox, () => {
        for (const { text, acts = {} } of notices.filter((notice) => !dismissed.includes(notice.text))) {
          const notice = add(noticeBox, 'p');
          add(notice, 'span', undefined, text);
          for (const [label, act] of Object.entries(acts)) button(notice, label, act);
          button(notice, '×', () => store.set((draft) => draft.dismissed.push(text)), 'Dismiss');
        }
      });
    },
  );
  const drawProblems = memo(
    () => [problems()],
    (all) =>
      rebuild(problemBox, () => {
        for (const problem of all.filter(isError)) offerRemedies(app, addProblem(app, problemBox, problem), problem);
        const warnings = all.filter((problem) => !isError(problem));
        if (warnings.length === 0) return;
        const details = add(problemBox, 'details');
        add(details, 'summary', undefined, warnings.length === 1 ? '1 warning' : `${warnings.length} warnings`);
        for (const problem of warnings) addProblem(app, details, problem);
      }),
  );
  app.onRedraw(() => [drawFinding(), drawNotices(), drawProblems()]);
}

/** A dropped file that could not be read can be taken away, and a table can be read in another way. */
function offerRemedies(app: App, item: Box, { file = '' }: Diagnostic): void {
  if (!app.evaluation.workspace.unread.includes(file) || !app.state.dropped.some(({ name }) => name === file)) return;
  if (isTableFile(file)) button(item, 'Choose how to read it', () => app.store.set((draft) => (draft.tab = 'files')));
  button(item, 'Remove the file', () => app.removeDropped(file));
}
