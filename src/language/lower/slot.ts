import { error, type Span } from '../../core/diagnostic.js';
import { isFiniteSort } from '../../model/evaluate.js';
import type { Sort, Variable } from '../../model/formula.js';
import { ANY, clash, contentsOf, describeSort, isNumeric, join, meet, REAL, TIME } from '../declare/sort-algebra.js';
import type { Pass } from './pass.js';
import type { Expected } from './typed.js';

interface Place {
  readonly sort: Sort;
  readonly span: Span;
  /** The atom must hold, or is brought about, under every binding. */
  readonly needed: boolean;
}

/** A variable, and what its uses say of its sort. */
export class Slot {
  readonly variable: { -readonly [Key in keyof Variable]: Variable[Key] };
  /** What is known of its values: the declared sort, or the one that the first reading found. */
  readonly known: Sort;
  uses = 0;
  /** It is a time, or is added to or compared with one. */
  timing?: 'first' | 'later' | 'near';
  /** An equation that must hold gives it its value. */
  computed = false;
  private numeric = false;
  private readonly places: Place[] = [];
  private readonly equals: Sort[] = [];
  private readonly hints: Sort[] = [];

  constructor(
    private readonly key: unknown,
    name: string,
    span: Span,
    private readonly pass: Pass,
    readonly hedges: number,
    private readonly declared?: Sort,
  ) {
    this.variable = { name, sort: declared ?? ANY, span };
    this.known = declared ?? pass.earlier?.get(key) ?? ANY;
  }

  use({ sort, as }: Expected, span: Span, hedges: number): void {
    this.uses++;
    const needed = hedges === this.hedges;
    if (as === 'place') this.places.push({ sort, span, needed });
    else if (as === 'argument' || as === 'hint') this.hints.push(sort);
    if (needed && sort === REAL) this.numeric = true;
  }

  equate(sort: Sort, binds: boolean): void {
    this.equals.push(sort);
    this.computed ||= binds;
  }

  /** Fixes the sort, once every use is seen. */
  settle(): Variable {
    const sort = (this.variable.sort = this.declared ?? this.infer());
    const known = sort === ANY && this.places.length === 0 && this.equals.length > 0 ? join(this.equals) : sort;
    for (const place of this.places) if (clash(known, place.sort)) this.refuse(known, place);
    if (!this.declared) (this.pass.inferred ??= new Map()).set(this.key, known);
    return this.variable;
  }

  /** What a function asks of the argument for this parameter. */
  asParameter(): Expected {
    const { sort } = this.variable;
    if (this.declared || this.places.some(({ needed }) => needed)) return { sort, as: 'argument' };
    return this.numeric && sort === ANY ? { sort: REAL, as: 'argument' } : { sort, as: 'hint' };
  }

  private infer(): Sort {
    const { places, timing } = this;
    const hints = this.hints.filter(isFiniteSort);
    const onlyNumbers = places.every(({ sort }) => !isFiniteSort(sort) && (isNumeric(sort) || contentsOf(sort).hasAny));
    if (timing === 'first' ? onlyNumbers : timing && places.length === 0 && (timing === 'later' || !this.computed)) {
      return TIME;
    }
    const needed = places.filter((place) => place.needed).map(({ sort }) => sort);
    if (needed.length > 0) return needed.reduce((narrow, sort) => (clash(narrow, sort) ? narrow : meet(narrow, sort)));
    if (this.computed) return ANY;
    if (places.length > 0) return join(places.map(({ sort }) => sort));
    return hints.length > 0 && this.equals.length === 0 ? join(hints) : ANY;
  }

  private refuse(sort: Sort, place: Place): void {
    const { name, span } = this.variable;
    const origin = this.declared ? span : this.places.find(({ needed }) => needed)?.span;
    const message = `${name} is ${describeSort(sort)}, so it is never ${describeSort(place.sort)}.`;
    const notes = [{ message: `${name} gets its sort here.`, span: origin }];
    this.pass.add(error('wrong-sort', message, { span: place.span, notes: origin && notes }));
  }
}
