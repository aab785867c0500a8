import { fail, LeadstoError, type Diagnostic, type Source, type Span } from '../../core/diagnostic.js';
import { joinPath } from '../../core/paths.js';
import { bytesOfText, isTableFile } from '../../core/table-file.js';
import { formatTerm, type Term } from '../../core/term.js';
import type { Sort } from '../../model/formula.js';
import type { LoadOptions } from '../../model/specification.js';
import { readFactTable, type FactColumn, type FactTable } from '../../trace/csv/fact-table.js';
import { parseReadingFlags } from '../../trace/reading-flags.js';
import type { Report } from '../report.js';
import type { FileSyntax, TableSyntax } from '../syntax/declarations.js';
import type { Word } from '../syntax/tree.js';
import { listed } from './sort-algebra.js';

interface OpenTable {
  readonly table: FactTable;
  readonly warnings: readonly Diagnostic[];
}

/** Reads each file of a table once, however often its model is resolved. */
export class TableFiles {
  private readonly texts = new Map<string, string>();
  private readonly known = new Map<string, OpenTable>();

  constructor(private readonly options: LoadOptions) {}

  /** Adds a file to the sources, unless it is among them or does not exist. */
  record(name: string, sources: Source[]): Source | undefined {
    const known = sources.find((source) => source.name === name);
    const text = known ? undefined : (this.texts.get(name) ?? this.options.read?.(name));
    if (text === undefined) return known;
    this.texts.set(name, text);
    return sources[sources.push({ name, text }) - 1];
  }

  open(path: Term, { path: { span }, flags }: TableSyntax, sources: Source[]): OpenTable {
    if (!isTableFile(path)) {
      const suggestion = 'A table ends in .csv, .tsv, .txt, .tab or .xlsx.';
      const shown = typeof path === 'string' ? path : formatTerm(path);
      fail('bad-use', `${shown} is not named as a table.`, { span, suggestion });
    }
    const name = joinPath(span.source.name, path);
    const key = `${name}\n${flags}`;
    const { text } = this.record(name, sources) ?? fail('no-file', `There is no file ${name}.`, { span });
    if (!this.known.has(key)) {
      const { limits } = this.options;
      const warnings: Diagnostic[] = [];
      const onWarning = (found: Diagnostic): void => void warnings.push(found);
      const table = readFactTable(bytesOfText(name, text), name, { ...parseReadingFlags(flags), limits, onWarning });
      this.known.set(key, { table, warnings });
    }
    return this.known.get(key) as OpenTable;
  }
}

/** The tables of `use "people.csv" as people`. Each name is also a parameter, whose value is the table's file. */
export class Tables {
  readonly declared: ReadonlyMap<string, TableSyntax>;
  private readonly open = new Map<string, OpenTable | undefined>();

  constructor(
    files: readonly FileSyntax[],
    private readonly report: Report,
    private readonly tableFiles: TableFiles,
    private readonly pathOf: (table: Word) => Term | undefined,
  ) {
    this.declared = new Map(files.flatMap(({ tables }) => tables.map((table) => [table.name, table])));
  }

  /** The name of the table's file. Nothing if it cannot be read, which has then been reported. */
  fileOf(name: string): string | undefined {
    if (!this.open.has(name)) {
      const { sources } = this.report;
      const syntax = this.declared.get(name)!;
      const path = this.pathOf(syntax);
      const open = this.attempt(
        () => (path === undefined ? undefined : this.tableFiles.open(path, syntax, sources)),
        syntax.path.span,
      );
      // The usual file is recorded even where a setting replaces it, so that the recorded model loads without that.
      if (open) this.tableFiles.record(joinPath(syntax.path.span.source.name, syntax.path.name), sources);
      this.open.set(name, open);
    }
    return this.open.get(name)?.table.file;
  }

  /** `span` is where the model reads the column. */
  column(name: string, column: string, span: Span): FactColumn | undefined {
    const open = this.fileOf(name) === undefined ? undefined : this.open.get(name);
    const found = this.attempt(() => open?.table.column(column), span);
    for (const warning of open?.warnings ?? []) this.report.add(warning);
    return found;
  }

  /** The sort that `people.id` stands for. */
  sortOf({ name, span }: Word): Sort | undefined {
    const [table, column] = splitCell(name)!;
    if (!this.declared.has(table)) {
      const advice = `Declare it with: use "${table}.csv" as ${table.toLowerCase()}`;
      return void this.report.unknown('table', table, span, this.declared.keys(), advice);
    }
    const cells = this.column(table, column, span)?.cells.filter((cell) => cell !== undefined);
    return cells && listed([...new Map(cells.map((cell) => [formatTerm(cell), cell])).values()]);
  }

  private attempt<Result>(work: () => Result, span: Span): Result | undefined {
    try {
      return work();
    } catch (thrown) {
      if (!(thrown instanceof LeadstoError)) throw thrown;
      for (const found of thrown.diagnostics) this.report.add(found.file ? readAt(found, span) : { span, ...found });
      return undefined;
    }
  }
}

/** `R.weight` and `people.id` are parsed as variables. No other variable has a dot in its name. */
export function splitCell(name: string): [owner: string, column: string] | undefined {
  const dot = name.indexOf('.');
  return dot < 0 ? undefined : [name.slice(0, dot), name.slice(dot + 1)];
}

/** A fault in a table, with the place in the model that meets it. */
export function readAt(found: Diagnostic, span: Span): Diagnostic {
  return { ...found, notes: [{ message: 'The model reads it here.', span }] };
}
