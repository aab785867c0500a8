import { isGround, matches, WILDCARD, type Pattern } from '../core/pattern.js';
import { FIRST_SYMBOL } from '../core/term-table.js';
import { signature, type Atom } from '../core/term.js';
import type { Time } from '../core/time.js';
import { groupHistories, historiesOf, type History } from './histories.js';
import { PatternSet } from './pattern-set.js';
import { filterTrace, rowsWithin } from './queries.js';
import type { Table } from './table.js';
import type { Trace } from './trace.js';

/** What one row of a text timeline shows. An atom that never holds has no history. */
export interface Subject {
  readonly key: Atom;
  readonly history?: History;
}

export interface Choice {
  readonly shown: readonly Subject[];
  /** How many there was no room for. */
  readonly left: number;
}

export interface Window {
  readonly from: Time;
  readonly to: Time;
}

/** The atoms that match, by state, and then those named in full that never hold. */
export function chooseMatching(trace: Trace, only: readonly Pattern[], window: Window, room: number): Choice {
  const states = filterTrace(trace, only).data.tables.map((table) => subjectsOf(trace, table, window));
  const shown = shareOut(states, room);
  const left = states.flat().length - shown.length;
  const absent = new Map(
    only.filter((atom) => isAbsent(trace, atom, window)).map((atom) => [JSON.stringify(atom), atom]),
  );
  return { shown: [...shown, ...[...absent.values()].map((atom) => ({ key: atom as Atom }))].slice(0, room), left };
}

/** What the timeline and curves hints name, then what changes, then the rest. */
export function chooseTelling(trace: Trace, window: Window, room: number): Choice {
  const { hints, replay, tables } = trace.data;
  // What a run was told to record is wanted, and of the other atoms nothing is known.
  const isNarrowed = replay?.only !== undefined;
  const hidden = new PatternSet(isNarrowed ? [] : (hints?.hidden ?? []));
  const states = tables.map((table) =>
    subjectsOf(trace, table, window).filter(({ history }) => !hidden.has(firstAtomOf(trace, history))),
  );
  const unnamed = new Set(states.flat());
  const patterns = (hints?.panels ?? []).flatMap((panel) => ('patterns' in panel ? panel.patterns : []));
  const named = [...new Map(patterns.map((pattern) => [JSON.stringify(pattern), pattern])).values()].map(
    (pattern): Subject[] =>
      !isNarrowed && isAbsent(trace, pattern, window)
        ? [{ key: pattern as Atom }]
        : [...unnamed].filter((subject) => isNamedBy(trace, pattern, subject.history) && unnamed.delete(subject)),
  );

  const changes = ({ history: { table, rows } }: Required<Subject>): boolean =>
    rows.length > 1 || table.start[rows[0]] > window.from || table.end[rows[0]] < window.to;
  const others = states.map((subjects) => subjects.filter((subject) => unnamed.has(subject)));
  const [changing, steady] = [true, false].map((wanted) =>
    others.map((subjects) => subjects.filter((subject) => changes(subject) === wanted)),
  );
  const leading = shareOut(named, room);
  const chosen = new Set<Subject>(shareOut(changing, room - leading.length));
  for (const subject of shareOut(steady, room - leading.length - chosen.size)) chosen.add(subject);
  // The rows of one state stay together, though some of them are steady.
  const inOrder = [true, false].flatMap((wanted) => others.filter((subjects) => subjects.some(changes) === wanted));
  const shown = [...leading, ...inOrder.flat().filter((subject) => chosen.has(subject))];
  return { shown, left: named.flat().length + unnamed.size - shown.length };
}

function firstAtomOf(trace: Trace, { table, rows }: History): Atom {
  return trace.atomOf(table, rows[0]);
}

/** A curve is named by a pattern for any of its values. */
function isNamedBy(trace: Trace, pattern: Pattern, history: History): boolean {
  if (typeof pattern !== 'object' || !('args' in pattern)) return matches(pattern, firstAtomOf(trace, history));
  if (pattern.name !== history.table.name) return false;
  const args = history.hasValues ? [...pattern.args.slice(0, -1), WILDCARD] : pattern.args;
  return matches({ name: pattern.name, args }, firstAtomOf(trace, history));
}

function isAbsent(trace: Trace, atom: Pattern, { from, to }: Window): boolean {
  return isGround(atom) && ![...trace.intervals(atom)].some(({ start, end }) => start < to && end > from);
}

function subjectsOf(trace: Trace, whole: Table, { from, to }: Window): Required<Subject>[] {
  const table = rowsWithin(whole, from, to);
  const histories = historiesOf(trace, table);
  const isByAtom = !histories[0]?.hasValues || areCurves(trace, table, histories);
  return (isByAtom ? histories : groupHistories(trace, table, false)).map((history) => ({ key: history.key, history }));
}

/** Where a trace declares no values, a few numbers such as those of `floor(1)` and `floor(2)` read better as atoms. */
function areCurves({ data: { valued } }: Trace, table: Table, histories: readonly History[]): boolean {
  const values = table.args[table.arity - 1].subarray(0, table.length);
  if (values.some((code) => code >= FIRST_SYMBOL)) return false;
  return valued?.length
    ? valued.includes(signature(table.name, table.arity))
    : histories.some(({ rows }) => rows.length > 3);
}

/** As many from each state as there is room for, so that a large one hides no other. */
function shareOut<Item>(states: readonly Item[][], room: number): Item[] {
  const counts = states.map(() => 0);
  for (let round = 0, left = room; left > 0 && states.some(({ length }) => length > round); round++) {
    for (let i = 0; i < states.length && left > 0; i++) {
      if (states[i].length <= round) continue;
      counts[i]++;
      left--;
    }
  }
  return states.flatMap((items, i) => items.slice(0, counts[i]));
}
