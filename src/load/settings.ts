import { merged } from '../core/merged.js';
import type { LoadOptions, Setting, Specification } from '../model/specification.js';

/** A file with all that it uses, parsed and checked. */
export interface LoadedFile extends Specification {
  /** Those with which it was loaded. */
  readonly options: LoadOptions;
}

export type { Setting };

/** The same file under further settings, or with another end. Later changes on disk do not reach it. */
export function withSettings(file: LoadedFile, { settings, until }: Setting): LoadedFile {
  if (Object.keys(settings ?? {}).length === 0 && until === undefined) return file;
  const options: LoadOptions = merged(file.options, {
    settings: { ...file.options.settings, ...settings },
    until: until ?? file.options.until,
  });
  return merged(file.under(options), { options });
}
