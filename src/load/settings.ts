import type { LoadOptions, Specification } from '../model/specification.js';
import { loadSpecification } from './specification.js';

/** A file with all that it uses, parsed and checked. */
export interface LoadedFile extends Specification {
  /** Those with which it was loaded. */
  readonly options: LoadOptions;
}

/** What may differ between the runs of one loaded file. */
export type Setting = Pick<LoadOptions, 'settings' | 'until'>;

/** The same file under further settings, or with another end. Later changes on disk do not reach it. */
export function withSettings(file: LoadedFile, { settings, until }: Setting): LoadedFile {
  if (settings === undefined && until === undefined) return file;
  const options: LoadOptions = {
    ...file.options,
    settings: { ...file.options.settings, ...settings },
    until: until ?? file.options.until,
  };
  const read = (name: string): string | undefined => file.sources.find((source) => source.name === name)?.text;
  return { ...loadSpecification(file.sources[0], { ...options, read }), options };
}
