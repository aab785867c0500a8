import { existsSync } from 'node:fs';
import { sep } from 'node:path';
import { decodeText } from '../core/decode.js';
import type { Source } from '../core/diagnostic.js';
import type { Limits } from '../core/limits.js';
import { loadSpecification } from '../load/specification.js';
import type { LoadOptions, Specification } from '../model/specification.js';
import { assetPath } from './assets.js';
import { readBytes } from './read.js';

/** A text file in any of the usual encodings. */
export function readSource(path: string, limits?: Partial<Limits>): Source {
  return { name: path.replaceAll(sep, '/'), text: decodeText(readBytes(path, limits)) };
}

/** The `read` of `LoadOptions`, over the disk and the standard library. */
export function readUsedFile(name: string, limits?: Partial<Limits>): string | undefined {
  const path = name.startsWith('std:') ? assetPath(`specs/lib/${name.slice('std:'.length)}.leadsto`) : name;
  return existsSync(path) ? readSource(path, limits).text : undefined;
}

/** Loads a model, properties or an experiment, with the files that it uses. */
export function loadFile(path: string, options: LoadOptions = {}): Specification {
  const read = options.read ?? ((name: string) => readUsedFile(name, options.limits));
  return loadSpecification(readSource(path, options.limits), { ...options, read });
}
