import { formatName, formatTerm } from '../../core/term.js';
import { partsOfSort } from '../../model/evaluate.js';
import { constant, type Expr, type Sort } from '../../model/formula.js';
import { hasKind } from '../../model/walk.js';
import { fail } from '../../core/diagnostic.js';
import { BREAK } from './layout.js';
import { capitalName } from './spelling.js';

interface TermPrinter {
  expr(expr: Expr): string;
  call<Arg>(name: string, args: readonly Arg[], print: (arg: Arg) => string): readonly [text: string, level: number];
}

/** Names the sorts of a converted file, including those that the classic file spelt out in place. */
export class SortNames {
  /** The sorts that have been given a name, and so need a declaration. */
  readonly named = new Map<Sort, string>();
  private readonly reserved = new Map<string, string>();
  private readonly names = new Set<string>();
  private readonly variables = new Set<string>();

  /** `classicNames` get their spellings first, so that no variable takes one. */
  constructor(
    private readonly printer: TermPrinter,
    classicNames: readonly string[],
  ) {
    for (const name of new Set(classicNames)) this.reserved.set(name, this.fresh(name));
  }

  isName(spelling: string): boolean {
    return this.names.has(spelling);
  }

  avoid(variable: string): void {
    this.variables.add(variable);
  }

  /** A sort where a variable is declared. `user` helps to name a sort that has no name. */
  reference(sort: Sort, user: string): string {
    if (sort.name === undefined && !['listed', 'compound', 'union'].includes(sort.kind)) return this.members(sort)[0];
    const known = this.named.get(sort) ?? this.twinOf(sort);
    if (known !== undefined) return known;
    if (dependsOnVariable(sort))
      fail('no-equivalent', 'A sort of several parts cannot depend on a variable: only a range can.');
    const name =
      sort.name === undefined ? this.fresh(`${user}_values`) : (this.reserved.get(sort.name) ?? this.fresh(sort.name));
    this.named.set(sort, name);
    return name;
  }

  /** `subsorts` are those that the classic file named. Their members have been merged with the sort's own. */
  declaration(sort: Sort, subsorts: readonly Sort[] = []): string {
    const included = subsorts.filter((part) => part.name !== undefined && isStrictlyWithin(part, sort));
    const covered = new Set(included.flatMap((part) => this.members(part)));
    const members = [
      ...included.map((part) => this.reference(part, '')),
      ...this.members(sort).filter((member) => !covered.has(member)),
    ];
    const name = this.named.get(sort) as string;
    return members.length > 0 ? `sort ${name} = ${members.join(`,${BREAK}`)}` : `sort ${name}`;
  }

  private members(sort: Sort): string[] {
    const { printer } = this;
    switch (sort.kind) {
      case 'range':
        return [`${printer.expr(sort.low)} to ${printer.expr(sort.high)}`];
      case 'listed':
        return sort.members.map((member) => printer.expr(constant(member)));
      case 'compound':
        return [printer.call(sort.functor, sort.args, (arg) => this.part(arg, sort.functor))[0]];
      case 'union':
        return sort.sorts.flatMap((part) =>
          part.name === undefined ? this.members(part) : [this.reference(part, '')],
        );
      default:
        return [sort.kind];
    }
  }

  private part(sort: Sort, functor: string): string {
    const isSingle = sort.kind === 'compound' || (sort.kind === 'listed' && sort.members.length === 1);
    const text = sort.name === undefined && isSingle ? this.members(sort)[0] : this.reference(sort, functor);
    return functor === '|' && /\s/.test(text) ? `(${text})` : text;
  }

  /** The same list of members, spelt out in another place. */
  private twinOf(sort: Sort): string | undefined {
    if (sort.name !== undefined || sort.kind !== 'listed') return undefined;
    const text = sort.members.map(formatTerm).join();
    for (const [other, name] of this.named) {
      const isAlike = other.kind === 'listed' && other.members.length === sort.members.length;
      if (isAlike && other.members.map(formatTerm).join() === text) return name;
    }
    return undefined;
  }

  private fresh(name: string): string {
    const spelling = capitalName(name, (candidate) => this.names.has(candidate) || this.variables.has(candidate));
    this.names.add(spelling);
    return spelling;
  }
}

/** Whether a sort is `head` itself or, as `upto(3)` is, an instance of it. */
export function isDefinedBy(sort: Sort, head: string, arity: number): boolean {
  return arity === 0 ? sort.name === head : (sort.name?.startsWith(`${formatName(head)}(`) ?? false);
}

export function dependsOnVariable(sort: Sort, seen: Set<Sort> = new Set()): boolean {
  if (seen.has(sort)) return false;
  seen.add(sort);
  if (sort.kind !== 'range') return partsOfSort(sort).some((part) => dependsOnVariable(part, seen));
  return [sort.low, sort.high].some((bound) => hasKind(bound, 'variable'));
}

/** Strictly, so that two sorts that include each other are both spelt out. */
function isStrictlyWithin(part: Sort, whole: Sort): boolean {
  const listed = whole.kind === 'union' ? whole.sorts[0] : whole;
  return part.kind === 'listed' && listed.kind === 'listed' && part.members.length < listed.members.length;
}
