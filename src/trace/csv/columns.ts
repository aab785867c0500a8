// The states of a table: what each column is called, whether it holds values, and which columns are left out.
import { error, LeadstoError, warning } from '../../core/diagnostic.js';
import { argsOf, formatTerm, nameOf, signature, type Atom } from '../../core/term.js';
import { abridgedList, shortened } from '../../core/text.js';
import type { Sheet } from './sheet.js';
import { atomWithSubscripts, identifierOf, stemOf, type StateNames } from './state-names.js';
import { Sightings, syntaxOf, type ValueReader } from './values.js';
import { columnFlag } from './words.js';

export interface Column {
  readonly cell: number;
  key: Atom;
  readonly sightings: Sightings;
  /** Whether its state takes the row's subject as its first arguments. */
  readonly hasSubject: boolean;
  hasValues?: boolean;
  /** What is wrong with it. That matters only if something reads it. */
  fault?: LeadstoError;
}

export function blame(column: Column, thrown: unknown): void {
  if (!(thrown instanceof LeadstoError)) throw thrown;
  column.fault ??= thrown;
}

export function nameColumns(sheet: Sheet, names: StateNames): Column[] {
  const { titles, others, subjects, tool, flagged = [] } = sheet.header;
  const stems = new Map<string | undefined, number>();
  for (const cell of others) stems.set(stemOf(titles[cell]), (stems.get(stemOf(titles[cell])) ?? 0) + 1);
  const reporters = new Set<string>();
  const keyOf = (title: string): Atom => {
    if (tool?.hasReporters) {
      let name = identifierOf(title);
      for (let count = 2; reporters.has(name); count++) name = `${identifierOf(title)}_${count}`;
      reporters.add(name);
      return names.resolve(name);
    }
    const stem = stemOf(title);
    const hasSubscripts =
      stem !== undefined && (tool?.isSystemDynamics || stems.get(stem) !== 1 || /\[.*,/.test(title));
    if (hasSubscripts) return atomWithSubscripts(title, names);
    const atom = names.atomOfHeader(title, syntaxOf(sheet));
    const isProse = tool?.hasFreeNames && typeof atom === 'object' && !/^[\w']+\(/.test(title);
    return isProse ? names.resolve(identifierOf(title)) : atom;
  };
  return others.map((cell) => {
    const hasSubject = !(
      tool?.hasModelStates &&
      cell < subjects[0] &&
      !flagged[subjects[0]] &&
      sheet.header.roles.trace !== undefined
    );
    const column: Column = { cell, key: '', sightings: new Sightings(), hasSubject };
    try {
      column.key = keyOf(titles[cell]);
    } catch (thrown) {
      column.key = names.resolve(identifierOf(titles[cell]));
      // Elsewhere this is an atom with a slip in it.
      if (!tool?.hasFreeNames) blame(column, thrown);
    }
    return column;
  });
}

/** Once the rows have been read: says which columns hold values, and refuses or leaves out those with a fault. */
export function settleColumns(sheet: Sheet, columns: readonly Column[], values: ValueReader, names: StateNames): void {
  const { subjects, tool, titles } = sheet.header;
  const stateOf = ({ key }: Column): string => signature(nameOf(key), argsOf(key).length);
  for (const column of columns.filter(({ fault }) => !fault)) {
    const { key, sightings, hasSubject } = column;
    const known = names.hasValues(nameOf(key), (hasSubject ? subjects.length : 0) + argsOf(key).length);
    try {
      column.hasValues = values.hasValues(sightings, formatTerm(key), known, names.isFlagged(nameOf(key)));
      if (tool?.hasNumbers && sightings.of('bit')) column.hasValues ??= true;
    } catch (thrown) {
      blame(column, thrown);
    }
  }
  const valued = new Set(columns.filter(({ hasValues }) => hasValues).map(stateOf));
  for (const column of columns) column.hasValues ??= valued.has(stateOf(column));
  blameTwins(sheet, columns);
  const faulty = columns.filter(({ fault }) => fault);
  for (const column of faulty) if (isNeeded(sheet, column, names, faulty.length === columns.length)) throw column.fault;
  for (const { cell, key, hasValues, fault } of columns) {
    const holds = hasValues ? 'values' : 'truth values';
    sheet.readings.set(
      cell,
      fault
        ? { role: 'ignore', cause: fault.diagnostics[0].message }
        : { role: 'state', state: formatTerm(key), holds },
    );
  }
  if (tool?.hasReporters) tellNames(sheet, columns, names);
  if (faulty.length === 0) return;
  const [{ message, line, code }] = (faulty[0].fault as LeadstoError).diagnostics;
  const left = `${faulty.length > 1 ? 'these columns are' : 'this column is'} left out: ${abridgedList(faulty.map(({ cell }) => titles[cell]))}`;
  const toKeep = code === 'mixed-values' ? `To keep both kinds of cell, add --valued ${nameOf(faulty[0].key)}. ` : '';
  const suggestion = `${toKeep}To leave it out without this warning, add ${columnFlag(titles[faulty[0].cell], 'ignore')}`;
  sheet.options.onWarning?.(
    warning('unread-column', left, { file: sheet.scanner.file, line, notes: [{ message }], suggestion }),
  );
}

/** Where nothing says which states are wanted, a column may go only if it is plainly no state, rather than one with a slip. */
function isNeeded(
  { options, header }: Sheet,
  { key, sightings, fault }: Column,
  names: StateNames,
  isLast: boolean,
): boolean {
  if (options.signatures?.length || options.wanted) return names.isWanted(nameOf(key));
  const isCodes =
    fault?.diagnostics[0].code === 'mixed-values' &&
    !sightings.of('truth') &&
    /^[\p{L}[]/u.test(sightings.of('text')?.text ?? '');
  return isLast || !(isCodes || header.tool);
}

function blameTwins({ scanner: { file }, headerLine: line }: Sheet, columns: readonly Column[]): void {
  const earlier = new Map<string, Column>();
  for (const column of columns) {
    const id = `${column.hasValues} ${formatTerm(column.key)}`;
    const twin = earlier.get(id);
    earlier.set(id, column);
    if (!twin) continue;
    const message = `row ${line}: columns ${twin.cell + 1} and ${column.cell + 1} are both ${shortened(formatTerm(column.key))}`;
    const suggestion = `Remove one of them, or rename it with --column ${column.cell + 1}=NAME.`;
    for (const each of [twin, column])
      blame(each, new LeadstoError([error('duplicate-column', message, { file, line, suggestion })]));
  }
}

/** Nobody could guess the name of a reporter's state, so it is told until a model or a property uses one. */
function tellNames(sheet: Sheet, columns: readonly Column[], names: StateNames): void {
  const { titles } = sheet.header;
  const renamed = columns.filter(({ cell, key, fault }) => !fault && key !== titles[cell]);
  if (renamed.length === 0 || renamed.some(({ key }) => names.isWanted(nameOf(key)))) return;
  const notes = renamed.map(({ cell, key }) => ({ message: `${shortened(titles[cell], 200)} is ${formatTerm(key)}` }));
  const suggestion = `To name one yourself, add --column ${renamed[0].cell + 1}=NAME.`;
  sheet.options.onWarning?.(
    warning('reporter-names', 'the states are named after the reporters', {
      file: sheet.scanner.file,
      notes,
      suggestion,
    }),
  );
}
