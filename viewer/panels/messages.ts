import { placeOf } from '../../src/core/diagnostic.js';
import { formatDiagnostic, type Diagnostic } from '../../src/index.js';
import type { App } from '../app.js';
import { add, button, link, memo, rebuild, show, type Box } from '../dom.js';
import { isError } from '../live/evaluation.js';

/** Everything that is wrong with the files and the runs, errors first, each once. */
export function problemsOf({ evaluation, workbench }: App): () => Diagnostic[] {
  return memo(
    () => [evaluation.workspace, evaluation.outlines, evaluation.results, evaluation.checks, workbench.faults],
    (workspace, outlines, results, checks, faults) => {
      const parts = [workspace, ...outlines.values(), ...results.values(), ...checks.values()];
      const all = [...faults, ...parts.flatMap(({ problems }) => problems)];
      const distinct = [...new Map(all.map((problem) => [formatDiagnostic(problem), problem])).values()];
      return distinct.sort((a, b) => Number(isError(b)) - Number(isError(a)));
    },
  );
}

export function describeProblem({ message, notes = [], suggestion }: Diagnostic): string {
  const parts = [message, ...notes.map((note) => note.message), suggestion ?? ''].filter(Boolean);
  return parts.map((part) => (/[.?:]$/.test(part) ? part : `${part}.`)).join(' ');
}

export function addProblem(app: App, parent: Box, problem: Diagnostic): void {
  const { span, file, line, severity } = problem;
  const item = add(parent, 'p', `problem ${severity}`);
  if (span) link(item, placeOf(span), () => app.showSource(span));
  else if (file) add(item, 'span', 'place', [file, line].filter(Boolean).join(':'));
  add(item, 'span', undefined, ` ${describeProblem(problem)}`);
}

/** Problems, notices and the finding that is being shown. They lie below the drawing, so that it does not jump. */
export function mountMessages(app: App, parent: Box, problems: () => readonly Diagnostic[]): void {
  const { store } = app;
  const findingBox = add(parent, 'div', 'finding').attr('role', 'status');
  const noticeBox = add(parent, 'div', 'notices').attr('role', 'status');
  const problemBox = add(parent, 'div', 'problems').attr('role', 'alert');
  const drawFinding = memo(
    () => [app.state.finding],
    (finding) =>
      rebuild(findingBox, () => {
        show(findingBox, finding !== undefined);
        if (!finding) return;
        const { title, spots, index } = finding;
        const words = add(findingBox, 'div');
        add(words, 'strong', undefined, title);
        for (const line of spots[index]?.lines ?? []) add(words, 'p', undefined, line);
        const turn = (by: number) => () => app.point({ ...finding, index: (index + by + spots.length) % spots.length });
        if (spots.length > 1) {
          button(findingBox, '‹', turn(-1), 'Previous');
          add(findingBox, 'span', 'muted', `${index + 1} of ${spots.length}`);
          button(findingBox, '›', turn(1), 'Next');
        }
        button(findingBox, '×', () => store.set((draft) => (draft.finding = undefined)), 'Close the evidence');
      }),
  );
  const drawNotices = memo(
    () => [app.state.notices],
    (notices) =>
      rebuild(noticeBox, () =>
        notices.forEach((text, i) => {
          const notice = add(noticeBox, 'p');
          add(notice, 'span', undefined, text);
          button(notice, '×', () => store.set((draft) => draft.notices.splice(i, 1)), 'Dismiss');
        }),
      ),
  );
  const drawProblems = memo(
    () => [problems()],
    (all) =>
      rebuild(problemBox, () => {
        for (const problem of all.filter(isError)) addProblem(app, problemBox, problem);
        const warnings = all.filter((problem) => !isError(problem));
        if (warnings.length === 0) return;
        const details = add(problemBox, 'details');
        add(details, 'summary', undefined, warnings.length === 1 ? '1 warning' : `${warnings.length} warnings`);
        for (const problem of warnings) addProblem(app, details, problem);
      }),
  );
  app.onRedraw(() => [drawFinding(), drawNotices(), drawProblems()]);
}
