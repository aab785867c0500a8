import { fail, type Source } from '../core/diagnostic.js';
import type { LoadedFile } from '../load/settings.js';
import { loadSpecification } from '../load/specification.js';
import type { LoadOptions } from '../model/specification.js';

/** Put in by the build: the JSON text of the standard library's files, by name. */
declare const STANDARD_LIBRARY: string;

export { withSettings, type LoadedFile } from '../load/settings.js';

let standardLibrary: Readonly<Record<string, string>> | undefined;

/** Plain text is in the `.leadsto` notation. */
function toSource(source: string | Source): Source {
  if (typeof source !== 'string') return source;
  if (/^\S+\.(leadsto|lt|fm|m)$/i.test(source)) {
    fail('path-for-text', `load takes a model's text, and ${source} is a path.`, {
      suggestion: "Use loadFile, from 'leadsto/node'.",
    });
  }
  return { name: 'model.leadsto', text: source };
}

function standardTexts(): Readonly<Record<string, string>> {
  return (standardLibrary ??= JSON.parse(STANDARD_LIBRARY) as Record<string, string>);
}

export function standardFiles(): string[] {
  return Object.keys(standardTexts());
}

/** The text of a file such as `std:awareness`. */
export function standardFile(name: string): string | undefined {
  return name.startsWith('std:') ? standardTexts()[name] : undefined;
}

/** Loads a model, properties or an experiment. The extension of the source's name picks the notation. */
export function load(source: string | Source, options: LoadOptions = {}): LoadedFile {
  const read = (name: string): string | undefined => options.read?.(name) ?? standardFile(name);
  return { ...loadSpecification(toSource(source), { ...options, read }), options };
}

/** The `read` that gives a file's own copies of what it uses, so that later changes on disk do not reach it. */
export function readAgain({ sources, options }: LoadedFile): (name: string) => string | undefined {
  return (name) => sources.find((source) => source.name === name)?.text ?? options.read?.(name) ?? standardFile(name);
}
