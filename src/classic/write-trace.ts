import { VALUE, type Hints } from '../core/hints.js';
import { tryParseTerm } from '../core/parse-term.js';
import { coverage, formatPattern, isGround, isPatternVariable, type Pattern } from '../core/pattern.js';
import { argsOf, equalTerms, formatName, formatTerm, nameOf, quoteName, type Atom, type Term } from '../core/term.js';
import { atomTexts, orderByAtom } from '../trace/by-atom.js';
import { distinctNames } from '../trace/queries.js';
import { areEqualRows, selectRows } from '../trace/rows.js';
import { TRUTHS, type Table } from '../trace/table.js';
import type { Trace } from '../trace/trace.js';

const PIECE_LENGTH = 1 << 16;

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
  const { tables, closed, open = [] } = trace.data;
  // The format has no exceptions to cwa, but an atom can be listed as unknown throughout.
  const unlisted = new Set(open.filter(isGround).map((atom) => formatTerm(atom as Atom)));
  for (const table of tables) yield* stateLines(trace, table, prefix, unlisted);
  for (const text of unlisted)
    yield `atom_trace(${prefix}${formatName(text)}, ${text}, [range(${trace.start}, ${trace.end}, unknown)]).\n`;
  // The argument of cwa would be read as a term's text if it were a quoted name.
  for (const pattern of closed) yield `cwa(${prefix}${patternText(pattern)}${isQuoted(pattern) ? '/0' : ''}).\n`;
  yield `times(${prefix}${trace.start}, ${trace.end}, ${trace.end}).\n`;
}

/** A line for each atom of a state, with its ranges latest first and the gaps filled. Strikes them off `unlisted`. */
function* stateLines(trace: Trace, table: Table, prefix: string, unlisted: Set<string>): Iterable<string> {
  const sorted = selectRows(table, orderByAtom(table, trace.data.terms));
  const { name, arity, args, start, end, truth, length } = sorted;
  const textOf = atomTexts(trace, sorted);
  const isAllClosed = trace.isClosedState(name, arity);
  const isAllOpen = coverage(trace.data.closed, name, arity) === 'none';
  const quote = arity === 0 ? formatName : quoteName;
  let lines = '';
  for (let first = 0, next = 1; first < length; first = next++) {
    while (next < length && areEqualRows(args, first, next)) next++;
    const text = textOf(first);
    if (unlisted.size > 0) unlisted.delete(text);
    const otherwise = isAllClosed ? 'false' : isAllOpen ? 'unknown' : trace.defaultOf(trace.atomOf(sorted, first));
    lines += `atom_trace(${prefix}${quote(text)}, ${text}, [`;
    let reached = trace.end;
    for (let row = next - 1; row >= first; row--) {
      if (end[row] < reached) lines += `range(${end[row]}, ${reached}, ${otherwise}), `;
      reached = start[row];
      lines += `range(${reached}, ${end[row]}, ${TRUTHS[truth[row]]}${row > first ? '), ' : ')'}`;
    }
    lines += trace.start < reached ? `, range(${trace.start}, ${reached}, ${otherwise})]).\n` : ']).\n';
    if (lines.length < PIECE_LENGTH) continue;
    yield lines;
    lines = '';
  }
  yield lines;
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
  const term = tryParseTerm(text);
  return typeof term === 'object' && formatTerm(term) === text ? term : undefined;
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
