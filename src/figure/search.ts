import { LeadstoError } from '../core/diagnostic.js';
import { parsePattern } from '../core/parse-term.js';
import { isPatternVariable, matches, type Pattern } from '../core/pattern.js';
import { argsOf, type Term } from '../core/term.js';
import type { Trace } from '../trace/trace.js';
import { choosePanels, isTimePanel, type Panel, type Selection } from './panels.js';
import type { Series } from './series.js';
import { selects } from './track.js';

/**
 * The panels that a filter finds. Its parts, between semicolons, are each looked for in the atoms' text and the panels'
 * titles. One with a bracket is also a pattern, for a whole atom or for a term inside one.
 */
export function searchPanels(traces: readonly Trace[], filter: string, selection: Selection): Panel[] {
  const parts = filter.split(';').filter((part) => part.trim() !== '');
  if (parts.length === 0) return choosePanels(traces, selection);
  const [texts, patterns] = [parts.map(plain), parts.flatMap(patternIn)];
  const isNamed = (text: string): boolean => texts.some((part) => plain(text).includes(part));
  const titled = choosePanels(traces, selection).filter(({ title }) => title !== undefined && isNamed(title));
  const inTitled = new Set(titled.filter(isTimePanel).flatMap(({ series }) => series.map(({ key }) => key)));
  const wanted = ({ key, label, atom }: Series): boolean =>
    inTitled.has(key) ||
    isNamed(label) ||
    patterns.some((pattern) => selects(pattern, atom) || occursIn(atom, pattern));
  const found = choosePanels(traces, { ...selection, wanted });
  const panels = [...found, ...titled.filter((panel) => !isTimePanel(panel) && !found.includes(panel))];
  // A pattern may name one value of a number, such as `level(3)`, which has no row until it is asked for.
  return panels.length > 0 || patterns.length === 0 ? panels : choosePanels(traces, { ...selection, only: patterns });
}

function plain(text: string): string {
  return text.toLowerCase().replace(/\s+/g, '');
}

function patternIn(part: string): Pattern[] {
  try {
    return part.includes('(') ? [parsePattern(part)] : [];
  } catch (thrown) {
    // It is still being typed, and counts as text.
    if (thrown instanceof LeadstoError) return [];
    throw thrown;
  }
}

function occursIn(term: Term, pattern: Pattern): boolean {
  if (typeof term !== 'object' || isPatternVariable(pattern)) return false;
  return argsOf(term).some((arg) => matches(pattern, arg) || occursIn(arg, pattern));
}
