import { safeParse } from 'valibot';
import { fail } from '../../core/diagnostic.js';
import { DEFAULT_LIMITS, raiseLimit, type Limits } from '../../core/limits.js';
import { TermTable } from '../../core/term-table.js';
import { signature } from '../../core/term.js';
import { Resolution } from '../../core/time.js';
import { Table, TRUTHS } from '../table.js';
import { Trace, type Replay, type TraceData } from '../trace.js';
import { ColumnDecoder } from './columns.js';
import { linesOf } from './lines.js';
import { FORMAT, isRecord, lineSchemas, VERSION, type LineType } from './schema.js';

type Fields = Record<string, unknown>;

/** How many times the limit on a file's size its columns may take once unpacked. */
const UNPACKED_FACTOR = 4;

/** The traces in a `.jsonl` file, whose bytes may come in pieces. */
export function readNative(pieces: Iterable<Uint8Array>, file: string, limits: Partial<Limits> = {}): Trace[] {
  const lines = linesOf(pieces);
  try {
    return new NativeReader(lines, file, { ...DEFAULT_LIMITS, ...limits }).read();
  } finally {
    // After a fault, this closes the file that the pieces come from.
    lines.return(undefined);
  }
}

class NativeReader {
  private line = 0;
  private records = 0;
  private unpacked = 0;
  private record: Fields | undefined;
  private readonly schemas: ReturnType<typeof lineSchemas>;

  constructor(
    private readonly lines: Iterator<string>,
    private readonly file: string,
    private readonly limits: Limits,
  ) {
    this.schemas = lineSchemas(limits.nesting);
  }

  /** Files may be joined end to end. */
  read(): Trace[] {
    const traces: Trace[] = [];
    this.advance();
    do {
      this.checkFormat();
      this.records = 1;
      this.advance();
      while (this.record?.type === 'trace') traces.push(this.trace());
      const { lines } = this.expect('end');
      if (lines !== this.records) this.damaged(`it has ${this.records} lines, where its last line counts ${lines}`);
      this.advance();
    } while (this.record);
    return traces.length > 0 ? traces : this.refuse('not-a-trace', 'the file holds no trace');
  }

  private checkFormat(): void {
    const { format, version } = this.record ?? {};
    if (format !== FORMAT) this.notNative();
    if (version === VERSION) return;
    if (typeof version !== 'number' || version < VERSION) this.damaged('its first line has no valid version');
    const message = `this trace has format version ${version}, which is newer than this leadsto can read (${VERSION})`;
    this.refuse('newer-format', message, 'Update leadsto, or have the newer one convert the trace to CSV.');
  }

  private trace(): Trace {
    const fields = this.expect(this.record?.type as LineType);
    const { name, start, end, closed, open, valued, observed, calendar, parameters, seed, hints } =
      fields as unknown as TraceData;
    if (end < start) this.damaged('the trace ends before it starts');
    const terms = new TermTable();
    const tables = new Map<string, Table>();
    for (this.advance(); this.record?.type === 'state'; this.advance()) {
      const table = this.table(start, end, new ColumnDecoder(terms, this.limits.nesting));
      const key = signature(table.name, table.arity);
      if (tables.has(key)) this.damaged(`${key} is there twice`);
      tables.set(key, table);
    }
    const inputs: Trace[] = [];
    while (fields.type === 'trace' && this.record?.type === 'input') inputs.push(this.trace());
    return new Trace({
      ...{ name, start, end, closed, open, valued, observed, calendar, parameters, seed, hints, terms },
      tables: [...tables.values()],
      resolution: new Resolution(fields.decimals as number),
      replay: fields.replay ? { ...(fields.replay as Replay), inputs } : undefined,
    });
  }

  private table(start: number, end: number, decoder: ColumnDecoder): Table {
    const { name, arity, rows } = this.expect('state') as { name: string; arity: number; rows: number };
    this.unpacked += (rows + 32) * (arity * 8 + 17);
    if (this.unpacked > this.limits.fileSize * UNPACKED_FACTOR * 1e6) {
      const message = `unpacked, this trace would take more than ${this.limits.fileSize * UNPACKED_FACTOR} MB`;
      this.refuse('file-too-large', message, raiseLimit('fileSize'));
    }
    const table = new Table(name, arity, rows);
    while (table.length < rows) {
      this.advance();
      const from = table.length;
      this.block(table, decoder);
      if (!areRowsInOrder(table, from, start, end))
        this.damaged('its intervals are empty, out of order or out of the span');
    }
    return table;
  }

  private block(table: Table, decoder: ColumnDecoder): void {
    const fields = this.expect('rows');
    const [from, to] = [table.length, table.length + (fields.count as number)];
    const args = fields.args as unknown[];
    if (to > table.start.length || args.length !== table.arity) this.damaged(`these rows do not fit ${table.name}`);
    const decode = (field: string, column: unknown, into: Float64Array): void => {
      if (!decoder.decode(column, into)) this.damaged(`the column "${field}" is not valid`);
    };
    args.forEach((column, i) => decode('args', column, table.args[i].subarray(from, to)));
    decode('start', fields.start, table.start.subarray(from, to));
    decode('end', fields.end, table.end.subarray(from, to));
    if (fields.truth !== undefined) {
      const truths = new Float64Array(to - from);
      decode('truth', fields.truth, truths);
      if (!truths.every((truth) => truth in TRUTHS)) this.damaged('the column "truth" is not valid');
      table.truth.set(truths, from);
    }
    table.length = to;
  }

  private expect(type: LineType): Fields {
    if (!this.record) this.truncated();
    if (this.record.type !== type) this.damaged(`a line of type "${type}" should stand here`);
    const field = safeParse(this.schemas[type], this.record).issues?.[0].path?.[0].key;
    return field ? this.damaged(`its field "${field}" is not valid`) : this.record;
  }

  private advance(): void {
    this.record = undefined;
    const text = this.nextText();
    if (text !== undefined) this.record = this.parse(text);
  }

  /** The next line that is not empty. */
  private nextText(): string | undefined {
    for (let next = this.lines.next(); !next.done; next = this.lines.next()) {
      this.line++;
      if (next.value.trim() !== '') return next.value.trim();
    }
    return undefined;
  }

  private parse(text: string): Fields {
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch {
      // Reported below, with the likeliest cause.
    }
    this.records++;
    if (isRecord(value)) return value;
    if (this.records === 1 && !`{"format":"${FORMAT}"`.startsWith(text.slice(0, 25))) this.notNative();
    const { line } = this;
    const isLast = this.nextText() === undefined;
    this.line = line;
    return isLast ? this.truncated() : this.damaged('this line is not a JSON object');
  }

  private notNative(): never {
    const message = this.records === 0 ? 'the file is empty' : 'this is not a leadsto trace';
    return this.refuse('not-a-trace', message, 'A .jsonl trace is written by leadsto. Save recorded data as .csv.');
  }

  private truncated(): never {
    const message = 'the trace is truncated: the file stops before its end marker';
    return this.refuse('truncated-trace', message, 'Copy the file again, or run the model again.');
  }

  private damaged(cause: string): never {
    return this.refuse('damaged-trace', `the trace is damaged: ${cause}`);
  }

  private refuse(code: string, message: string, suggestion?: string): never {
    return fail(code, message, { file: this.file, line: this.line || undefined, suggestion });
  }
}

function areRowsInOrder({ start, end, length }: Table, from: number, first: number, last: number): boolean {
  for (let row = from; row < length; row++) {
    if (start[row] < (row > 0 ? start[row - 1] : first) || start[row] >= end[row] || end[row] > last) return false;
  }
  return true;
}
