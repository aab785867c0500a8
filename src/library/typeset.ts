import type { FitResult } from '../analysis/fit/result.js';
import { fail, warning, type Diagnostic, type Source } from '../core/diagnostic.js';
import { didYouMean } from '../core/suggest.js';
import { extensionOf } from '../core/paths.js';
import { roleMatricesOf, type RoleMatrices } from '../matrices/write-tables.js';
import type { LoadOptions } from '../model/specification.js';
import type { Document, Table } from '../typeset/document.js';
import { readClassic } from '../typeset/model/classic.js';
import { modelDocument, SECTIONS, type ContentOptions } from '../typeset/model/document.js';
import { readNotation, titleOf, type Reading } from '../typeset/model/reading.js';
import { experimentTables, type ExperimentFindings } from '../typeset/results/experiment.js';
import { checkedFit, fitTables } from '../typeset/results/fit.js';
import { writeHtml } from '../typeset/write/html.js';
import { writeLatex } from '../typeset/write/latex.js';
import { writeMarkdown } from '../typeset/write/markdown.js';
import { load, readAgain, type LoadedFile } from './load.js';
import { simulate } from './simulate.js';

export { SECTIONS };

export const TYPESET_FORMATS = ['latex', 'markdown', 'html'] as const;

export interface PageOptions {
  /** LaTeX, unless given. */
  readonly format?: (typeof TYPESET_FORMATS)[number];
  /** A whole document, rather than a part of one. */
  readonly standalone?: boolean;
  /** Of a whole document. */
  readonly title?: string;
  /** Of the text, in ems: its width in points over the size of its font. Formulas and tables are fitted to it. */
  readonly width?: number;
  readonly onWarning?: (warning: Diagnostic) => void;
}

export interface TypesetOptions extends PageOptions, ContentOptions {}

export interface TypesetResultsOptions extends PageOptions {
  /** Only these tables. */
  readonly tables?: readonly string[];
}

const [NARROWEST, WIDEST] = [18, 200];

/** A model with its properties and experiments, or some of that, as the text of a LaTeX, Markdown or HTML file. */
export function typeset(file: LoadedFile, options: TypesetOptions = {}): string {
  for (const { name, span, errors } of file.properties)
    if (errors)
      options.onWarning?.(warning('unfinished-property', `${name} cannot be checked: ${errors[0].message}`, { span }));
  return write(modelDocument(readingOf(file, options), options), options);
}

/** A `.scream` file by itself, which no model uses yet. */
export function typesetMind(
  source: Source,
  options: TypesetOptions & Pick<LoadOptions, 'read' | 'limits'> = {},
): string {
  const path = source.name.replace(/^.*\//, '').replace(/["\\]/g, '\\$&');
  const user = { name: `${source.name}.leadsto`, text: `sort Agent = agent\nuse "${path}" for Agent` };
  const read = (name: string): string | undefined => (name === source.name ? source.text : options.read?.(name));
  return typeset(load(user, { read, limits: options.limits }), {
    sections: ['minds'],
    title: titleOf(source),
    ...options,
  });
}

function readingOf(file: LoadedFile, { onWarning }: PageOptions): Reading {
  const [source] = file.sources;
  const options = { ...file.options, read: readAgain(file) };
  if (['.lt', '.fm'].includes(extensionOf(source.name))) return readClassic(file, options);
  const matrices = (): RoleMatrices => {
    const found = roleMatricesOf(file.models[0], simulate(file));
    for (const each of found.warnings) onWarning?.(each);
    return found;
  };
  return { ...readNotation(source, options), matrices };
}

/** The tables of an experiment's or a fit's results, rounded for a paper. A source is that of a `fit.json`. */
export function typesetResults(
  results: ExperimentFindings | FitResult | Source,
  options: TypesetResultsOptions = {},
): string {
  const all: Record<string, Table[]> =
    'conditions' in results ? experimentTables(results) : fitTables(checkedFit(results));
  const names = Object.keys(all).filter((name) => all[name].length > 0);
  if (names.length === 0) fail('nothing-to-typeset', 'These results hold no measure, verdict or estimate.');
  const blocks = (options.tables ?? names).flatMap((name) => {
    if (names.includes(name)) return all[name];
    return fail('unknown-table', `These results have no table named ${name}.`, {
      suggestion: didYouMean(name, names) ?? `They have: ${names.join(', ')}.`,
    });
  });
  return write({ title: 'Results', blocks }, options);
}

function write(
  content: Document,
  { format = 'latex', standalone = false, title, width, onWarning }: PageOptions,
): string {
  if (width !== undefined && !(width >= NARROWEST && width <= WIDEST)) {
    fail('bad-usage', `The width must be from ${NARROWEST} to ${WIDEST} ems, and is ${width}.`, {
      suggestion: 'Divide the width of the text in points by the size of its font. A column of two is about 24.',
    });
  }
  const document = { ...content, title: title ?? content.title };
  // The usual widths are those of A4 with margins of 25 mm, of LaTeX's article class, and of a page in Word.
  switch (format) {
    case 'latex': {
      const { text, warnings } = writeLatex(document, { standalone, width: width ?? (standalone ? 45 : 32) });
      for (const each of warnings) onWarning?.(each);
      return text;
    }
    case 'markdown':
      return writeMarkdown(document, { standalone, width: width ?? 36 });
    case 'html':
      return writeHtml(document, { standalone, width: width ?? 45 });
    default:
      return fail('unknown-format', `There is no format named ${format}.`, {
        suggestion: `The formats are ${TYPESET_FORMATS.join(', ')}.`,
      });
  }
}
