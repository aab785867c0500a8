import { shortened } from '../../core/text.js';
import type { ScannedState } from '../atom-scanner.js';
import { DraftTable } from '../draft.js';
import { extentOf } from '../span.js';
import { TRUE } from '../table.js';
import type { Trace } from '../trace.js';
import { AtomReader } from './atoms.js';
import { endEvents } from './events.js';
import { Recording } from './recording.js';
import { settle, type ListedState } from './settle.js';
import type { Sheet } from './sheet.js';
import { Skimmer } from './skimmer.js';
import { StateNames } from './state-names.js';
import { Sightings, ValueReader } from './values.js';
import { isMissing } from './words.js';

/** An atom on each row, with a start and an end, or with the time of an event. */
export function readList(sheet: Sheet): Trace[] {
  return new ListReader(sheet).read();
}

class ListReader {
  private readonly names: StateNames;
  private readonly atoms: AtomReader;
  private readonly values: ValueReader;
  /** By the number of the state. */
  private readonly sightings: Sightings[] = [];
  /** By the number of the trace and of the state. The last column of each holds the code of the value cell. */
  private readonly drafts: DraftTable[][] = [[]];

  constructor(private readonly sheet: Sheet) {
    this.names = new StateNames(sheet.options);
    this.atoms = new AtomReader(sheet, sheet.header.roles.atom as number, this.names);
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
      sheet.times.place(columns);
      if (sheet.header.layout === 'events') endEvents(sheet, states, this.values);
      const span = extentOf(columns);
      const recording = new Recording(sheet, sheet.traceNames[i]);
      for (const state of states) settle(sheet, state, this.values, recording);
      return recording.build(span);
    });
  }

  private readRows(): void {
    const sheet: Sheet = this.sheet;
    const { roles, layout } = sheet.header;
    const skimmer = new Skimmer(sheet, this.atoms.plain);
    const { times } = skimmer;
    for (;;) {
      let state = sheet.times.areNumbers ? skimmer.next() : undefined;
      const hasEnd = state !== undefined && roles.end !== undefined && times[1] > times[0];
      if (!state) {
        if (!sheet.next()) return;
        state = this.atoms.read();
        if (!state && layout === 'events') continue;
        if (!state) sheet.refuse('missing-atom', 'its atom is missing');
        times[0] = sheet.times.read(roles.start);
      }
      if (!hasEnd) times[1] = layout === 'events' ? times[0] : this.endOf(times[0]);
      this.add(state, times);
    }
  }

  private add({ number, name, arity }: ScannedState, times: Float64Array): void {
    const { sheet } = this;
    const { scanner, header } = sheet;
    const { codes } = this.atoms.plain;
    const sightings = (this.sightings[number] ??= new Sightings());
    codes[arity] = header.roles.value === undefined ? 1 : this.values.read(header.roles.value, sightings);
    const drafts = (this.drafts[sheet.traceNumber()] ??= []);
    const draft = (drafts[number] ??= new DraftTable(name, arity + 1));
    if (draft.isFull) draft.grow(scanner.bytes.length / scanner.position);
    draft.add(codes, times[0], times[1], TRUE, scanner.line);
  }

  private endOf(start: number): number {
    const { sheet } = this;
    const { scanner, times, options } = sheet;
    const { roles } = sheet.header;
    if (roles.end !== undefined && options.span?.end !== undefined && isMissing(scanner.text(roles.end)))
      return Infinity;
    const end = roles.end === undefined ? start + times.readDuration(roles.duration as number) : times.read(roles.end);
    if (end > start) return end;
    if (end < start) {
      const [from, to] = [roles.start, roles.end ?? -1].map((cell) => shortened(scanner.text(cell)));
      if (roles.end === undefined) sheet.refuse('bad-interval', 'its duration is negative');
      const suggestion = /^\d\d?:/.test(to)
        ? 'If it passes midnight, give the start of the recording with --time-origin.'
        : undefined;
      sheet.refuse('bad-interval', `it ends at ${to}, before it starts at ${from}`, suggestion);
    }
    if (options.eventDuration !== undefined) return start + times.fromTraceUnit(options.eventDuration);
    sheet.warnOnce(
      'empty-interval',
      'a row that ends when it starts is left out',
      'To keep such rows, add --event-duration 1.',
    );
    return end;
  }

  private hasValues({ number, name, arity }: ScannedState): boolean {
    const { sheet } = this;
    if (sheet.header.roles.value === undefined) return false;
    const sightings = this.sightings[number];
    const known = this.names.hasValues(name, arity);
    // Among intervals, a word that is no truth value is more often a slip than a value.
    const word = sheet.header.layout === 'intervals' && !known ? sightings.of('text') : undefined;
    if (word) {
      const suggestion = `Write true or false. If it is a value of ${name}, add --valued ${name}.`;
      sheet.refuse('bad-truth', `${word.text} is not a truth value`, suggestion, word.line);
    }
    // An interval that pandas saved with 1.0 for true has a whole atom, so 1.0 alone shows nothing here.
    return (
      this.values.hasValues(sightings, name, known ?? (sheet.header.layout === 'intervals' ? false : undefined)) ??
      false
    );
  }

  /** Extra columns are usual, but one that tells runs apart, or that qualifies an event, would be missed. */
  private warnOfOtherColumns(): void {
    const { sheet } = this;
    const { layout, others, titles } = sheet.header;
    const hint = sheet.runColumnHint();
    if (others.length === 0 || (layout === 'intervals' && !hint)) return;
    const unread = others.map((cell) => shortened(titles[cell]));
    const suggestion =
      hint ?? `Write what matters into the atom, as in greets(ann,bo), or add --column "${unread[0]}=ignore".`;
    sheet.warnOnce(
      'unread-column',
      `${unread.length > 1 ? 'these columns are' : 'this column is'} not read: ${unread.join(', ')}`,
      suggestion,
    );
  }
}
