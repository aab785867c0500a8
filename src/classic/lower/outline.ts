import { error, type Diagnostic } from '../../core/diagnostic.js';
import { didYouMean, nearest } from '../../core/suggest.js';
import { formatName, signature } from '../../core/term.js';
import { is, isName, list, type Node } from '../syntax/node.js';
import { INFIX } from '../syntax/operators.js';
import type { Context } from './context.js';
import type { SortDefinition } from './sorts.js';

export const FACT_STATEMENTS: readonly string[] = ['interval', 'periodic', 'between', 'at'];

export const MODEL_STATEMENTS: readonly string[] = [
  ...FACT_STATEMENTS,
  'leadsto',
  'cwa',
  'start_time',
  'end_time',
  'global_lambda',
  'model',
  'display',
  'display_number_range',
];

/** A file's statements, by what they declare. */
export interface Outline {
  readonly constants: Node[];
  readonly sorts: SortDefinition[];
  /** Those of this kind of file. */
  readonly own: Node[];
  /** Prolog, and whatever else has no meaning here. */
  readonly foreign: Node[];
}

export function outlineOf(statements: readonly Node[], ownNames: readonly string[]): Outline {
  const outline: Outline = { constants: [], sorts: [], own: [], foreign: [] };
  for (const statement of statements) {
    if ((statement.kind === 'compound' || statement.kind === 'flat') && ownNames.includes(statement.name))
      outline.own.push(statement);
    else if (is(statement, 'constant', 2)) outline.constants.push(statement);
    else {
      const sort = sortDefinitionOf(statement);
      if (sort) outline.sorts.push(sort);
      else outline.foreign.push(statement);
    }
  }
  return outline;
}

function sortDefinitionOf(statement: Node): SortDefinition | undefined {
  const [first, second] = statement.args;
  if (is(statement, 'sortdef', 2)) return { statement, head: first, members: second };
  if (is(statement, 'sort_element', 2))
    return { statement, head: first, members: list([second], second.from, second.to) };
  if (!is(statement, ':-', 2) || !is(first, 'sort_element', 2) || !is(second, 'member', 2)) return undefined;
  const [[head, element], [member, members]] = [first.args, second.args];
  const isSame = element.kind === 'wildcard' && member.kind === 'wildcard' && element.name === member.name;
  return isSame ? { statement, head, members } : undefined;
}

function isDirective(statement: Node): boolean {
  return is(statement, ':-', 1) || is(statement, '?-', 1);
}

/** `shell/1`: what a clause defines or a directive calls. */
export function subjectOf(statement: Node): string {
  const isProlog = isDirective(statement) || is(statement, ':-', 2) || is(statement, '-->', 2);
  const subject = isProlog ? statement.args[0] : statement;
  return signature(formatName(subject.name), subject.args.length);
}

const SHAPES: ReadonlyMap<string, string> = new Map([
  ['constant', 'constant(Name, Value)'],
  ['sortdef', 'sortdef(Name, [Member, ...])'],
  ['qterm', 'qterm(Term)'],
]);

const TRACE_STATEMENTS = ['atom_trace', 'times', 'trace'];
const STATEMENTS = [...MODEL_STATEMENTS, ...SHAPES.keys(), ...TRACE_STATEMENTS, 'denotes', 'sort_element', 'external'];
/** Many words are one letter away from these, so only their number of arguments shows that they were meant. */
const SHORT_STATEMENTS: Readonly<Record<string, number>> = { at: 3, cwa: 1 };

function lookalikesOf({ args }: Node): string[] {
  return STATEMENTS.filter((name) => (SHORT_STATEMENTS[name] ?? args.length) === args.length);
}

/**
 * Warns of a statement that is nothing like one of ours, and says so. The original passes over these too. A term with an
 * operator is never one: it is Prolog, or two statements with a comma for a full stop.
 */
export function passesOver(statement: Node, file: Context): boolean {
  const { name, kind } = statement;
  const isPlain = (kind === 'compound' || isName(statement)) && !INFIX.has(name) && !isDirective(statement);
  if (!isPlain || STATEMENTS.includes(name) || nearest(name, lookalikesOf(statement))) return false;
  file.warn(statement, 'unknown-statement', `${subjectOf(statement)} is not a known statement, and is passed over.`);
  return true;
}

export function refusalOf(statement: Node, file: Context): Diagnostic {
  const span = file.span(statement);
  const shape = SHAPES.get(statement.name);
  if (shape) return error('bad-statement', `Write this as ${shape}.`, { span });
  if (isDirective(statement)) {
    const message = `The Prolog directive ${file.show(statement.args[0])} is not supported: nothing in a file is executed.`;
    return error('prolog', message, { span, suggestion: 'Remove it, or make it a comment with %.' });
  }
  if (is(statement, ':-', 2) || is(statement, '-->', 2)) {
    const message = `The Prolog clause for ${subjectOf(statement)} is not supported: nothing in a file is executed.`;
    return error('prolog', message, {
      span,
      suggestion: 'The one clause that is read is sort_element(Sort, X) :- member(X, List).',
    });
  }
  if (statement.name === 'external') return refusalOfExternal(statement, file);
  if (TRACE_STATEMENTS.includes(statement.name))
    return error('unknown-statement', `${subjectOf(statement)} belongs in a trace, whose name ends in .tr.`, { span });
  const suggestion = didYouMean(statement.name, lookalikesOf(statement));
  const subject = statement.kind === 'compound' ? subjectOf(statement) : file.show(statement);
  return error('unknown-statement', `${subject} is not a statement of a classic file.`, { span, suggestion });
}

export function refusalOfExternal(node: Node, file: Context): Diagnostic {
  const message = `${file.show(node)} calls Prolog, which is not supported: nothing in a file is executed.`;
  return error('prolog', message, { span: file.span(node), suggestion: 'Write the property as a formula.' });
}
