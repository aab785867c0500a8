import { existsSync } from 'node:fs';
import { sep } from 'node:path';
import type { Source } from '../core/diagnostic.js';
import type { Limits } from '../core/limits.js';
import { textOfFile } from '../core/table-file.js';
import { load, standardFile, type LoadedFile } from '../library/load.js';
import type { LoadOptions } from '../model/specification.js';
import { readBytes } from './read.js';

/** A text file in any of the usual encodings. */
export function readSource(path: string, limits?: Partial<Limits>): Source {
  return { name: path.replaceAll(sep, '/'), text: textOfFile(path, readBytes(path, limits)) };
}

/** The `read` of `LoadOptions`, over the disk and the standard library. */
export function readUsedFile(name: string, limits?: Partial<Limits>): string | undefined {
  if (name.startsWith('std:')) return standardFile(name);
  return existsSync(name) ? readSource(name, limits).text : undefined;
}

/** Loads a model, properties or an experiment, with the files that it uses. */
export function loadFile(path: string, options: LoadOptions = {}): LoadedFile {
  const read = options.read ?? ((name: string) => readUsedFile(name, options.limits));
  return load(readSource(path, options.limits), { ...options, read });
}
