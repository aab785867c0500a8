import { closeSync, openSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { isDeepStrictEqual } from 'node:util';
import { fail } from '../../core/diagnostic.js';
import { runCount } from '../../experiment/design.js';
import { parseJson, type Manifest } from '../../experiment/manifest.js';
import type { AcrossRecord, RunRecord } from '../../experiment/plan.js';
import { Results } from '../../experiment/results.js';
import type { Findings } from '../../experiment/tables.js';
import { errorCode, failToRead, failToWrite } from '../file-errors.js';
import { writeWholeAsync } from '../write.js';
import { LAYOUT, namesIn } from './layout.js';
import { uniqueName } from './lock.js';

/**
 * A journal is a header and then a line for each finished run. Each command appends to a journal of its own, so a line
 * that a kill tore off is always the last of its file, and is passed over. A finished experiment has one journal.
 */
interface Header {
  readonly format: 'leadsto-journal';
  readonly version: 1;
  /** The manifest's id. */
  readonly id: string;
  /** The manifest's build. */
  readonly build?: string;
  /** The limits under which the runs were made. */
  readonly limits: object;
  /** Only a finished experiment's journal has these. */
  readonly across?: readonly AcrossRecord[];
}

function headerOf({ id, build, options: { limits } }: Manifest, across?: readonly AcrossRecord[]): string {
  return line({ format: 'leadsto-journal', version: 1, id, build, limits, across } satisfies Header);
}

function line(value: object): string {
  return `${JSON.stringify(value)}\n`;
}

/** A margin can be infinite. JSON has no word for that, but reads 1e999 as it. */
export function recordLine(record: RunRecord): string {
  if (!record.measures.some((value) => value === Infinity || value === -Infinity)) return line(record);
  const measures = record.measures.map((value) =>
    typeof value === 'number' ? String(value).replace('Infinity', '1e999') : JSON.stringify(value),
  );
  return `${JSON.stringify({ ...record, measures: undefined }).slice(0, -1)},"measures":[${measures.join()}]}\n`;
}

export class JournalWriter {
  private readonly path: string;
  private descriptor?: number;
  private waiting = '';

  constructor(
    folder: string,
    private readonly manifest: Manifest,
  ) {
    this.path = join(folder, LAYOUT.work, `${uniqueName()}.jsonl`);
  }

  append(record: RunRecord): void {
    this.waiting += recordLine(record);
  }

  /** When this returns the system has the lines, so they outlive the process. */
  flush(): void {
    if (this.waiting === '') return;
    try {
      const header = this.descriptor === undefined ? headerOf(this.manifest) : '';
      writeFileSync((this.descriptor ??= openSync(this.path, 'ax')), header + this.waiting);
      this.waiting = '';
    } catch (thrown) {
      failToWrite(this.path, thrown);
    }
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
  }
}

export interface Journalled {
  readonly results: Results;
  /** The verdicts across runs, if the experiment was finished and nothing has happened since. */
  readonly across?: readonly AcrossRecord[];
}

/** An error that arose under other limits is forgotten, so that its run is tried again. */
export function readJournals(
  folder: string,
  manifest: Manifest,
  isUsable: (record: RunRecord) => boolean = () => true,
): Journalled {
  const results = new Results(manifest.plan);
  const highest = runCount(manifest.plan.design);
  const partial = partialJournals(folder);
  let across: Header['across'];
  // The final journal comes last: the others are removed only after it has been written.
  for (const path of [...partial, join(folder, LAYOUT.journal)]) {
    let header: Header | undefined;
    let keepsErrors = true;
    for (const text of linesOf(path)) {
      if (header) {
        const record = parseJson(text);
        if (isRecord(record, highest) && (keepsErrors || record.error === undefined) && isUsable(record))
          results.add(record);
        continue;
      }
      header = checkHeader(parseJson(text) as Header | undefined, manifest, path);
      // A task of an earlier release may have been at work after this one took the folder over.
      if (!header || (header.build !== manifest.build && !header.across)) break;
      keepsErrors = isDeepStrictEqual(header.limits, manifest.options.limits);
      const stands = keepsErrors || header.across?.every(({ error }) => error === undefined);
      across = stands && partial.length === 0 ? header.across : undefined;
    }
  }
  return { results, across };
}

function checkHeader(header: Header | undefined, { id }: Manifest, file: string): Header | undefined {
  if (!header || (header.id === id && header.version === 1)) return header;
  fail('foreign-journal', 'This journal belongs to another experiment.', {
    file,
    suggestion: 'Take it out of the folder.',
  });
}

function isRecord(value: unknown, highest: number): value is RunRecord {
  const { run = 0, measures, verdicts } = (value ?? {}) as Partial<RunRecord>;
  return Number.isInteger(run) && run >= 1 && run <= highest && Array.isArray(measures) && Array.isArray(verdicts);
}

function partialJournals(folder: string): string[] {
  const place = join(folder, LAYOUT.work);
  return namesIn(place)
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => join(place, name));
}

/** Replaces all journals by one that is in order. The caller holds the whole folder. */
export async function finishJournal(
  folder: string,
  manifest: Manifest,
  { schedule, across }: Findings,
  signal?: AbortSignal,
): Promise<void> {
  function* lines(): Generator<string> {
    yield headerOf(manifest, across);
    for (const number of schedule.numbers()) yield recordLine(schedule.results.recordOf(number));
  }
  await writeWholeAsync(join(folder, LAYOUT.journal), lines(), signal);
  removePartialJournals(folder);
}

export function removePartialJournals(folder: string): void {
  for (const path of partialJournals(folder)) rmSync(path, { force: true });
}

/** The whole lines of a file, which is read in pieces. One that is not there has none. */
function* linesOf(path: string): Generator<string> {
  let descriptor: number;
  try {
    descriptor = openSync(path, 'r');
  } catch (thrown) {
    return errorCode(thrown) === 'ENOENT' ? undefined : failToRead(path, thrown);
  }
  try {
    const [bytes, decoder] = [Buffer.allocUnsafe(1 << 16), new StringDecoder()];
    for (let rest = '', count; (count = readSync(descriptor, bytes)) > 0;) {
      const lines = (rest + decoder.write(bytes.subarray(0, count))).split('\n');
      rest = lines.pop() as string;
      yield* lines;
    }
  } finally {
    closeSync(descriptor);
  }
}
