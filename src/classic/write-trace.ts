import { LeadstoError } from '../core/diagnostic.js';
import { VALUE, type Hints } from '../core/hints.js';
import { parseTerm } from '../core/parse-term.js';
import { formatPattern, isGround, isPatternVariable, type Pattern } from '../core/pattern.js';
import { argsOf, equalTerms, formatName, formatTerm, nameOf, type Atom, type Term } from '../core/term.js';
import { distinctNames } from '../trace/queries.js';
import { groupRows } from '../trace/rows.js';
import { TRUTHS, type Table } from '../trace/table.js';
import type { Trace } from '../trace/trace.js';

/** The text of a `.tr` file, in pieces. `times` comes last in each trace, so a file that is cut short shows it. */
export function* writeClassicTraces(traces: readonly Trace[]): Iterable<string> {
  yield 'content(type(savedtrace(leadsto))).\n';
  yield* displayLines(traces[0]?.data.hints ?? {});
  if (traces.length === 1) return yield* traceLines(traces[0], '');
  const names = distinctNames(traces).map((name) => compoundOf(name) ?? name);
  yield `model(${familyOf(traces, names)}, ${traces.length}).\n`;
  for (const [i, trace] of traces.entries()) {
    yield `trace(${formatTerm(names[i])}).\n`;
    yield* traceLines(trace, `${formatTerm(names[i])}, `);
  }
}

function* traceLines(trace: Trace, prefix: string): Iterable<string> {
  const { tables, terms, closed, open = [] } = trace.data;
  const line = (atom: Atom, ranges: string): string => {
    const text = formatTerm(atom);
    return `atom_trace(${prefix}${formatName(text)}, ${text}, [${ranges}]).\n`;
  };
  // The format has no exceptions to cwa, but an atom can be listed as unknown throughout.
  const unlisted = new Map(open.filter(isGround).map((atom) => [formatTerm(atom as Atom), atom as Atom]));
  for (const table of tables) {
    for (const rows of groupRows(table, table.arity, terms)) {
      const atom = trace.atomOf(table, rows[0]);
      if (unlisted.size > 0) unlisted.delete(formatTerm(atom));
      yield line(atom, rangesOf(trace, table, rows, trace.defaultOf(atom)));
    }
  }
  for (const atom of unlisted.values()) yield line(atom, `range(${trace.start}, ${trace.end}, unknown)`);
  // The argument of cwa would be read as a term's text if it were a quoted name.
  for (const pattern of closed) yield `cwa(${prefix}${patternText(pattern)}${isQuoted(pattern) ? '/0' : ''}).\n`;
  yield `times(${prefix}${trace.start}, ${trace.end}, ${trace.end}).\n`;
}

/** Latest first, with the gaps filled. */
function rangesOf(trace: Trace, { start, end, truth }: Table, rows: Int32Array, otherwise: string): string {
  const ranges: string[] = [];
  let reached = trace.end;
  for (let i = rows.length - 1; i >= 0; i--) {
    const row = rows[i];
    if (end[row] < reached) ranges.push(`range(${end[row]}, ${reached}, ${otherwise})`);
    ranges.push(`range(${start[row]}, ${end[row]}, ${TRUTHS[truth[row]]})`);
    reached = start[row];
  }
  if (trace.start < reached) ranges.push(`range(${trace.start}, ${reached}, ${otherwise})`);
  return ranges.join(', ');
}

function* displayLines({ panels = [], hidden = [], order }: Hints): Iterable<string> {
  for (const panel of panels) {
    if (panel.kind === 'timeline') {
      const view = panel.title ? formatName(panel.title) : '_';
      for (const pattern of panel.patterns) yield `d(${view}, show_atoms(${patternText(pattern)})).\n`;
    } else if (panel.kind === 'curves') {
      const [title, label] = [panel.title, panel.axisLabel].map((text) => formatName(text ?? ' '));
      for (const pattern of panel.patterns)
        yield `dnr(${patternText(pattern)}, ${VALUE.variable}, ${title}, ${label}).\n`;
    }
  }
  for (const pattern of hidden) yield `d(_, no_show_atoms(${patternText(pattern)})).\n`;
  if (order) yield `d(_, ${order === 'time' ? 'sort_atoms_time_global' : 'sort_atoms_global'}).\n`;
}

/** A variable has to start with a capital or `_` to be one. */
function patternText(pattern: Pattern): string {
  const renamed = (part: Pattern): Pattern => {
    if (typeof part !== 'object') return part;
    if (!isPatternVariable(part)) return { name: part.name, args: part.args.map(renamed) };
    return /^[A-Z_]\w*$/.test(part.variable) ? part : { variable: `_${part.variable.replace(/\W/g, '_')}` };
  };
  return formatPattern(renamed(pattern));
}

function isQuoted(pattern: Pattern): boolean {
  return typeof pattern === 'string' && formatName(pattern) !== pattern;
}

function compoundOf(text: string): Atom | undefined {
  try {
    const term = parseTerm(text);
    return typeof term === 'object' && formatTerm(term) === text ? term : undefined;
  } catch (thrown) {
    if (thrown instanceof LeadstoError) return undefined;
    throw thrown;
  }
}

/** `post('Wait':between(2, 4))`, where the names are made of the runs' parameters. */
function familyOf(traces: readonly Trace[], names: readonly Atom[]): string {
  const [first] = names;
  const isAlike = (name: Atom): boolean =>
    nameOf(name) === nameOf(first) && argsOf(name).length === argsOf(first).length;
  if (typeof first !== 'object' || !names.every(isAlike)) return 'runs';
  const unused = new Set(Object.keys(traces[0].data.parameters ?? {}));
  const parts = first.args.map((_, place) => {
    const values = names.map((name) => argsOf(name)[place]);
    const parameter = [...unused].find((key) =>
      traces.every(({ data }, i) => equalTerms(data.parameters?.[key] ?? '', values[i])),
    );
    if (parameter === undefined) return '_';
    unused.delete(parameter);
    return `${formatName(parameter)}:${sortText(values)}`;
  });
  return `${formatName(first.name)}(${parts.join(', ')})`;
}

function sortText(values: readonly Term[]): string {
  const texts = [...new Set(values.map(formatTerm))];
  const isRange = texts.every((text, i) => /^-?\d+$/.test(text) && Number(text) === Number(texts[0]) + i);
  return isRange ? `between(${texts[0]}, ${texts.at(-1)})` : `[${texts.join(', ')}]`;
}
