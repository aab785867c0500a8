import { diagnosticsOf, error, placeOf, type Diagnostic, type Span } from '../core/diagnostic.js';
import { joinPath } from '../core/paths.js';
import { counted } from '../core/text.js';
import { STANDARD_PREFIX } from '../language/files.js';
import type { Specification } from '../model/specification.js';
import { wrapperOf, type Analysis } from './analysis.js';
import { fixesOf, type Fix } from './fixes.js';
import type { Layout } from './layout.js';
import type { Project } from './project.js';

/** A diagnostic with a place in the file that was asked about. */
export interface Problem extends Diagnostic {
  readonly span: Span;
  readonly fixes: readonly Fix[];
}

export type Lint = (specification: Specification) => readonly Diagnostic[];

const MOST_PROBLEMS = 200;

/** A model of at most so many rules and facts is checked thoroughly in a few milliseconds. */
const SMALL = 60;

export interface Check {
  readonly problems: Problem[];
  /** Nothing more could be found. */
  readonly isThorough: boolean;
}

/**
 * A file's errors in every whole that it is part of, and its likely mistakes. A quick check of a large model finds only
 * what shows in the file's own declarations, in one whole.
 */
export function checkFile(project: Project, file: string, lint: Lint, quick: boolean): Check {
  const first = project.contextOf(file);
  const isThorough = !quick || first.size <= SMALL;
  const isHere = (span?: Span): boolean => span?.source.name === file;
  const contexts = isThorough ? [...project.contextsOf(file)] : [first];
  const start = { source: { name: file, text: project.textOf(file) ?? '' }, from: 0, to: 0 };
  const found = new Map<string, Problem>();
  const add = (diagnostics: readonly Diagnostic[], context: Analysis): void => {
    for (const each of diagnostics.map(placed)) {
      const [{ span }, id] = [each, `${each.span?.from} ${each.message}`];
      if (span && isHere(span) && !found.has(id) && found.size < MOST_PROBLEMS)
        found.set(id, { ...each, span, fixes: fixesOf(each, context) });
    }
  };
  for (const context of contexts) add(context.diagnostics(isHere), context);
  if (isThorough && ![...found.values()].some(({ severity }) => severity === 'error')) {
    // Where a whole has errors elsewhere, the file may still load by itself, or be held up by a file that it uses.
    const context = contexts.find(({ loading }) => loading.specification) ?? project.analysisOf(file);
    add(context.loading.specification ? likelyMistakes(context, lint) : errorsOfUsedFiles(context, start), context);
  } else if (isThorough && first.root === file) {
    add(errorsOfUsedFiles(first, start), first);
  }
  return { problems: [...found.values()].sort((a, b) => a.span.from - b.span.from), isThorough };
}

/** A fault in a table shows where the model reads it. */
function placed(diagnostic: Diagnostic): Diagnostic {
  const { span, file, line, message, notes } = diagnostic;
  if (span || !file || !notes?.[0]?.span) return diagnostic;
  const place = [file.split('/').at(-1), line].filter(Boolean).join(':');
  return { ...diagnostic, span: notes[0].span, message: `${place}: ${message}`, notes: notes.slice(1) };
}

const linted = new WeakMap<Analysis, readonly Diagnostic[]>();

function likelyMistakes(context: Analysis, lint: Lint): readonly Diagnostic[] {
  // The model around a file that cannot stand alone is ours, and has no rules that could produce anything.
  if (wrapperOf(context.root)) return [];
  try {
    if (!linted.has(context)) linted.set(context, lint(context.loading.specification!));
  } catch (thrown) {
    linted.set(context, diagnosticsOf(thrown));
  }
  return linted.get(context)!;
}

/** They keep this file from running too, so they show at its `use`. */
function errorsOfUsedFiles(context: Analysis, start: Span): Diagnostic[] {
  const file = start.source.name;
  const elsewhere = context.loading.errors.map(placed).filter(({ span }) => span?.source.name !== file);
  const layout = context.names.layoutOf(file);
  const uses = layout ? usesIn(layout) : [];
  return [...new Set(elsewhere.map(({ span }) => span?.source.name))].flatMap((name) => {
    const errors = elsewhere.filter(({ span }) => span?.source.name === name);
    if (name === undefined) return errors.map((each) => ({ ...each, span: start }));
    const { span } = uses.find((use) => use.name === name) ?? uses[0] ?? { span: start };
    const [{ span: first, message }] = errors;
    const place = placeOf(first!).split('/').at(-1);
    const notes = errors.slice(0, 10).map((each) => ({ message: each.message, span: each.span }));
    return error('error-in-used-file', `${counted(errors.length, 'error')} in a used file. ${place}: ${message}`, {
      span,
      notes,
    });
  });
}

/** The files that a text names with `use`. */
export function usesIn(layout: Layout): { name: string; span: Span }[] {
  return layout.declarations.flatMap(({ keyword, body, limit }) =>
    (keyword === 'use' ? layout.tokens.slice(body, limit) : []).flatMap(({ kind, text }, i) => {
      if (i > 0 && layout.key(body + i - 1) !== ',') return [];
      const name = kind === 'name' ? STANDARD_PREFIX + text : joinPath(layout.source.name, text);
      return { name, span: layout.span(body + i) };
    }),
  );
}
