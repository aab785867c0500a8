import type { Diagnostic, Source } from '../core/diagnostic.js';
import { DEFAULT_LIMITS, type Limits } from '../core/limits.js';
import { convertModel } from './convert/model.js';
import { convertProperties } from './convert/properties.js';
import { inOrder, loadClassicModel } from './load-model.js';
import { loadClassicProperties } from './load-properties.js';

export interface Converted {
  /** A `.leadsto` file. */
  readonly text: string;
  /** Among them, at its line, each classic meaning that has no equivalent. */
  readonly warnings: Diagnostic[];
}

/** Translates a `.lt` model, or the properties of a `.fm` file, with its comments. */
export function convertClassic(source: Source, someLimits: Partial<Limits> = {}): Converted {
  const limits = { ...DEFAULT_LIMITS, ...someLimits };
  const hasProperties = /\.fm$/i.test(source.name);
  const loaded = (hasProperties ? loadClassicProperties : loadClassicModel)(source, { limits });
  const document = hasProperties
    ? convertProperties(source, loaded, limits)
    : convertModel(source, loaded.models, limits);
  return { text: document.render().text, warnings: inOrder([...loaded.warnings, ...document.warnings]) };
}
