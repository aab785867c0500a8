// `given forall R in ties where R.weight > 0.4: tie(R.source, R.target) = R.weight` is an ordinary fact whose variables
// `R.source`, `R.target` and `R.weight` take their values from the rows of a table.
import type { Span } from '../../core/diagnostic.js';
import type { Term } from '../../core/term.js';
import type { FactRows } from '../../model/model.js';
import type { FactColumn } from '../../trace/csv/fact-table.js';
import type { FactSyntax } from '../syntax/declarations.js';
import { childrenOf, isWord, present, type Binder, type NameNode, type Node } from '../syntax/tree.js';
import type { Namespace } from './context.js';

/** What a variable holds for an empty cell. No cell can be this name, and a comparison with it is false. */
export const EMPTY = '\n';

export interface TableFact {
  /** With a binder for each column that is read, before all others. */
  readonly syntax: FactSyntax;
  readonly item: Node;
  readonly rows: FactRows;
}

export function rowBinderOf({ binders }: FactSyntax, { tables }: Namespace): Binder | undefined {
  return binders.find(({ sort }) => sort?.kind === 'name' && sort.args.length === 0 && tables.declared.has(sort.name));
}

/** Nothing if the table or a column cannot be read, which has then been reported. */
export function tableFact(syntax: FactSyntax, written: Node, row: Binder, namespace: Namespace): TableFact | undefined {
  const { tables, report } = namespace;
  const table = (row.sort as NameNode).name;
  const others = syntax.binders.filter((binder) => binder !== row);
  const second = rowBinderOf({ ...syntax, binders: others }, namespace);
  if (second) {
    const suggestion = 'Give each table to a state of its own, and join those with define.';
    return void report.error('two-tables', 'A fact goes through the rows of one table.', second.span, suggestion);
  }
  const cells = new Cells(row.name);
  const { from, to, period } = syntax.when;
  const [item, where] = [cells.rewritten(written), syntax.where && cells.condition(syntax.where)];
  const when = {
    ...syntax.when,
    from: from && cells.rewritten(from),
    to: to && cells.rewritten(to),
    period: period && cells.rewritten(period),
  };
  const binders = others.map((binder) => ({ ...binder, sort: binder.sort && cells.rewritten(binder.sort) }));
  if (cells.wholeRow || cells.read.size === 0) {
    const message = `${row.name} is a row of ${table}. Name one of its columns, as in ${row.name}.id.`;
    return void report.error('whole-row', message, cells.wholeRow ?? written.span);
  }
  const read = [...cells.read];
  const columns = present(read.map(([name, span]) => tables.column(table, name.slice(row.name.length + 1), span)));
  if (columns.length < read.length) return undefined;
  const any = (span: Span): Node => ({ kind: 'name', spelling: 'name', name: 'any', args: [], span });
  return {
    syntax: {
      ...syntax,
      where,
      when,
      binders: [...read.map(([name, span]) => ({ name, span, sort: any(span) })), ...binders],
    },
    item,
    rows: {
      file: tables.fileOf(table) as string,
      ...fullRows(
        columns,
        read.map(([name]) => cells.needed.has(name)),
      ),
    },
  };
}

/** The rows in which no cell that is needed is empty. */
function fullRows(columns: readonly FactColumn[], isNeeded: readonly boolean[]): Omit<FactRows, 'file'> {
  const [{ lines }] = columns;
  if (columns.every(({ cells }) => !cells.includes(undefined)))
    return { lines, columns: columns.map(({ cells }) => cells as Term[]) };
  const kept = [...lines.keys()].filter((row) =>
    columns.every(({ cells }, i) => !isNeeded[i] || cells[row] !== undefined),
  );
  return {
    lines: kept.map((row) => lines[row]),
    columns: columns.map(({ cells }) => kept.map((row) => cells[row] ?? EMPTY)),
  };
}

/** Finds the cells that a fact reads, and spells out what it says about empty ones. */
class Cells {
  readonly read = new Map<string, Span>();
  /** Where one of these is empty, the row gives nothing. */
  readonly needed = new Set<string>();
  wholeRow?: Span;

  constructor(private readonly row: string) {}

  /** A cell that stands alone as a condition is tested for true, yes or 1. */
  condition(node: Node): Node {
    const { span } = node;
    if (this.note(node)) {
      const truths: Node[] = [
        ...['true', 'yes', 'Yes', 'YES', 'y', 'Y'].map((word) => quoted(word, span)),
        { kind: 'number', value: 1, span },
      ];
      return { kind: 'or', operands: truths.map((truth) => compared(node, '=', truth)), span };
    }
    if (
      node.kind === 'and' ||
      node.kind === 'or' ||
      node.kind === 'not' ||
      node.kind === 'implies' ||
      node.kind === 'group'
    )
      return { ...node, operands: node.operands.map((part) => this.condition(part)) };
    if (node.kind !== 'compare' || node.operators.includes('!=')) return this.rewritten(node);
    const [left, right] = node.operands;
    if (node.operators.join() === '=' && isWord(right, '_') && this.note(left))
      return compared(left, '!=', quoted(EMPTY, span));
    const mayBind =
      node.operators.includes('=') &&
      node.operands.some((part) => part.kind === 'name' && part.spelling === 'variable' && !this.isCell(part));
    return {
      ...node,
      operands: node.operands.map((part) => (!mayBind && this.note(part) ? part : this.rewritten(part))),
    };
  }

  rewritten(node: Node): Node {
    if (this.note(node)) this.needed.add((node as NameNode).name);
    if (isWord(node, this.row)) this.wholeRow ??= node.span;
    if (node.kind === 'otherwise' && this.note(node.operands[0])) {
      const [cell, fallback] = node.operands;
      const operands = [compared(cell, '=', quoted(EMPTY, cell.span)), this.rewritten(fallback), cell];
      return { kind: 'if', operands, span: node.span };
    }
    if (node.kind === 'if')
      return {
        ...node,
        operands: node.operands.map((part, i) => (i === 0 ? this.neededCondition(part) : this.rewritten(part))),
      };
    if (node.kind === 'name') return { ...node, args: node.args.map((arg) => this.rewritten(arg)) };
    if ('operands' in node) return { ...node, operands: node.operands.map((part) => this.rewritten(part)) };
    for (const child of childrenOf(node)) this.need(child);
    return node;
  }

  /** An empty cell must not take the `else`, and so give a value. */
  private neededCondition(node: Node): Node {
    if (!(node.kind === 'compare' && isWord(node.operands[1], '_'))) this.need(node);
    return this.condition(node);
  }

  private need(node: Node): void {
    if (this.note(node)) this.needed.add((node as NameNode).name);
    for (const child of childrenOf(node)) this.need(child);
  }

  private isCell(node: Node): boolean {
    return node.kind === 'name' && node.spelling === 'variable' && node.name.startsWith(`${this.row}.`);
  }

  private note(node: Node): boolean {
    const { name, span } = node as NameNode;
    if (this.isCell(node) && !this.read.has(name)) this.read.set(name, span);
    return this.isCell(node);
  }
}

function quoted(name: string, span: Span): Node {
  return { kind: 'name', spelling: 'quoted', name, args: [], span };
}

function compared(left: Node, operator: '=' | '!=', right: Node): Node {
  return { kind: 'compare', operators: [operator], operands: [left, right], span: left.span };
}
