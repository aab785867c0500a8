import { fail, type Span } from '../../core/diagnostic.js';
import { raiseLimit } from '../../core/limits.js';
import { FIRST_SYMBOL, indexOfCode, type Code } from '../../core/term-table.js';
import type { Domain, Var } from '../logic/value.js';
import type { Machine } from './machine.js';
import { compileValue, compoundMatcher, type Matcher } from './values.js';

/** A test of membership in a domain. The usual domains need no closure, which would allocate each float passed to it. */
export class Membership {
  private readonly takesIntegers: boolean;
  private readonly takesNumbers: boolean;
  /** A flag for each symbol or compound, by its index. */
  private readonly listed: Uint8Array;
  private readonly test: Matcher | undefined;

  constructor(domain: Domain, machine: Machine) {
    this.takesIntegers = domain.kind === 'integer';
    this.takesNumbers = domain.kind === 'real' || domain.kind === 'any';
    const indexes =
      domain.kind === 'listed' ? domain.codes.filter((code) => code >= FIRST_SYMBOL).map(indexOfCode) : [];
    this.listed = new Uint8Array(indexes.reduce((most, index) => Math.max(most, index + 1), 0));
    for (const index of indexes) this.listed[index] = 1;
    this.test = testOf(domain, machine);
  }

  hasAll(column: Float64Array, length: number): boolean {
    let row = 0;
    if (this.takesIntegers) while (row < length && column[row] === (column[row] | 0)) row++;
    while (row < length && this.has(column[row])) row++;
    return row === length;
  }

  has(code: Code): boolean {
    if (code < FIRST_SYMBOL) {
      if (this.takesNumbers || (this.takesIntegers && Number.isInteger(code))) return true;
    } else if (code >= FIRST_SYMBOL) {
      const index = indexOfCode(code) | 0;
      if (index < this.listed.length && this.listed[index] === 1) return true;
    } else return false;
    return this.test !== undefined && this.test(code);
  }
}

function testOf(domain: Domain, machine: Machine): Matcher | undefined {
  switch (domain.kind) {
    case 'any':
      return () => true;
    case 'interval':
      return (code) => !Number.isNaN(machine.environment.pieces().timeOf(code));
    case 'range': {
      const [low, high] = [compileValue(domain.low, machine), compileValue(domain.high, machine)];
      return (code) => code < FIRST_SYMBOL && Number.isInteger(code) && code >= low.read() && code <= high.read();
    }
    case 'tested':
      return domain.test;
    case 'listed': {
      const numbers = new Set(domain.codes.filter((code) => code < FIRST_SYMBOL));
      return numbers.size > 0 ? (code) => numbers.has(code) : undefined;
    }
    case 'compound':
    case 'union': {
      const parts = domain.parts
        .map((part) => new Membership(part, machine))
        .map((part) => (code: Code) => part.has(code));
      if (domain.kind === 'union') return (code) => parts.some((part) => part(code));
      return compoundMatcher(domain.functor, parts, machine.world.terms);
    }
    default:
      return undefined;
  }
}

/** The members of a finite domain other than `interval`, each once. */
export function membersOfDomain(domain: Domain, of: Var, machine: Machine): readonly Code[] {
  if (domain.kind === 'listed') return domain.codes;
  if (domain.kind === 'range') {
    const low = Math.ceil(compileValue(domain.low, machine).read());
    const high = compileValue(domain.high, machine).read();
    const length = high < FIRST_SYMBOL && high >= low ? Math.floor(high) - low + 1 : 0;
    return Array.from({ length: withinExpansion(length, of, machine) }, (_, i) => low + i);
  }
  const parts = 'parts' in domain ? domain.parts.map((part) => membersOfDomain(part, of, machine)) : [];
  if (domain.kind !== 'compound') return [...new Set(parts.flat())];
  withinExpansion(
    parts.reduce((count, part) => count * part.length, 1),
    of,
    machine,
  );
  return parts
    .reduce<Code[][]>((heads, part) => heads.flatMap((head) => part.map((code) => [...head, code])), [[domain.functor]])
    .map((each) => machine.world.terms.compound(each));
}

export function withinExpansion(count: number, of: Var, { environment }: Machine): number {
  if (count <= environment.expansion) return count;
  const span: Span | undefined = of.declaration?.span;
  return fail(
    'limit-expansion',
    `${of.declaration?.name} would have to take more than ${environment.expansion} values.`,
    {
      span,
      suggestion: `Bind it by an atom of the trace, or give it a smaller sort. ${raiseLimit('expansion')}`,
    },
  );
}
