import type { Source } from '../core/diagnostic.js';
import type { Parsed } from '../language/files.js';
import type { Report } from '../language/report.js';
import type { ForeignFile } from '../model/specification.js';
import { Layout } from './layout.js';

const MOST_FILES = 200;

/** What has been worked out of each file by itself, and so serves until that file changes. */
export class Memory {
  private readonly layouts = new Map<string, Layout>();
  private readonly parsings = new Map<string, { texts: readonly string[]; parsed: Parsed }>();

  layoutOf(source: Source): Layout {
    const kept = this.layouts.get(source.name);
    return keep(this.layouts, source.name, kept?.source.text === source.text ? kept : new Layout(source), MOST_FILES);
  }

  /** A file with errors, or with bodies that are parsed later, is tied to its report and cannot serve again. */
  parsingOf(source: Source, foreign: ForeignFile | undefined, parse: () => Parsed, report: Report): Parsed {
    const origins = new Set([source, ...(foreign?.origins.map(({ span }) => span.source) ?? [])]);
    const texts = [...origins, ...(foreign ? [foreign] : [])].map(({ text }) => text);
    const kept = this.parsings.get(source.name);
    if (kept?.texts.length === texts.length && kept.texts.every((text, i) => text === texts[i])) return kept.parsed;
    const [faults, warnings] = [report.faults, report.warnings.length];
    const parsed = parse();
    const isDeferred = Object.values(parsed.file).some((list: object[]) => list.some((each) => 'parse' in each));
    if (report.faults === faults && report.warnings.length === warnings && !isDeferred)
      keep(this.parsings, source.name, { texts, parsed }, MOST_FILES);
    return parsed;
  }
}

/** Keeps the entries that were used last. */
export function keep<Value>(entries: Map<string, Value>, key: string, value: Value, most: number): Value {
  entries.delete(key);
  entries.set(key, value);
  if (entries.size > most) entries.delete(entries.keys().next().value!);
  return value;
}
