import { placeOf } from '../../src/core/diagnostic.js';
import { formatDiagnostic, type Diagnostic } from '../../src/index.js';
import type { App } from '../app.js';
import { add, link, memo, type Box } from '../dom.js';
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

function sentenceOf(text: string): string {
  return /[.?:]$/.test(text) ? text : `${text}.`;
}

export function describeProblem({ message, notes = [], suggestion }: Diagnostic): string {
  const parts = [message, ...notes.map((note) => note.message), suggestion ?? ''].filter(Boolean);
  return parts.map(sentenceOf).join(' ');
}

export function addProblem(app: App, parent: Box, problem: Diagnostic): Box {
  const { span, file, line, severity, message, notes = [], suggestion } = problem;
  const item = add(parent, 'p', `problem ${severity}`);
  if (span) link(item, placeOf(span), () => app.showSource(span));
  else if (file) add(item, 'span', 'place', [file, line].filter(Boolean).join(':'));
  add(item, 'span', undefined, ` ${sentenceOf(message)} `);
  for (const { message: text, span: place } of notes) {
    if (place) link(item, placeOf(place), () => app.showSource(place));
    add(item, 'span', undefined, ` ${sentenceOf(text)} `);
  }
  if (suggestion) add(item, 'span', undefined, sentenceOf(suggestion));
  return item;
}
