import { LeadstoError } from '../core/diagnostic.js';
import { parsePattern } from '../core/parse-term.js';
import type { Pattern } from '../core/pattern.js';
import type { Trace } from '../trace/trace.js';
import { choosePanels, type Panel, type Selection } from './panels.js';

export function searchPanels(traces: readonly Trace[], filter: string, selection: Selection): Panel[] {
  const text = filter.trim();
  try {
    if (text.includes('('))
      return choosePanels(traces, { ...selection, only: text.split(';').map((part): Pattern => parsePattern(part)) });
  } catch (thrown) {
    if (!(thrown instanceof LeadstoError)) throw thrown;
  }
  return choosePanels(traces, { ...selection, containing: text.replaceAll(', ', ',') || undefined });
}
