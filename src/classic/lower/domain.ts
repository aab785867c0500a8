import { formatTerm, type Term } from '../../core/term.js';
import { evaluate, isFiniteSort, membersOf } from '../../model/evaluate.js';
import type { Expr, Formula, Sort, Variable } from '../../model/formula.js';
import type { Node } from '../syntax/node.js';
import { anyOf } from '../../model/build.js';
import type { Context } from './context.js';

/** What a variable ranges over. Some sorts that depend on a variable can only be said as a wider sort and a test. */
export interface Domain {
  readonly sort: Sort;
  readonly test?: (value: Expr) => Formula;
}

export function membership({ sort, test }: Domain, value: Expr): Formula {
  return test ? test(value) : { kind: 'member', value, sort };
}

/** Gathers the members and the subsorts of one sort. */
export class Union {
  private readonly members = new Map<Term, Term>();
  private readonly domains: Domain[] = [];

  addMember(member: Term): void {
    this.members.set(typeof member === 'number' ? member : formatTerm(member), member);
  }

  add(domain: Domain): void {
    const { sort, test } = domain;
    if (sort.kind === 'listed' && !test) for (const member of sort.members) this.addMember(member);
    else this.domains.push(domain);
  }

  build(): Domain {
    const listed: Domain = { sort: { kind: 'listed', members: [...this.members.values()] } };
    const parts = this.members.size > 0 || this.domains.length === 0 ? [listed, ...this.domains] : this.domains;
    if (parts.length === 1) return parts[0];
    const sort: Sort = { kind: 'union', sorts: parts.map((part) => part.sort) };
    if (!parts.some((part) => part.test)) return { sort };
    return { sort, test: (value) => anyOf(parts.map((part) => membership(part, value))) };
  }
}

/** A sort that holds every value of an expression. */
export function sortOfExpr(expr: Expr, variables: readonly Variable[]): Sort {
  if (expr.kind === 'constant') return { kind: 'listed', members: [expr.value] };
  if (expr.kind === 'variable') return variables.find(({ name }) => name === expr.name)?.sort ?? { kind: 'any' };
  if (expr.kind !== 'compound') return { kind: expr.kind === 'builtin' ? 'real' : 'any' };
  return { kind: 'compound', functor: expr.name, args: expr.args.map((arg) => sortOfExpr(arg, variables)) };
}

export function areFinite(variables: readonly Variable[]): boolean {
  return variables.every(({ sort }) => isFiniteSort(sort));
}

/** The values of a sort's `member` under each binding of variables of finite sorts. */
export function valuesOfMember(member: Node, expr: Expr, variables: readonly Variable[], file: Context): Term[] {
  const bindings = new Map<string, Term>();
  const bind = (index: number, copies: number): Term[] => {
    if (index === variables.length) {
      file.countExpansion(member, 1);
      return [evaluate(expr, bindings) as Term];
    }
    const values = membersOf(variables[index].sort, bindings, file.limits.expansion, file.span(member));
    file.checkExpansion(member, copies * values.length);
    return values.flatMap((value) => {
      bindings.set(variables[index].name, value);
      return bind(index + 1, copies * values.length);
    });
  };
  return bind(0, 1);
}
