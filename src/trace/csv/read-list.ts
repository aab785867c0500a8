import { shortened } from '../../core/text.js';
import type { ScannedState } from '../atom-scanner.js';
import { DraftTable } from '../draft.js';
import { extentOf, usualDuration } from '../span.js';
import { TRUE } from '../table.js';
import type { Trace } from '../trace.js';
import { AtomReader } from './atoms.js';
import { endEvents, lengthenInstants, STATUS_CODES } from './events.js';
import { Recording } from './recording.js';
import { settle, type ListedState } from './settle.js';
import type { Sheet } from './sheet.js';
import { Skimmer } from './skimmer.js';
import { StateNames } from './state-names.js';
import { TimeReader } from './times.js';
import { Sightings, ValueReader } from './values.js';
import { isMissing, keyOf, statusOf, TOTAL } from './words.js';

/** An atom on each row, with a start and an end, or with the time of an event. */
export function readList(sheet: Sheet): Trace[] {
  return new ListReader(sheet).read();
}

class ListReader {
  private readonly names: StateNames;
  private readonly atoms: AtomReader;
  private readonly values: ValueReader;
  private readonly times: TimeReader;
  /** The number of rows so far, and the sum of the starts since the last row of totals. */
  private readonly sums = new Float64Array(2);
  /** By the number of the state. */
  private readonly sightings: Sightings[] = [];
  /** By the number of the trace and of the state. The last column of each holds the code of the value cell. */
  private readonly drafts: DraftTable[][] = [[]];

  constructor(private readonly sheet: Sheet) {
    this.names = new StateNames(sheet.options);
    this.atoms = new AtomReader(sheet, sheet.header.roles.atom, this.names);
    this.times = new TimeReader(sheet);
    this.values = new ValueReader(sheet);
  }

  read(): Trace[] {
    const { sheet } = this;
    this.warnOfOtherColumns();
    this.readRows();
    const named = this.atoms.plain.states.filter(({ number }) => this.sightings[number]);
    const valued = named.map((state) => this.hasValues(state));
    return this.drafts.map((drafts, i) => {
      const states = named.flatMap((state, j): ListedState[] => {
        const draft = drafts[state.number];
        return draft ? [{ ...state, draft, hasValues: valued[j] }] : [];
      });
      const columns = states.flatMap(({ draft }) => draft.timeColumns());
      const recording = new Recording(sheet, i);
      recording.place(this.times, columns);
      if (recording.isObserved) for (const { draft } of states) recording.endObservations(draft.table);
      else if (sheet.header.layout === 'events') endEvents(sheet, states, this.values);
      else if (sheet.header.tool?.hasLabels) {
        const duration = sheet.options.eventDuration ?? usualDuration(columns);
        for (const state of states) lengthenInstants(sheet, state, duration);
      }
      const span = extentOf(states.flatMap(({ draft }) => draft.timeColumns()));
      for (const state of states) settle(sheet, state, this.values, recording);
      return recording.build(span);
    });
  }

  private readRows(): void {
    const sheet: Sheet = this.sheet;
    const { roles, layout, subjects } = sheet.header;
    const skimmer = new Skimmer(sheet, this.atoms.plain);
    const { times } = skimmer;
    const maySkim = roles.atom !== undefined && this.times.endScale === 1;
    for (;;) {
      let state = maySkim && this.times.areNumbers ? skimmer.next() : undefined;
      const hasEnd = state !== undefined && roles.end !== undefined && times[1] > times[0];
      if (!state) {
        if (!sheet.next()) return;
        state = this.atoms.read();
        if (!state && layout === 'events') continue;
        if (!state) sheet.refuse('missing-atom', 'its atom is missing');
        times[0] = this.times.read(roles.start);
      }
      if (!this.sightings[state.number] && TOTAL.test(state.name) && this.isTotal(state, times[0])) continue;
      if (!hasEnd) times[1] = layout === 'events' ? times[0] : this.endOf(times[0]);
      const status = roles.status === undefined ? TRUE : this.statusOf(roles.status);
      if (status !== undefined) this.add(subjects.length > 0 ? this.atoms.withSubjects(state) : state, times, status);
    }
  }

  private add({ number, name, arity }: ScannedState, times: Float64Array, status: number): void {
    const { sheet, sums } = this;
    const { scanner, header } = sheet;
    const { codes } = this.atoms.plain;
    const sightings = (this.sightings[number] ??= new Sightings());
    codes[arity] = header.roles.value === undefined ? 1 : this.values.read(header.roles.value, sightings);
    const drafts = (this.drafts[sheet.traceNumber()] ??= []);
    const draft = (drafts[number] ??= new DraftTable(name, arity + 1));
    if (draft.isFull) draft.grow(scanner.bytes.length / scanner.position);
    draft.add(codes, times[0], times[1], status, scanner.line);
    sums[0]++;
    sums[1] += times[0];
  }

  /** Whether a row with a label such as Total sums up the rows above, or is the last one and has a capital. */
  private isTotal({ name, arity }: ScannedState, start: number): boolean {
    const { sheet, sums } = this;
    const { scanner, header } = sheet;
    const cell = header.roles.atom as number;
    if (arity > 0 || sums[0] < 2 || scanner.text(cell) !== name) return false;
    const isSum = Math.abs(start - sums[1]) <= 1e-9 * Math.abs(start) && start !== 0;
    const isFooter =
      name !== name.toLowerCase() &&
      scanner.sample(cell).every((text) => text === '' || (text !== name && TOTAL.test(text)));
    if (!isFooter && !(isSum && (name !== name.toLowerCase() || keyOf(header.titles[cell]) !== 'atom'))) return false;
    if (!isFooter) sums[1] = 0;
    return sheet.leaveOut('total-row', 'of totals', `If it is an atom, write '${name}' in single quotes.`);
  }

  private statusOf(cell: number): number | undefined {
    const text = this.sheet.scanner.text(cell);
    const status = isMissing(text) ? 'point' : statusOf(text);
    if (!status)
      this.sheet.leaveOut(
        'unknown-status',
        `with the status ${shortened(text)}`,
        'A status is start, stop, complete or point.',
      );
    return status && STATUS_CODES[status];
  }

  private endOf(start: number): number {
    const { sheet, times } = this;
    const { scanner, options } = sheet;
    const { roles, tool } = sheet.header;
    const mayLack = tool?.hasLabels || options.span?.end !== undefined;
    const isLacking = mayLack && isMissing(scanner.text(roles.end ?? (roles.duration as number)));
    if (isLacking && roles.end !== undefined && options.span?.end !== undefined) return Infinity;
    const end = isLacking && tool?.hasLabels && roles.end === undefined ? start : times.readEnd(start);
    if (end > start || tool?.hasLabels) return end;
    if (options.eventDuration !== undefined) return start + times.fromTraceUnit(options.eventDuration);
    sheet.leaveOut('empty-interval', 'that ends when it starts', 'To keep such rows, add --event-duration 1.');
    return end;
  }

  private hasValues({ number, name, arity }: ScannedState): boolean {
    const { sheet } = this;
    if (sheet.header.roles.value === undefined) return false;
    const sightings = this.sightings[number];
    const known = this.names.hasValues(name, arity);
    // Among intervals, a word that is no truth value is more often a slip than a value.
    const word =
      sheet.header.layout === 'intervals' && !known && !sheet.header.isMissing
        ? sightings.of('text', 'error')
        : undefined;
    if (word) {
      const suggestion = `Write true or false. If it is a value of ${name}, add --valued ${name}.`;
      sheet.refuse('bad-truth', `${word.text} is not a truth value`, suggestion, word.line);
    }
    // An interval that pandas saved with 1.0 for true has a whole atom, so 1.0 alone shows nothing here.
    return (
      this.values.hasValues(
        sightings,
        name,
        known ?? (sheet.header.layout === 'intervals' ? false : undefined),
        this.names.isFlagged(name),
      ) ?? false
    );
  }

  /** Extra columns are usual, but one that tells runs apart, or that qualifies an event, would be missed. */
  private warnOfOtherColumns(): void {
    const { sheet } = this;
    const { layout, titles, tool, isMissing: hasNoHeader } = sheet.header;
    const hint = sheet.groupHint();
    // A tool's exports have many columns that nobody misses. BORIS's modifiers do qualify a behaviour.
    const isModifier = (cell: number): boolean =>
      /^modifier/i.test(titles[cell]) && !sheet.firstRows().sample(cell).every(isMissing);
    const others = sheet.header.others.filter(
      (cell) => !tool?.columns || isModifier(cell) || sheet.header.roles.atom === undefined,
    );
    if (others.length === 0 || hasNoHeader || (layout === 'intervals' && !hint && !tool?.columns)) return;
    const unread = others.map((cell) => shortened(titles[cell]));
    const suggestion = `${hint ? `${hint} ` : ''}To make a column an argument of the atoms, add --column "${unread[0]}=argument"; to leave it out, --column "${unread[0]}=ignore".`;
    sheet.warnOnce(
      'unread-column',
      `${unread.length > 1 ? 'these columns are' : 'this column is'} not read: ${unread.join(', ')}`,
      suggestion,
    );
  }
}
