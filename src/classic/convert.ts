import { LeadstoError, positionOf, type Diagnostic, type Source } from '../core/diagnostic.js';
import { DEFAULT_LIMITS, type Limits } from '../core/limits.js';
import { loadLeadsto } from '../language/load.js';
import type { Document } from './convert/document.js';
import { convertModel } from './convert/model.js';
import { convertProperties } from './convert/properties.js';
import { distinctInOrder, loadClassicModel } from './load-model.js';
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
  return {
    text: verifiedText(document, hasProperties, limits),
    warnings: distinctInOrder([...loaded.warnings, ...document.warnings]),
  };
}

/**
 * The new notation is stricter than the classic one, so the text is loaded to see what it refuses. Such a property is
 * left out, lest it stop the others. Such a rule stays, since a model without it would run and be wrong.
 */
function verifiedText(document: Document, leavesOut: boolean, limits: Limits): string {
  for (;;) {
    const { text, owners } = document.render();
    let hasChanged = false;
    for (const { span, message } of errorsIn(text, limits)) {
      const entry = (span && owners[positionOf(span).line - 1]) ?? document.entry({ from: 0, to: 0 });
      const reason = `The new notation refuses it: ${message}`;
      if (!leavesOut) document.note(entry, `This needs editing. ${reason}`);
      else if (entry.declarations.length > 0) {
        document.leaveOut(entry, reason);
        hasChanged = true;
      }
    }
    if (!hasChanged) return document.render().text;
  }
}

function errorsIn(text: string, limits: Limits): readonly Diagnostic[] {
  try {
    loadLeadsto({ name: 'converted.leadsto', text }, { limits });
    return [];
  } catch (thrown) {
    if (!(thrown instanceof LeadstoError)) throw thrown;
    return thrown.diagnostics.filter(({ severity }) => severity === 'error');
  }
}
