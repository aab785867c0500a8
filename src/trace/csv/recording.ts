import { fail, LeadstoError } from '../../core/diagnostic.js';
import { WILDCARD } from '../../core/pattern.js';
import type { Atom } from '../../core/term.js';
import type { Time } from '../../core/time.js';
import { TraceBuilder } from '../builder.js';
import type { Trace } from '../trace.js';
import type { Sheet } from './sheet.js';

/** One trace of a CSV file, in the making. Its atoms are false where they have no row, but for those in `open`. */
export class Recording {
  readonly builder: TraceBuilder;
  readonly open: Atom[] = [];
  readonly valued = new Set<string>();

  constructor(
    private readonly sheet: Sheet,
    private readonly name: string | undefined,
  ) {
    this.builder = new TraceBuilder({
      file: sheet.scanner.file,
      terms: sheet.terms,
      onWarning: sheet.options.onWarning,
    });
  }

  /** `rows` is the span of the rows, which a flag may replace. */
  build(rows: { start: Time; end: Time }): Trace {
    const { span = {}, openAtoms = [] } = this.sheet.options;
    const [start, end] = [span.start ?? rows.start, span.end ?? rows.end];
    if (start >= end && (span.start ?? span.end) !== undefined) {
      const message = `the rows last from ${rows.start} to ${rows.end}, outside the span given`;
      fail('bad-span', message, { file: this.sheet.scanner.file });
    }
    const open = [...openAtoms, ...this.open];
    try {
      return this.builder.build({
        ...{ name: this.name, start, end, closed: [WILDCARD] },
        ...(open.length > 0 && { open }),
        ...(this.valued.size > 0 && { valued: [...this.valued] }),
      });
    } catch (thrown) {
      if (!(thrown instanceof LeadstoError)) throw thrown;
      throw new LeadstoError(thrown.diagnostics.map((found) => ({ suggestion: this.sheet.runColumnHint(), ...found })));
    }
  }
}
