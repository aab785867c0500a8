import { error, LeadstoError, textOf, type Diagnostic } from '../../core/diagnostic.js';
import { formatPattern, WILDCARD } from '../../core/pattern.js';
import { didYouMean } from '../../core/suggest.js';
import { equalTerms, formatTerm, type Term } from '../../core/term.js';
import { shortened } from '../../core/text.js';
import { decide, evaluate, type ParameterValues } from '../../model/evaluate.js';
import type { AtomExpr, Expr, Sort } from '../../model/formula.js';
import type { Fact, FactRows } from '../../model/model.js';
import { descendants, freeNames, literalsOf, nodesOfConsequent } from '../../model/walk.js';
import { folded } from '../../trace/csv/state-names.js';
import { contains, contentsOf, describeSort } from '../declare/sort-algebra.js';
import type { State } from '../declare/states.js';
import { readAt } from '../declare/tables.js';
import type { Namespace } from './context.js';
import { EMPTY } from './table-fact.js';

/** For each row, the key and the value that a fact gives a state. */
interface Assignments {
  /** The state, and those of its arguments that are the same in every row. */
  readonly shape: string;
  readonly keys: readonly (readonly Term[])[];
  readonly values: readonly (Term | undefined)[];
  readonly lines: readonly number[];
}

/**
 * The fact with its cells spelt as the model spells them. The first row that does not suit it is reported.
 * `earlier` are the facts before it in its `given`, such as the other direction of a tie.
 */
export function checkedRows(
  lowered: Fact | undefined,
  earlier: readonly Fact[],
  namespace: Namespace,
): Fact | undefined {
  if (!lowered) return undefined;
  const { assumptions, report } = namespace;
  const fact = respelt(lowered, namespace);
  const checker = new RowChecker(
    fact,
    namespace,
    earlier.map((each) => new RowChecker(each, namespace)),
  );
  checker.warnOfAbsentNames();
  // Most tables have no fault even in the rows that the fact passes over, and then no setting can show one.
  if (!checker.fault(undefined)) return fact;
  const hasParameters = [...descendants(fact.guard)].some(({ kind }) => kind === 'parameter');
  const fault = checker.fault(assumptions.values);
  if (fault) report.add(fault);
  else if (hasParameters) assumptions.ask((values) => checker.fault(values) === undefined);
  return fact;
}

/** Tables differ in their capitals and spaces. So the cell `Ann Lee` is `ann_lee`, where the fact or its sorts have that name. */
function respelt(fact: Fact, namespace: Namespace): Fact {
  const rows = fact.rows as FactRows;
  const nodes = [fact.guard, ...nodesOfConsequent(fact.consequent)].flatMap((node) => [...descendants(node)]);
  const sorts = [
    ...literalsOf(fact.consequent).flatMap(({ atom }) => sortsOf(stateOf(atom, namespace))),
    ...nodes.flatMap((node) => (node.kind === 'member' ? [node.sort] : [])),
  ];
  const known = new Set([
    ...nodes.flatMap((node) => (node.kind === 'constant' && typeof node.value === 'string' ? [node.value] : [])),
    ...[...new Set(sorts)].flatMap((sort) => [...contentsOf(sort).symbols]),
  ]);
  let byFolded: Map<string, string> | undefined;
  const spellings = new Map<string, string>();
  const spelt = (cell: Term): Term => {
    if (typeof cell !== 'string' || cell === EMPTY || known.has(cell)) return cell;
    byFolded ??= new Map([...known].map((name) => [folded(name), name]));
    if (!spellings.has(cell)) spellings.set(cell, byFolded.get(folded(cell)) ?? cell);
    return spellings.get(cell) as string;
  };
  return { ...fact, rows: { ...rows, columns: rows.columns.map((cells) => cells.map(spelt)) } };
}

function stateOf({ name, args }: AtomExpr, { states }: Namespace): State | undefined {
  const plain = states.find(name, args.length);
  return plain && !plain.value ? plain : states.find(name, args.length - 1);
}

function sortsOf(state: State | undefined): Sort[] {
  return state ? [...state.args, ...(state.value ? [state.value] : [])] : [];
}

class RowChecker {
  private readonly rows: FactRows;
  private readonly names: readonly string[];
  /** The values under which the fact's condition is asked. Without them every row counts. */
  private parameters?: ParameterValues;

  constructor(
    private readonly fact: Fact,
    private readonly namespace: Namespace,
    private readonly earlier: readonly RowChecker[] = [],
  ) {
    this.rows = fact.rows as FactRows;
    this.names = this.rows.columns.map((_, i) => fact.variables[i].name);
  }

  fault(parameters: ParameterValues | undefined): Diagnostic | undefined {
    this.parameters = parameters;
    const { consequent } = this.fact;
    const fault = this.textForNumber();
    if (fault || consequent.kind !== 'literal') return fault;
    const { atom } = consequent;
    const state = stateOf(atom, this.namespace);
    for (const [i, sort] of sortsOf(state).entries()) {
      const outside = this.outsideSort(atom.args[i], sort);
      if (outside) return outside;
    }
    return state?.value && consequent.truth ? this.repeatedKey(atom) : undefined;
  }

  /** A name that is compared with a cell needs no declaration, so a slip in it would only give nothing. */
  warnOfAbsentNames(): void {
    for (const node of descendants(this.fact.guard)) {
      if (node.kind !== 'compare') continue;
      const [cell, name] = node.left.kind === 'constant' ? [node.right, node.left] : [node.left, node.right];
      const cells = this.columnOf(cell);
      if (!cells || name.kind !== 'constant' || typeof name.value !== 'string' || cells.includes(name.value)) continue;
      if (!name.span || textOf(name.span) !== name.value) continue;
      const suggestion = didYouMean(name.value, new Set(cells.filter((each) => typeof each === 'string')));
      this.namespace.report.warn(
        'absent-name',
        `No row of ${this.rows.file} has ${name.value} there.`,
        name.span,
        suggestion,
      );
    }
  }

  /** A name among arithmetic would stop the run, and one in `<` would silently be false. */
  private textForNumber(): Diagnostic | undefined {
    const { guard, from, to, period, consequent } = this.fact;
    const times = [from, to, ...(period ? [period] : [])];
    const numbers = [guard, ...times, ...nodesOfConsequent(consequent)]
      .flatMap((node) => [...descendants(node)])
      .flatMap((node) => {
        if (node.kind === 'builtin' || node.kind === 'draw') return node.args;
        return node.kind === 'compare' && /[<>]/.test(node.operator) ? [node.left, node.right] : [];
      });
    for (const expr of [...numbers, ...times]) {
      const cells = this.columnOf(expr) ?? [];
      const row = cells.findIndex((cell) => typeof cell !== 'number' && cell !== EMPTY);
      if (row >= 0)
        return this.error('wrong-sort', `${this.cellText(expr, cells[row])}, which is not a number`, row, expr);
    }
    return undefined;
  }

  private outsideSort(arg: Expr, sort: Sort): Diagnostic | undefined {
    const cells = this.valuesOf(arg) ?? [];
    const { symbols } = contentsOf(sort);
    const fits = (cell: Term): boolean => (typeof cell === 'string' && symbols.has(cell)) || contains(sort, cell);
    const row = cells.findIndex((cell, i) => cell !== undefined && !fits(cell) && this.passes(i));
    if (row < 0) return undefined;
    const cell = cells[row] as Term;
    const suggestion = typeof cell === 'string' ? didYouMean(cell, symbols) : undefined;
    const passOver =
      sort.name && arg.kind === 'variable'
        ? `To pass over such rows, add: where ${arg.name} in ${sort.name}`
        : undefined;
    return this.error(
      'wrong-sort',
      `${this.cellText(arg, cell)}, which is not ${describeSort(sort)}`,
      row,
      arg,
      suggestion ?? passOver,
    );
  }

  /** Two rows that give one state two values, from the same time. */
  private repeatedKey({ name, args }: AtomExpr): Diagnostic | undefined {
    const own = this.assignments(this.parameters);
    if (!own) return undefined;
    const all = [...this.earlier.map((each) => each.assignments(this.parameters)), own];
    const numbers = new Map<Term | undefined, number>();
    const numberOf = (term: Term | undefined): number => {
      const key = typeof term === 'object' ? formatTerm(term) : term;
      return numbers.get(key) ?? numbers.set(key, numbers.size).size - 1;
    };
    const firsts = new Map<string | number, [value: Term, line: number]>();
    for (const { keys, values, lines } of all.filter((each) => each?.shape === own.shape) as Assignments[]) {
      for (const [row, value] of values.entries()) {
        if (value === undefined) continue;
        // A float holds two such numbers, and is a quicker key than a text.
        const codes = keys.map((column) => numberOf(column[row]));
        const key = codes.length <= 2 ? (codes[0] ?? 0) * 2 ** 26 + (codes[1] ?? 0) : codes.join();
        const first = firsts.get(key);
        if (!first) firsts.set(key, [value, lines[row]]);
        if (!first || values !== own.values || equalTerms(first[0], value)) continue;
        const state = formatPattern({ name, args: args.slice(0, -1).map((arg) => this.valueIn(arg, row) ?? WILDCARD) });
        const [was, is] = [first[0], value].map((each) => shortened(formatTerm(each)));
        const cause = `${args.length > 1 ? state : name} is ${is} here, but ${was} in row ${first[1]}`;
        const suggestion = 'Remove one of the rows, or choose between them with where.';
        return this.error('repeated-key', cause, row, args[args.length - 1], suggestion);
      }
    }
    return undefined;
  }

  /** Nothing, unless the rows alone decide which values the fact gives. */
  private assignments(parameters: ParameterValues | undefined): Assignments | undefined {
    const { consequent, from, guard } = this.fact;
    if (consequent.kind !== 'literal' || !consequent.truth || consequent.atom.args.length === 0) return undefined;
    this.parameters = parameters;
    const { name, args } = consequent.atom;
    const readsRow = (expr: Expr): boolean => freeNames(expr).some((each) => this.names.includes(each));
    const keys = [...args.slice(0, -1), from].filter(readsRow).map((expr) => this.valuesOf(expr));
    const values = this.valuesOf(args[args.length - 1]);
    const isGuarded = freeNames(guard).some((each) => !this.names.includes(each));
    if (keys.includes(undefined) || !values || isGuarded) return undefined;
    return {
      shape: [name, ...args.slice(0, -1).map((arg) => (readsRow(arg) ? '' : arg.span && textOf(arg.span)))].join(),
      keys: keys as Term[][],
      values: values.map((value, row) => (value !== undefined && this.passes(row) ? value : undefined)),
      lines: this.rows.lines,
    };
  }

  private columnOf(expr: Expr): readonly Term[] | undefined {
    return expr.kind === 'variable' ? this.rows.columns[this.names.indexOf(expr.name)] : undefined;
  }

  /** Its value in each row, if it depends on cells and on no other variable. */
  private valuesOf(expr: Expr): readonly (Term | undefined)[] | undefined {
    const free = freeNames(expr);
    if (free.length === 0 || free.some((name) => !this.names.includes(name))) return undefined;
    return this.columnOf(expr) ?? this.rows.lines.map((_, row) => this.valueIn(expr, row));
  }

  private valueIn(expr: Expr, row: number): Term | undefined {
    return this.inRow(row, (bindings) => evaluate(expr, bindings, this.namespace.assumptions.values));
  }

  /** A row passes unless the condition is sure to fail, whatever its other variables are. */
  private passes(row: number): boolean {
    const { parameters, fact } = this;
    return !parameters || this.inRow(row, (bindings) => decide(fact.guard, bindings, parameters)) !== false;
  }

  /** What cannot be computed is left for the run to report. */
  private inRow<Result>(row: number, work: (bindings: Map<string, Term>) => Result): Result | undefined {
    const bindings = new Map<string, Term>();
    this.names.forEach((name, i) => bindings.set(name, this.rows.columns[i][row]));
    try {
      return work(bindings);
    } catch (thrown) {
      if (thrown instanceof LeadstoError) return undefined;
      throw thrown;
    }
  }

  private cellText(expr: Expr, cell: Term): string {
    return `${expr.kind === 'variable' ? `its ${expr.name.replace(/^[^.]*\./, '')} is` : 'it gives'} ${shortened(formatTerm(cell))}`;
  }

  private error(
    code: string,
    cause: string,
    row: number,
    { span = this.fact.span }: Expr,
    suggestion?: string,
  ): Diagnostic {
    const { file, lines } = this.rows;
    return readAt(error(code, `row ${lines[row]}: ${cause}`, { file, line: lines[row], suggestion }), span);
  }
}
