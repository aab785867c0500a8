import {
  error,
  LeadstoError,
  warning,
  type Diagnostic,
  type DiagnosticDetails,
  type Source,
  type Span,
} from '../core/diagnostic.js';
import { didYouMean } from '../core/suggest.js';
import type { Variable } from '../model/formula.js';
import type { Node } from './syntax/tree.js';

/** A name where it is written. The span may run on over its arguments. */
export interface WrittenName {
  readonly name: string;
  readonly span: Span;
  readonly args?: readonly unknown[];
  readonly binders?: readonly unknown[];
}

export type Role = 'declares' | 'produces' | 'reads';

/** Where errors go. */
export abstract class Reporter {
  /** Counts repeated and excused errors too. */
  faults = 0;

  abstract add(diagnostic: Diagnostic): void;

  /** Whether the name may be in a declaration that could not be read. That it is unknown is then no news. */
  abstract excuses(name: string): boolean;

  error(code: string, message: string, span: Span | undefined, suggestion?: string): void {
    this.add(error(code, message, { span, suggestion }));
  }

  warn(code: string, message: string, span: Span, suggestion?: string): void {
    this.add(warning(code, message, { span, suggestion }));
  }

  unknown(what: string, name: string, span: Span | undefined, known: Iterable<string>, otherwise?: string): void {
    if (this.excuses(name)) return void this.faults++;
    // Any one letter is a slip away from any other.
    const candidates = name.length > 1 ? known : [...known].filter((each) => each.toLowerCase() === name.toLowerCase());
    const code = `unknown-${what.includes(' ') ? 'name' : what}`;
    this.error(code, `There is no ${what} named ${name}.`, span, didYouMean(name, candidates) ?? otherwise);
  }

  repeats(noun: string, words: readonly { name: string; span: Span }[]): void {
    const firsts = new Map<string, Span>();
    for (const { name, span } of words) {
      if (firsts.has(name)) this.duplicate(`The ${noun} ${name}`, span, firsts.get(name)!);
      else firsts.set(name, span);
    }
  }

  duplicate(what: string, span: Span, first: Span, suggestion?: string): void {
    const details: DiagnosticDetails = { span, suggestion, notes: [{ message: 'The first is here.', span: first }] };
    this.add(error('duplicate', `${what} is declared twice.`, details));
  }
}

/** Gathers the errors of a file and of those that it uses, so that they are shown together. */
export class Report extends Reporter {
  readonly excused = new Set<string>();
  /** A used file could not be read, so any name may be missing. */
  incomplete = false;
  protected readonly mostErrors: number = 50;
  private readonly errors = new Map<string, Diagnostic>();
  private readonly warned = new Set<string>();

  constructor(
    /** The files that were read, the first one first. */
    readonly sources: Source[] = [],
    readonly warnings: Diagnostic[] = [],
  ) {
    super();
  }

  /** For editors: it is told what each name turns out to mean. Of two readings of one name, the later counts. */
  mention?(meaning: string | Variable, name: WrittenName, role?: Role): void;

  /** For typesetting: it is told how each comparison is read, since `x > 3 at t` may mean `(x > 3) at t`. */
  reread?(written: Node, meant: Node): void;

  excuses(name: string): boolean {
    return this.incomplete || this.excused.has(name);
  }

  has(code: string): boolean {
    return [...this.errors.values()].some((each) => each.code === code);
  }

  add(diagnostic: Diagnostic): void {
    const { span, message, severity } = diagnostic;
    const key = `${span?.source.name}:${span?.from}:${message}`;
    if (severity === 'warning') {
      if (this.warned.size < this.mostErrors && !this.warned.has(key)) this.warnings.push(diagnostic);
      this.warned.add(key);
      return;
    }
    this.faults++;
    this.errors.set(key, diagnostic);
    if (this.errors.size < this.mostErrors) return;
    throw new TooManyErrors([...this.inOrder(), error('too-many-errors', `Stopped after ${this.mostErrors} errors.`)]);
  }

  /** Runs one part of the work. If that part gives up, its errors are kept and the rest goes on. */
  attempt<Result>(work: () => Result, span?: Span): Result | undefined {
    try {
      return work();
    } catch (thrown) {
      if (thrown instanceof TooManyErrors) throw thrown;
      if (thrown instanceof LeadstoError)
        thrown.diagnostics.forEach((each) => this.add({ ...each, span: each.span ?? span }));
      else if (isStackOverflow(thrown)) this.error('limit', 'This is nested too deeply to be read.', span);
      else throw thrown;
      return undefined;
    }
  }

  throwIfAny(): void {
    if (this.errors.size > 0) throw new LeadstoError(this.inOrder());
  }

  private inOrder(): Diagnostic[] {
    const fileOf = ({ span }: Diagnostic): number => (span ? this.sources.indexOf(span.source) : -1);
    return [...this.errors.values()].sort((a, b) => fileOf(a) - fileOf(b) || (a.span?.from ?? 0) - (b.span?.from ?? 0));
  }
}

class TooManyErrors extends LeadstoError {}

function isStackOverflow(thrown: unknown): boolean {
  return thrown instanceof Error && /call stack|too much recursion/.test(thrown.message);
}
