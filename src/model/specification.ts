import type { Diagnostic, Source, Span } from '../core/diagnostic.js';
import type { Limits } from '../core/limits.js';
import type { Term } from '../core/term.js';
import type { Analysis } from './analysis.js';
import type { Experiment, Settings } from './experiment.js';
import type { Model } from './model.js';
import type { Property } from './property.js';

/** All that one file declares, with the files that it uses. Front ends throw a LeadstoError rather than return less. */
export interface Specification {
  /** The file itself first. */
  readonly sources: readonly Source[];
  readonly parameters: readonly Parameter[];
  /** One model; one for each run of a classic family; none for a classic property file. */
  readonly models: readonly Model[];
  readonly properties: readonly Property[];
  readonly experiments: readonly Experiment[];
  /** Its `fit`, `sensitivity` and `search` declarations. A classic file has none. */
  readonly analyses?: readonly Analysis[];
  readonly warnings: readonly Diagnostic[];
  /** The same file under these settings and this end in place of its own. Nothing is read or parsed again. */
  under(setting: Setting): Specification;
}

/** What may differ between the runs of one loaded file. */
export type Setting = Pick<LoadOptions, 'settings' | 'until'>;

export interface Parameter {
  readonly name: string;
  /** The value in force, after the settings. */
  readonly value: Term;
  readonly choices?: readonly Term[];
  readonly range?: { readonly low: number; readonly high: number };
  readonly span?: Span;
}

export interface LoadOptions {
  /** Values for parameters or classic constants. An unknown name is an error. */
  readonly settings?: Settings;
  /** Replaces the model's end. */
  readonly until?: number;
  /**
   * Gives the text of a used file, or nothing if there is none. The name is already resolved: the using file's folder
   * joined with the path, with forward slashes, or `std:awareness` for the standard library.
   */
  readonly read?: (name: string) => string | undefined;
  readonly limits?: Partial<Limits>;
}

/** A file of another notation, as `.leadsto` text. Messages and explanations point at the origins, not at this text. */
export interface ForeignFile {
  readonly text: string;
  /** In ascending order of offset. The text from each offset up to the next comes from that span. */
  readonly origins: readonly { readonly offset: number; readonly span: Span }[];
  readonly warnings?: readonly Diagnostic[];
}

/** A line of `.leadsto` text, and the place in a file of another notation that it comes from. */
export interface ForeignLine {
  readonly text: string;
  readonly span: Span;
}

export function joinLines(lines: readonly ForeignLine[]): ForeignFile {
  let text = '';
  const origins = lines.map((line) => {
    const offset = text.length;
    text += `${line.text}\n`;
    return { offset, span: line.span };
  });
  return { text, origins };
}

/** Serves a file that is a model by itself. `isDeclared` says whether a file that uses it declares a name. */
export interface ModelTranslator {
  readonly model: (source: Source, isDeclared: (name: string) => boolean) => ForeignFile;
}

/** Serves `use "mind.scream" for Responder`. It throws a LeadstoError if the file is bad. */
export type ForeignTranslator = (source: Source, sortName: string, include: Include) => ForeignFile;

/** Reads a further file, named at `span` in `from`, as `use` does, and adds it to the specification's sources. */
export type Include = (path: string, from: Source, span: Span) => Source;
