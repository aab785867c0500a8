import { error, fail, LeadstoError, type Diagnostic, type Source, type Span } from '../../core/diagnostic.js';
import { skimFlatFact } from './flat.js';
import { compound, is, type Node } from './node.js';
import { Reader } from './reader.js';
import type { Comment } from './scanner.js';

/** Past this many, a file is more likely of the wrong kind than in need of a longer list. */
export const MOST_ERRORS = 50;

/** A term that could not be read. */
export interface Unreadable {
  readonly span: Span;
  readonly diagnostics: readonly Diagnostic[];
}

export interface Statements {
  readonly statements: readonly Node[];
  readonly unreadable: readonly Unreadable[];
}

/** The terms of a file that carry meaning, with quoted terms opened. */
export function readStatements(source: Source, nesting: number, comments?: Comment[]): Statements {
  const reader = new Reader(source, nesting, comments);
  const statements: Node[] = [];
  const unreadable: Unreadable[] = [];
  while (!reader.done && unreadable.length < MOST_ERRORS) {
    const from = reader.position;
    const flat = skimFlatFact(source.text, from);
    if (flat) {
      statements.push(flat);
      reader.moveTo(flat.to + 1);
      continue;
    }
    let node: Node | undefined;
    try {
      node = reader.read();
      if (!isMeaningless(node)) statements.push(unquote(node, source, nesting));
    } catch (thrown) {
      const diagnostics = diagnosticsOf(thrown, { source, from, to: from + 1 });
      if (!node) reader.recover();
      unreadable.push({ span: { source, from, to: reader.position }, diagnostics });
    }
  }
  if (!reader.done) throw new LeadstoError(unreadable.flatMap(({ diagnostics }) => diagnostics));
  return { statements, unreadable };
}

export function isMeaningless(node: Node): boolean {
  return node.name === 'content' || node.name === 'specification' || is(node, 'end_of_file', 0);
}

/** What was wrong with the input. Only a raised limit on nesting lets a term overflow the stack. */
export function diagnosticsOf(thrown: unknown, span: Span): readonly Diagnostic[] {
  if (thrown instanceof LeadstoError) return thrown.diagnostics;
  if (!(thrown instanceof RangeError)) throw thrown;
  return [error('limit', 'This term is nested too deeply to be read.', { span })];
}

function unquote(node: Node, source: Source, nesting: number): Node {
  if (is(node, 'qterm', 1)) {
    const inner = unquote(termInQuotes(node.args[0], source, nesting), source, nesting);
    return { ...inner, from: node.from, to: node.to };
  }
  if (is(node, 'cwa', 1)) return compound('cwa', [termInQuotes(node.args[0], source, nesting)], node.from, node.to);
  return node;
}

/** The term that a quoted name spells. Any other node stands for itself. */
export function termInQuotes(node: Node, source: Source, nesting: number): Node {
  if (node.kind !== 'name' || node.to - node.from === node.name.length) return node;
  const { from, to } = node;
  const text = /\.\s*$/.test(node.name) ? node.name : `${node.name}\n.`;
  const place = (inner: Node): Node => ({ ...inner, args: inner.args.map(place), from, to });
  try {
    const reader = new Reader({ name: source.name, text }, nesting);
    const inner = reader.read();
    if (!reader.done) fail('syntax', 'There is more than one.');
    return place(inner);
  } catch (thrown) {
    const span = { source, from, to };
    const [{ code, message }] = diagnosticsOf(thrown, span);
    return fail(code, `The text in these quotes should be a term. ${message}`, { span });
  }
}
