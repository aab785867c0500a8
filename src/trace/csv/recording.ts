import { fail, LeadstoError } from '../../core/diagnostic.js';
import { WILDCARD } from '../../core/pattern.js';
import type { Atom } from '../../core/term.js';
import type { Resolution, Time } from '../../core/time.js';
import { TraceBuilder } from '../builder.js';
import type { Calendar } from '../calendar.js';
import { usualDuration, extentOf, resolutionOf } from '../span.js';
import type { Table } from '../table.js';
import type { Trace } from '../trace.js';
import type { Sheet } from './sheet.js';
import type { TimeReader } from './times.js';

/** One trace of a CSV file, in the making. Its atoms are false where they have no row, but for those in `open`. */
export class Recording {
  readonly builder: TraceBuilder;
  readonly open: Atom[] = [];
  readonly valued = new Set<string>();
  readonly isObserved: boolean;
  private calendar?: Calendar;
  /** Of observations: the span of their times, and the resolution whose tick each of them lasts. */
  private observed?: { start: Time; end: Time; resolution: Resolution };

  constructor(
    private readonly sheet: Sheet,
    private readonly number: number,
  ) {
    this.isObserved = sheet.options.readAs === 'observations';
    this.builder = new TraceBuilder({
      file: sheet.scanner.file,
      terms: sheet.terms,
      onWarning: sheet.options.onWarning,
    });
  }

  /** Turns all the times that were read for this trace into its own. */
  place(times: TimeReader, columns: readonly Float64Array[]): void {
    this.calendar = times.place(columns);
    if (!this.isObserved) return;
    const { start, end: last } = extentOf(columns);
    const { span = {} } = this.sheet.options;
    const end = last + usualDuration(columns);
    const resolution = resolutionOf(Math.min(start, span.start ?? start), Math.max(end, span.end ?? end), columns);
    this.observed = { start: resolution.round(start), end: resolution.round(end), resolution };
  }

  /** Makes a row last for one tick. */
  endObservations({ start, end, length }: Table): void {
    const resolution = this.observed?.resolution;
    for (let row = 0; resolution && row < length; row++)
      end[row] = resolution.fromTicks(resolution.toTicks(start[row]) + 1);
  }

  /** `extent` is the span of the rows, which a flag may replace. */
  build(extent: { start: Time; end: Time }): Trace {
    const { sheet, observed, calendar, builder } = this;
    const { span = {}, openAtoms = [] } = sheet.options;
    const rows = observed ?? extent;
    const parameters = sheet.parameters[this.number];
    if (observed) for (const { table } of builder.drafts.values()) this.endObservations(table);
    const [start, end] = [span.start ?? rows.start, span.end ?? rows.end];
    if (start >= end && (span.start ?? span.end) !== undefined) {
      const message = `the rows last from ${rows.start} to ${rows.end}, outside the span given`;
      fail('bad-span', message, { file: this.sheet.scanner.file });
    }
    const open = [...openAtoms, ...this.open];
    try {
      return this.builder.build({
        ...{ name: sheet.traceNames[this.number], start, end, closed: [WILDCARD] },
        ...(observed && { resolution: observed.resolution, observed: [...builder.drafts.keys()] }),
        ...(calendar && { calendar }),
        ...(parameters && { parameters }),
        ...(open.length > 0 && { open }),
        ...(this.valued.size > 0 && { valued: [...this.valued] }),
      });
    } catch (thrown) {
      if (!(thrown instanceof LeadstoError)) throw thrown;
      throw new LeadstoError(thrown.diagnostics.map((found) => ({ suggestion: this.sheet.groupHint(), ...found })));
    }
  }
}
