import { fail, LeadstoError, positionOf, type Diagnostic, type Source } from '../core/diagnostic.js';
import { DEFAULT_LIMITS } from '../core/limits.js';
import type { Pattern } from '../core/pattern.js';
import { TermTable } from '../core/term-table.js';
import { formatTerm, type Term } from '../core/term.js';
import type { Time } from '../core/time.js';
import { TraceBuilder } from '../trace/builder.js';
import type { DraftTable } from '../trace/draft.js';
import type { TraceReadOptions } from '../trace/options.js';
import { TRUTHS, type Truth } from '../trace/table.js';
import type { Trace } from '../trace/trace.js';
import { removeDrift } from './drift.js';
import { Context, Scope } from './lower/context.js';
import { Display } from './lower/display.js';
import { passesOver, refusalOf } from './lower/outline.js';
import { atomPattern } from './lower/patterns.js';
import { ENDLESS } from './lower/rules.js';
import { TraceSkimmer } from './skim-trace.js';
import { compound, hasWildcard, is, isName, isTyped, termOf, type Node } from './syntax/node.js';
import { Reader } from './syntax/reader.js';
import { diagnosticsOf, isMeaningless, termInQuotes } from './syntax/statements.js';

/** How many arguments each statement has in a file of one trace. */
const ARITIES: ReadonlyMap<string, number> = new Map([
  ['atom_trace', 3],
  ['cwa', 1],
  ['times', 3],
]);
const LINE_FEED = 10;
const CUT_SHORT = 'The file may have been cut short while it was written or copied.';

interface Draft {
  readonly name?: Node;
  readonly builder: TraceBuilder;
  readonly closed: Pattern[];
  span?: { start: Time; end: Time };
}

/** Reads a `.tr` file. It stops at the first fault, and holds only one statement at a time. */
export function readClassicTraces(source: Source, { limits, onWarning }: TraceReadOptions = {}): Trace[] {
  const file = new Context(source, { ...DEFAULT_LIMITS, ...limits });
  const reader = new Reader(source, file.limits.nesting);
  const traces = new TraceFile(file);
  while (!reader.done) {
    const from = reader.position;
    const skimmed = traces.skimFrom(from);
    if (skimmed > from) {
      reader.moveTo(skimmed);
      continue;
    }
    try {
      traces.add(reader.read());
    } catch (thrown) {
      const [diagnostic] = diagnosticsOf(thrown, { source, from, to: from + 1 });
      const isCut = diagnostic.code === 'syntax' && !/\.\s*[\n\r]|\)\.\s*$/.test(source.text.slice(from));
      if (!isCut) throw new LeadstoError([diagnostic]);
      fail('truncated', 'This trace is truncated: it ends in the middle of a term.', {
        span: diagnostic.span,
        suggestion: CUT_SHORT,
      });
    }
  }
  for (const found of file.warnings) if (found.code === 'unknown-statement') onWarning?.(found);
  return traces.build();
}

class TraceFile {
  private readonly drafts = new Map<string, Draft>();
  private readonly scope: Scope;
  private readonly display: Display;
  private readonly terms = new TermTable();
  private readonly skimmer: TraceSkimmer;
  private family?: Node;
  private line = 0;
  private nextLine = 0;

  constructor(private readonly file: Context) {
    this.scope = new Scope(file);
    this.display = new Display(this.scope);
    this.skimmer = new TraceSkimmer(file.source.text, this.terms, file.limits.nesting);
  }

  /** Takes as many plain `atom_trace` statements as follow each other, and gives the position after them. */
  skimFrom(from: number): number {
    const { skimmer } = this;
    const { text } = this.file.source;
    let name: Node | undefined;
    let tables: DraftTable[] = [];
    for (let at = from; ;) {
      const end = skimmer.skim(at);
      if (end < 0) return at;
      const { traceName, state, ranges, atoms } = skimmer;
      if (traceName !== name) [name, tables] = [traceName, []];
      const table = (tables[state.number] ??= this.draftOf(name).builder.draft(state.name, state.arity));
      const line = this.lineAt(at);
      for (let i = 3 * skimmer.rangeCount - 3; i >= 0; i -= 3)
        if (ranges[i] < ranges[i + 1]) table.add(atoms.codes, ranges[i], ranges[i + 1], ranges[i + 2], line);
      at = text.charCodeAt(end) === LINE_FEED ? end + 1 : end;
    }
  }

  add(statement: Node): void {
    const { name, args } = statement;
    const extra = args.length - (ARITIES.get(name) ?? NaN);
    if (extra === 0 || extra === 1) this.addTo(this.draftOf(extra ? args[0] : undefined), statement, args.slice(extra));
    else if (ARITIES.has(name))
      this.file.fail(statement, 'bad-statement', `${name} has the wrong number of arguments.`);
    else if (is(statement, 'trace', 1)) this.draftOf(args[0]);
    else if (is(statement, 'model', 2)) this.family = statement;
    else if (name === 'd' || name === 'display') this.display.addDirective(directiveOf(statement, 2));
    else if (name === 'dnr' || name === 'display_number_range') this.display.addGraph(directiveOf(statement, 4));
    else if (is(statement, 'qterm', 1)) this.add(termInQuotes(args[0], this.file.source, this.file.limits.nesting));
    else if (!isMeaningless(statement) && !is(statement, 'model', 1) && !passesOver(statement, this.file))
      throw new LeadstoError([this.refusal(statement)]);
  }

  build(): Trace[] {
    const { file, family } = this;
    const unnamed = this.drafts.get('');
    // In a file of several traces, a cwa without a name is for all of them.
    const isShared = unnamed && this.drafts.size > 1 && !unnamed.span && unnamed.builder.drafts.size === 0;
    const drafts = [...this.drafts.values()].filter((draft) => !(isShared && draft === unnamed));
    const promised = family?.args[1].kind === 'number' ? (family.args[1].value as number) : 0;
    if (family && drafts.length < promised)
      file.fail(
        family,
        'truncated',
        `This file is truncated: it has ${drafts.length} of its ${promised} traces.`,
        CUT_SHORT,
      );
    if (drafts.length === 0) this.refuseEndless();
    const hints = this.display.hints();
    removeDrift(drafts);
    return drafts.map(({ name, builder, closed, span }) =>
      builder.build({
        ...(span ?? this.refuseEndless(name)),
        closed: isShared ? [...unnamed.closed, ...closed] : closed,
        ...(name && { name: nameOfTrace(name) }),
        ...(name && family && { parameters: parametersOf(family.args[0], name) }),
        ...(Object.keys(hints).length > 0 && { hints }),
      }),
    );
  }

  private draftOf(name: Node | undefined): Draft {
    const key = name ? formatTerm(termOf(name)) : '';
    let draft = this.drafts.get(key);
    if (!draft)
      this.drafts.set(
        key,
        (draft = { name, builder: new TraceBuilder({ file: this.file.source.name, terms: this.terms }), closed: [] }),
      );
    return draft;
  }

  private addTo(draft: Draft, statement: Node, args: readonly Node[]): void {
    const { file } = this;
    if (statement.name === 'atom_trace') return this.addRanges(draft.builder, args[1], args[2]);
    if (statement.name === 'cwa') {
      draft.closed.push(atomPattern(termInQuotes(args[0], file.source, file.limits.nesting), this.scope));
      return;
    }
    const [start, end] = [this.timeOf(args[0]), this.timeOf(args[2])];
    if (!Number.isFinite(start) || !Number.isFinite(end) || end < start)
      file.fail(statement, 'bad-span', `A trace cannot run from ${file.show(args[0])} to ${file.show(args[2])}.`);
    if (draft.span && (draft.span.start !== start || draft.span.end !== end))
      file.fail(statement, 'duplicate', 'This trace has been given another span already.');
    draft.span = { start, end };
  }

  private addRanges(builder: TraceBuilder, written: Node, ranges: Node): void {
    const { file } = this;
    if ((written.kind !== 'compound' && !isName(written)) || hasWildcard(written))
      file.fail(written, 'bad-atom', `Expected a ground atom, but found ${file.show(written)}.`);
    if (ranges.kind !== 'list')
      file.fail(ranges, 'bad-range', `Expected a list of ranges, but found ${file.show(ranges)}.`);
    const codes = written.args.map((arg) => builder.terms.encode(termOf(arg)));
    const table = builder.draft(written.name, codes.length);
    const line = this.lineAt(written.from);
    for (let i = ranges.args.length - 1; i >= 0; i--) {
      const range = ranges.args[i];
      const truth = is(range, 'range', 3) && isName(range.args[2]) ? TRUTHS.indexOf(range.args[2].name as Truth) : -1;
      if (truth < 0) file.fail(range, 'bad-range', `Expected range(From, To, true), with true, false or unknown.`);
      const start = this.timeOf(range.args[0]);
      const end = this.timeOf(range.args[1]);
      // Drift can turn an empty range round.
      if (start - end > 1e-9 * Math.max(1, Math.min(Math.abs(start), Math.abs(end), 1e3)))
        file.fail(range, 'bad-range', 'This range ends before it starts.');
      if (start < end) table.add(codes, start, end, truth, line);
    }
  }

  private timeOf(node: Node): Time {
    if (node.kind === 'number') return node.value as number;
    const endless = isName(node) ? ENDLESS.get(node.name) : undefined;
    return endless ?? this.file.fail(node, 'bad-time', `Expected a time, but found ${this.file.show(node)}.`);
  }

  /** Nodes come in order, so the lines are counted once. */
  private lineAt(from: number): number {
    const { text } = this.file.source;
    while (this.nextLine <= from) {
      this.nextLine = text.indexOf('\n', this.nextLine) + 1 || Infinity;
      this.line++;
    }
    return this.line;
  }

  private refusal(statement: Node): Diagnostic {
    const diagnostic = refusalOf(statement, this.file);
    if (diagnostic.code === 'prolog') return diagnostic;
    const message = `${this.file.show(statement)} does not belong in a trace.`;
    return { ...diagnostic, code: 'unknown-statement', message };
  }

  private refuseEndless(name?: Node): never {
    const { source } = this.file;
    const { line } = positionOf({ source, from: source.text.trimEnd().length, to: source.text.length });
    const subject = name ? `The trace ${nameOfTrace(name)}` : 'This trace';
    return fail('truncated', `${subject} is truncated: it has no times(Start, Handled, End).`, {
      file: source.name,
      line,
      suggestion: CUT_SHORT,
    });
  }
}

/** `d(View, Directive)`, which may also wrap the model's own statement or follow a trace's name. */
function directiveOf(statement: Node, arity: number): Node {
  const { name, args, from, to } = statement;
  return args.length === 1 ? args[0] : compound(name, args.slice(-arity), from, to);
}

/** A name that is no term, such as `run 3`, is saved in quotes. */
function nameOfTrace(name: Node): string {
  return isName(name) ? name.name : formatTerm(termOf(name));
}

/** `post('Wait':between(2, 4))` and `post(3)` say that Wait was 3. */
function parametersOf(family: Node, name: Node): Record<string, Term> {
  const pairs = (part: Node, value: Node): [string, Term][] => {
    if (isTyped(part)) return [[part.args[0].name, termOf(value)]];
    return part.args.length === value.args.length ? part.args.flatMap((arg, i) => pairs(arg, value.args[i])) : [];
  };
  return Object.fromEntries(pairs(family, name));
}
