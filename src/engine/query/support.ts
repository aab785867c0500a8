import { copyInto } from '../../core/columns.js';
import { fail, textOf, type Span } from '../../core/diagnostic.js';
import { raiseLimit } from '../../core/limits.js';
import { codeOfIndex, FIRST_SYMBOL, indexOfCode, type Code } from '../../core/term-table.js';
import { formatTerm, makeAtom } from '../../core/term.js';
import { isMember, membersOf } from '../../model/evaluate.js';
import type { Sort } from '../../model/formula.js';
import type { Fact, Rule } from '../../model/model.js';
import { determinedVariables } from '../../model/determined.js';
import { Chance, type DrawNames } from '../chance.js';
import type { Origin } from '../layout.js';
import type { Runtime } from '../runtime.js';
import { Cells, NO_BYTES, NO_FLOATS } from '../store/cells.js';

/** A place in generated code that can go wrong, with the names of the variables that are bound there. */
export interface Site {
  readonly origin: Origin;
  readonly span?: Span;
  readonly names: readonly string[];
}

/** A sort, for codes. */
class CodeSort {
  /** For each symbol or compound: 0 not yet asked, 1 no, 2 yes. */
  private answers = NO_BYTES;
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
    return (this.answers[index] = isMember(this.runtime.terms.decode(codeOfIndex(index)), this.sort) ? 2 : 1);
  }
}

/** What generated code calls on. */
export class Support {
  /** A stack of the records that aggregates and branches gather. */
  readonly scratch = new Cells();
  private readonly sorts = new Map<Sort, CodeSort>();
  /** The depth and the size of each compound that a rule has made, at twice its position. */
  private shapes = NO_FLOATS;
  /** Why the last result was not a number. */
  cause: string | undefined = undefined;

  constructor(
    readonly runtime: Runtime,
    private readonly drawNames: DrawNames,
  ) {}

  chanceFor(origin: Rule | Fact, variables: readonly { readonly name?: string }[]): Chance {
    const { runtime, drawNames } = this;
    const { hasCommonDraws, states } = runtime.model;
    const ignored = hasCommonDraws && 'timing' in origin ? determinedVariables(origin, states) : undefined;
    const nameOf = (): string => {
      runtime.hasDrawn = true;
      return drawNames.of(origin, runtime.model.parameters);
    };
    return new Chance(runtime, nameOf, variables, ignored);
  }

  sort(sort: Sort): CodeSort {
    if (!this.sorts.has(sort)) this.sorts.set(sort, new CodeSort(this.runtime, sort));
    return this.sorts.get(sort) as CodeSort;
  }

  /** The compound of a name's and arguments' codes. The limits are checked when it is first made. */
  compound(parts: Float64Array, origin: Origin): Code {
    const { limits, terms } = this.runtime;
    const code = terms.compound(parts);
    const at = 2 * (indexOfCode(code) | 0);
    if (at >= this.shapes.length) this.shapes = copyInto(new Float64Array(2 * at + 16), this.shapes);
    const { shapes } = this;
    if (shapes[at] > 0) return code;
    let [depth, size] = [1, 1];
    for (let i = 0; i < parts.length; i++) {
      const inner = parts[i] < FIRST_SYMBOL ? -1 : 2 * (indexOfCode(parts[i]) | 0);
      if (inner >= 0) depth = Math.max(depth, 1 + shapes[inner]);
      size += inner >= 0 ? shapes[inner + 1] || 1 : 1;
    }
    if (depth > limits.nesting) this.refuse(origin, 'nesting', `builds a term more than ${limits.nesting} deep`);
    if (size > limits.expansion) this.refuse(origin, 'expansion', `builds a term of over ${limits.expansion} parts`);
    shapes[at] = depth;
    shapes[at + 1] = size;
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
