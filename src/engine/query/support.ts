import { fail, textOf, type Span } from '../../core/diagnostic.js';
import { raiseLimit } from '../../core/limits.js';
import { FIRST_SYMBOL, indexOfCode, type Code } from '../../core/term-table.js';
import { formatTerm, makeAtom } from '../../core/term.js';
import { isMember, membersOf } from '../../model/evaluate.js';
import type { Sort } from '../../model/formula.js';
import { copyInto } from '../../trace/table.js';
import type { Origin, Runtime } from '../runtime.js';
import { Cells } from '../store/cells.js';
import { Relation } from '../store/relation.js';

/** A place in generated code that can go wrong, with the names of the variables that are bound there. */
export interface Site {
  readonly origin: Origin;
  readonly span?: Span;
  readonly names: readonly string[];
}

/** A sort, for codes. */
class CodeSort {
  /** For each symbol or compound: 0 not yet asked, 1 no, 2 yes. */
  private answers = new Uint8Array(0);
  private listed: Float64Array | undefined = undefined;

  constructor(
    private readonly runtime: Runtime,
    private readonly sort: Sort,
  ) {}

  has(code: Code): boolean {
    if (code < FIRST_SYMBOL) return isMember(code, this.sort);
    const index = indexOfCode(code) | 0;
    return (index < this.answers.length && this.answers[index] !== 0 ? this.answers[index] : this.ask(index)) === 2;
  }

  members(span: Span | undefined): Float64Array {
    const { terms, limits } = this.runtime;
    this.listed ??= Float64Array.from(membersOf(this.sort, undefined, limits.expansion, span), (t) => terms.encode(t));
    return this.listed;
  }

  private ask(index: number): number {
    if (index >= this.answers.length) this.answers = copyInto(new Uint8Array(index * 2 + 16), this.answers);
    return (this.answers[index] = isMember(this.runtime.terms.terms[index], this.sort) ? 2 : 1);
  }
}

/** Makes the compounds of one name and arity, without going through text for those it has made before. */
class CompoundMaker {
  readonly args: Float64Array;
  private readonly made: Relation;
  private readonly codes: Code[] = [];

  constructor(
    private readonly support: Support,
    private readonly functor: Code,
    arity: number,
  ) {
    this.args = new Float64Array(arity);
    this.made = new Relation(arity);
  }

  /** The compound of the codes in `args`. */
  make(origin: Origin): Code {
    const row = this.made.intern(this.args, 0);
    if (row === this.codes.length) this.codes.push(this.support.compound([this.functor, ...this.args], origin));
    return this.codes[row];
  }
}

/** What generated code calls on. */
export class Support {
  /** A stack of the records that aggregates and branches gather. */
  readonly scratch = new Cells();
  private readonly sorts = new Map<Sort, CodeSort>();
  private readonly makers = new Map<string, CompoundMaker>();
  private readonly shapes = new Map<Code, { depth: number; size: number }>();
  private cause: string | undefined = undefined;

  constructor(readonly runtime: Runtime) {}

  sort(sort: Sort): CodeSort {
    if (!this.sorts.has(sort)) this.sorts.set(sort, new CodeSort(this.runtime, sort));
    return this.sorts.get(sort) as CodeSort;
  }

  maker(functor: Code, arity: number): CompoundMaker {
    const key = `${functor}/${arity}`;
    if (!this.makers.has(key)) this.makers.set(key, new CompoundMaker(this, functor, arity));
    return this.makers.get(key) as CompoundMaker;
  }

  /** The codes of a compound's name and arguments; none for any other term. */
  parts(code: Code): readonly Code[] {
    return code < FIRST_SYMBOL ? NO_PARTS : this.runtime.terms.parts[indexOfCode(code) | 0];
  }

  compound(parts: readonly Code[], origin: Origin): Code {
    const shape = { depth: 1, size: 1 };
    for (const part of parts) {
      shape.depth = Math.max(shape.depth, 1 + (this.shapes.get(part)?.depth ?? 0));
      shape.size += this.shapes.get(part)?.size ?? 1;
    }
    const { limits, terms } = this.runtime;
    if (shape.depth > limits.nesting) this.refuse(origin, 'nesting', `builds a term more than ${limits.nesting} deep`);
    if (shape.size > limits.expansion)
      this.refuse(origin, 'expansion', `builds a term of over ${limits.expansion} parts`);
    const code = terms.compound(parts);
    this.shapes.set(code, shape);
    return code;
  }

  isClosed(name: string, args: readonly Code[]): boolean {
    return this.runtime.isClosed(makeAtom(name, this.runtime.decode(Float64Array.from(args), 0, args.length)));
  }

  dividedByZero(): number {
    this.cause = 'division by zero';
    return NaN;
  }

  notANumber(code: Code): number {
    this.cause = `${formatTerm(this.runtime.terms.decode(code))} is not a number`;
    return NaN;
  }

  refuseNotFinite(site: Site, codes: readonly Code[]): never {
    const what = site.span && site.span.to - site.span.from < 60 ? textOf(site.span) : 'an expression';
    const cause = this.cause ?? `${what.replace(/\s+/g, ' ')} has no finite value`;
    this.refuseAt(site, codes, 'not-finite', cause, 'Add a condition that rules this case out.');
  }

  refuseAbsent(site: Site, codes: readonly Code[]): never {
    this.refuseAt(site, codes, 'no-value', 'a value that is needed is absent', 'Supply one with `otherwise`.');
  }

  refuseWeights(site: Site, codes: readonly Code[]): never {
    const suggestion = 'No weight may be below 0, and one must be above.';
    this.refuseAt(site, codes, 'bad-weights', 'the weights of a choice are no chances', suggestion);
  }

  refuseAt(site: Site, codes: ArrayLike<Code>, code: string, cause: string, suggestion: string): never {
    const { terms, time } = this.runtime;
    const binding = site.names.map((name, i) => `${name} = ${formatTerm(terms.decode(codes[i]))}`).join(', ');
    fail(code, `${cause}, in ${site.origin.label} at time ${time}${binding && `, with ${binding}`}`, {
      span: site.span ?? site.origin.span,
      suggestion,
    });
  }

  refuseExpansion(origin: Origin): never {
    this.refuse(origin, 'expansion', `has too many bindings to try (the limit is ${this.runtime.limits.expansion})`);
  }

  private refuse(origin: Origin, limit: 'nesting' | 'expansion', what: string): never {
    fail(`limit-${limit}`, `at time ${this.runtime.time}, ${origin.label} ${what}`, {
      span: origin.span,
      suggestion: raiseLimit(limit),
    });
  }
}

const NO_PARTS: readonly Code[] = [];
