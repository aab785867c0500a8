import { formatTerm } from '../../core/term.js';
import { ANY } from '../../language/declare/sort-algebra.js';
import { membersOf } from '../../model/evaluate.js';
import type { Comparison, Expr, Formula, Sort, Variable } from '../../model/formula.js';
import type { Node } from '../../model/walk.js';
import { allOf, anyOf, comparison, not, reference, some } from '../../model/build.js';
import { attempt, valueOf } from './constants.js';
import { inline, Namer, childrenBesidesBody } from './rewrite.js';
import { dependsOnVariable } from './sorts.js';

export const TIME: Sort = { kind: 'time' };

const INTEGER: Sort = { kind: 'integer' };
const MOST_BINDINGS = 100;
const [T, U, CUT] = ['t', 'u', 'cut'].map((name): Variable => ({ name, sort: TIME }));

/** An atom that a property can mention, for any values of `variables`. */
interface Mention {
  readonly variables: readonly Variable[];
  readonly trace: Expr;
  readonly atom: Formula & { kind: 'atom' };
}

/** One property's classic intervals, as properties with parameters: time is cut where an atom of it changes. */
export class Cuts {
  readonly start: Expr;
  readonly end: Expr;
  /** The states whose turns between false and unknown do not cut. */
  readonly inexact: readonly string[];
  private readonly isCut: Formula;

  constructor(property: Formula) {
    const mentions = mentionsIn(inline(property, new Namer(), () => false));
    const traces = new Set(mentions.map(({ trace }) => valueOf(trace)));
    const trace = traces.size === 1 && typeof [...traces][0] === 'string' ? mentions[0].trace : undefined;
    this.start = { kind: 'bound', side: 'start', trace };
    this.end = { kind: 'bound', side: 'end', trace };
    this.inexact = [...new Set(mentions.filter((each) => !isListable(each)).map(({ atom }) => atom.atom.name))];
    this.isCut = anyOf([comparison(reference(T), '=', this.start), ...mentions.map(changes)]);
  }

  starts(time: Expr): Formula {
    return use('interval_starts', [T], [time], this.isCut);
  }

  /** `next` is the start of the interval after the one that holds `time`. */
  follows(time: Expr, next: Expr): Formula {
    const [t, u] = [T, U].map(reference);
    const body = allOf([comparison(t, '<', u), this.starts(t), this.starts(u), this.uncut(['<', u])]);
    return use('interval_follows', [T, U], [time, next], body);
  }

  /** `start` is the start of the interval that holds `time`. */
  begins(start: Expr, time: Expr): Formula {
    const [t, u] = [T, U].map(reference);
    const body = allOf([this.starts(t), comparison(t, '<=', u), comparison(u, '<', this.end), this.uncut(['<=', u])]);
    return use('interval_begins', [T, U], [start, time], body);
  }

  isLast(time: Expr): Formula {
    return use('interval_is_last', [T], [time], this.uncut());
  }

  /** No interval starts after T, up to a limit. */
  private uncut(limit?: [Comparison, Expr]): Formula {
    const cut = reference(CUT);
    return not(
      some(
        [CUT],
        allOf([comparison(reference(T), '<', cut), ...(limit ? [comparison(cut, ...limit)] : []), this.starts(cut)]),
      ),
    );
  }
}

function use(name: string, parameters: Variable[], args: Expr[], body: Formula): Formula {
  return { kind: 'named', name, parameters, args, body };
}

/** Where an atom turns between false and unknown, the checker has to try every binding of its variables. */
function isListable({ variables }: Mention): boolean {
  const sizeOf = (sort: Sort): number =>
    sort.kind === 'trace' ? 1 : (attempt(() => membersOf(sort, undefined, MOST_BINDINGS).length) ?? Infinity);
  return variables.reduce((count, { sort }) => count * sizeOf(sort), 1) <= MOST_BINDINGS;
}

function changes(mention: Mention): Formula {
  const { variables, trace, atom } = mention;
  const events = (isListable(mention) ? [atom, not(atom)] : [atom]).flatMap((operand) =>
    [true, false].map((truth): Formula => ({ kind: 'becomes', operand, truth })),
  );
  return some(variables, { kind: 'holds', trace, time: reference(T), state: anyOf(events), truth: 'true' });
}

function mentionsIn(root: Formula): Mention[] {
  const sorts = new Map<string, Sort>();
  const sortIds: Sort[] = [];
  const found = new Map<string, Mention>();

  function add(trace: Expr, formula: Formula & { kind: 'atom' }): void {
    const namer = new Namer();
    const variables = new Map<string | Expr, Variable>();
    const key = [formula.atom.name];
    namer.fresh(T.name, TIME);
    const widen = (expr: Expr): Expr => {
      const value = valueOf(expr);
      if (value !== undefined) return (key.push(formatTerm(value)), expr);
      if (expr.kind === 'compound')
        return (key.push(`${expr.name}/${expr.args.length}`), { ...expr, args: expr.args.map(widen) });
      const identity = expr.kind === 'variable' ? expr.name : expr;
      const declared = expr.kind === 'variable' ? sorts.get(expr.name) : undefined;
      const sort: Sort = !declared
        ? ANY
        : declared.kind === 'interval' || dependsOnVariable(declared)
          ? INTEGER
          : declared;
      if (!variables.has(identity))
        variables.set(identity, namer.fresh(expr.kind === 'variable' ? expr.name : 'value', sort));
      if (!sortIds.includes(sort)) sortIds.push(sort);
      key.push(`#${[...variables.keys()].indexOf(identity)}:${sortIds.indexOf(sort)}`);
      return reference(variables.get(identity) as Variable);
    };
    const mention = {
      trace: widen(trace),
      atom: { ...formula, atom: { ...formula.atom, args: formula.atom.args.map(widen) } },
    };
    if (!found.has(key.join())) found.set(key.join(), { ...mention, variables: [...variables.values()] });
  }

  function visit(node: Node, trace?: Expr): void {
    if ('variables' in node) for (const { name, sort } of node.variables) sorts.set(name, sort);
    if (node.kind === 'atom' && trace) add(trace, node);
    for (const part of childrenBesidesBody(node)) visit(part, node.kind === 'holds' ? node.trace : trace);
  }

  visit(root);
  return [...found.keys()].sort().map((key) => found.get(key) as Mention);
}
