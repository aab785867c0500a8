import type { Source } from '../core/diagnostic.js';
import { DEFAULT_LIMITS } from '../core/limits.js';
import { merged } from '../core/merged.js';
import type { LoadOptions, Setting, Specification } from '../model/specification.js';
import { Declarations } from './declare/declare.js';
import { TableFiles } from './declare/tables.js';
import { readFiles, type Reuse, type Translators } from './files.js';
import type { Namespace } from './lower/context.js';
import type { Postpone } from './lower/model.js';
import { Report } from './report.js';
import { Resolution } from './resolution.js';

/** How many shapes of one file are kept, so that a sweep over a sort's size does not fill the memory. */
const MOST_SHAPES = 32;

/** What an editor learns of a file, whether or not it loads. */
export interface Observer {
  readonly report: Report;
  readonly reuse?: Reuse;
  /** With it, the specification has no rules and facts, and is not for running. */
  readonly postpone?: Postpone;
  onDeclared(namespace: Namespace): void;
}

/**
 * Reads and checks a `.leadsto` file with all that it uses. It throws a LeadstoError that holds every error.
 * The files are parsed once. They are resolved again only for a setting that gives the model another shape.
 */
export function loadLeadsto(
  source: Source,
  options: LoadOptions = {},
  translators: Translators = {},
  observer?: Observer,
): Specification {
  const parsing = observer?.report ?? new Report();
  const limits = { ...DEFAULT_LIMITS, ...options.limits };
  const files = parsing.attempt(() =>
    readFiles(source, options.read, translators, limits.nesting, parsing, observer?.reuse),
  );
  const tables = new TableFiles(options);
  const parseWarnings = [...parsing.warnings];
  /** The one that was used last comes first. */
  const shapes: Resolution[] = [];

  const resolve = (setting: Setting, report: Report): Specification => {
    const namespace =
      files && report.attempt(() => new Declarations(files, tables, setting, limits, report, observer?.postpone));
    if (namespace && report === observer?.report) observer.onDeclared(namespace);
    const shape = namespace && report.attempt(() => new Resolution(namespace));
    report.throwIfAny();
    if (shapes.unshift(shape!) > MOST_SHAPES) shapes.pop();
    return { ...shape!.first, under };
  };

  const under = (setting: Setting): Specification => {
    for (const [i, shape] of shapes.entries()) {
      const resolved = shape.under(setting);
      if (resolved && i > 0) shapes.unshift(...shapes.splice(i, 1));
      if (resolved) return merged(resolved, { under });
    }
    return resolve(setting, new Report([...parsing.sources], [...parseWarnings]));
  };

  return resolve(options, parsing);
}
