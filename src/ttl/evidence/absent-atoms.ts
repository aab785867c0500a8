import { warning, type Diagnostic, type Span } from '../../core/diagnostic.js';
import { formatPattern, isGround, type Pattern } from '../../core/pattern.js';
import { nearest } from '../../core/suggest.js';
import { FIRST_SYMBOL } from '../../core/term-table.js';
import { formatName, formatTerm, type Term } from '../../core/term.js';
import type { Trace } from '../../trace/trace.js';
import type { Context } from '../lower/context.js';
import { Machine } from '../run/machine.js';
import { someMentionedRow } from '../run/mentions.js';
import { ViewFinder } from './views.js';

/** Terms of one column that are compared with a misspelt one. */
const MOST_CANDIDATES = 2000;

export function textOfAtom(atom: Pattern): string {
  return isGround(atom) ? formatTerm(atom as Term) : formatPattern(atom);
}

/** Gathers the atoms that properties mention, to warn of those that occur in none of the traces. */
export class AbsentAtoms {
  private readonly absent = new Map<
    string,
    { name: string; args: readonly Pattern[]; span?: Span; isInRule?: boolean }
  >();
  private readonly present = new Set<string>();

  note(context: Context): void {
    const machine = new Machine(context);
    const finder = new ViewFinder(machine, new Set());
    const tried = new Set<string>();
    for (const atom of context.atoms) {
      const { name, span, isInRule } = atom;
      const args = atom.args.map((arg) => finder.patternOf(arg));
      const key = formatPattern({ name, args });
      if (this.present.has(key) || tried.has(key)) continue;
      tried.add(key);
      const anywhere = { ...atom, moment: { ...atom.moment, trace: ANY_TRACE } };
      if (someMentionedRow(anywhere, machine, () => true)) this.present.add(key);
      else if (!this.absent.has(key)) this.absent.set(key, { name, args, span, isInRule });
    }
  }

  /** A rule need not fire in every run, so its atoms draw a warning only where the trace has something like them. */
  warnings(traces: readonly Trace[]): Diagnostic[] {
    return [...this.absent].flatMap(([key, { name, args, span, isInRule }]) => {
      if (this.present.has(key)) return [];
      const meant = nearMiss(name, args, traces);
      if (isInRule && (!meant || traces.some(({ data }) => data.replay))) return [];
      const text = textOfAtom(args.length === 0 ? name : { name, args });
      const where = traces.length === 1 ? 'does not occur in the trace' : 'occurs in none of the traces';
      return [warning('absent-atom', `${text} ${where}.`, { span, suggestion: meant && `Did you mean ${meant}?` })];
    });
  }
}

const ANY_TRACE = { kind: 'code', code: NaN } as const;

function nearMiss(name: string, args: readonly Pattern[], traces: readonly Trace[]): string | undefined {
  const tables = traces.flatMap((trace) => trace.data.tables.map((table) => ({ table, terms: trace.data.terms })));
  const own = tables.filter(({ table }) => table.name === name && table.arity === args.length);
  const written = (state: string, texts: readonly string[]): string =>
    formatName(state) + (texts.length > 0 ? `(${texts.join(',')})` : '');
  const texts = args.map(textOfAtom);
  if (own.length === 0) {
    const names = tables.map(({ table }) => table.name);
    const meant = names.includes(name) ? name : nearest(name, names);
    const arities = tables.filter(({ table }) => table.name === meant).map(({ table }) => table.arity);
    if (meant === undefined) return undefined;
    return written(meant, arities.includes(args.length) ? texts : Array.from({ length: arities[0] }, () => '_'));
  }
  const corrected = texts.map((text, i) => {
    if (typeof args[i] === 'number' || !isGround(args[i])) return text;
    const candidates = new Set<string>();
    for (const { table, terms } of own) {
      const codes = new Set<number>();
      for (let row = 0; row < table.length && codes.size < MOST_CANDIDATES; row++)
        if (table.args[i][row] >= FIRST_SYMBOL) codes.add(table.args[i][row]);
      for (const code of codes) candidates.add(formatTerm(terms.decode(code)));
    }
    if (candidates.has(text)) return text;
    const bare = (each: string): string => each.replaceAll("'", '');
    const found = nearest(bare(text), [...candidates].map(bare));
    return [...candidates].find((each) => bare(each) === found) ?? text;
  });
  return corrected.some((text, i) => text !== texts[i]) ? written(name, corrected) : undefined;
}
