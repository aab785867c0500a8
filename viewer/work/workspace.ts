import type { Plan } from '../../src/experiment/plan.js';
import type { RunTable } from '../../src/figure/run-table.js';
import type { Diagnostic, Pattern, Settings, Source } from '../../src/index.js';
import type { PageFile } from '../../src/library/page-data.js';
import type { Move } from '../../src/library/play.js';
import type { Reading } from '../../src/trace/options.js';
import type { TraceData } from '../../src/trace/trace.js';

export interface GivenFile extends Omit<PageFile, 'pieces'> {
  readonly bytes: Uint8Array;
  /** How the user has said that a table is to be read: the text of each flag for recorded data, by its name. */
  readonly flags?: Readonly<Record<string, string>>;
  /** The roles that the user has given to a table's columns, by their positions from 1. */
  readonly columns?: Readonly<Record<string, string>>;
}

export interface Preview {
  readonly rows: readonly string[][];
  readonly account?: Reading;
}

/** A text that can be edited. Projects that hold the same text under one name share it. */
export interface TextFile extends Source {
  readonly id: string;
}

/** A model or properties, with the files that it uses. */
export interface Project {
  readonly id: string;
  /** The names by which the project knows its files, its own first, each with the id of a text file. */
  readonly files: readonly (readonly [name: string, id: string])[];
  /** It was opened for itself, rather than found inside a trace or a manifest. */
  readonly opened: boolean;
}

/** What it takes to make a run, and its trace if that came ready. Traces go by keys. */
export interface Run {
  readonly id: string;
  readonly name: string;
  /** The stem of its file, by which a property may name it. */
  readonly alias?: string;
  readonly project?: string;
  readonly settings: Settings;
  readonly seed?: number;
  readonly until?: number;
  /** Its name in a classic family. */
  readonly member?: string;
  readonly variant?: string;
  readonly only?: readonly Pattern[];
  readonly inputs: readonly string[];
  readonly recorded?: string;
  readonly played?: Played;
  readonly shownAtFirst?: boolean;
}

export interface Played {
  readonly moves: readonly Move[];
  /** How far it has got. */
  readonly now: number;
}

/** An experiment, whose runs can be made as they are asked for. */
export interface Study {
  readonly id: string;
  readonly project: string;
  readonly plan: Plan;
  /** The keys of the traces behind each input's name. */
  readonly inputs: Readonly<Record<string, readonly string[]>>;
  readonly table?: RunTable;
}

/** All that some files hold. */
export interface Workspace {
  readonly files: TextFile[];
  readonly projects: Project[];
  readonly runs: Run[];
  readonly studies: Study[];
  /** The keys of the traces in each file that an experiment feeds to its runs. */
  readonly inputs: Record<string, string[]>;
  readonly traces: Map<string, TraceData>;
  readonly problems: Diagnostic[];
  /** The names of the files that could not be read. */
  readonly unread: string[];
  /** How each table was read, and its first rows as they are written. */
  readonly previews: Record<string, Preview>;
}

export function emptyWorkspace(): Workspace {
  return {
    files: [],
    projects: [],
    runs: [],
    studies: [],
    inputs: {},
    traces: new Map(),
    problems: [],
    unread: [],
    previews: {},
  };
}

export function randomKey(): string {
  return crypto.getRandomValues(new Uint32Array(3)).join('_');
}

export function baseName(name: string): string {
  return name.slice(name.lastIndexOf('/') + 1);
}

/** Dropped files have lost their folders, so a name that is not there as it stands goes by its last part. */
export function findNamed<Item>(
  items: readonly Item[],
  nameOf: (item: Item) => string,
  name: string,
): Item | undefined {
  return (
    items.find((item) => nameOf(item) === name) ??
    items.find((item) => name.endsWith(`/${nameOf(item)}`)) ??
    items.find((item) => baseName(nameOf(item)) === baseName(name))
  );
}

/** `trace (2).csv`, where `trace.csv` is taken. */
export function unusedName(name: string, isTaken: (name: string) => boolean): string {
  let candidate = name;
  for (let count = 2; isTaken(candidate); count++) candidate = name.replace(/(\.\w+)?$/, ` (${count})$1`);
  return candidate;
}
