import { fail, type Span } from '../../core/diagnostic.js';
import { raiseLimit } from '../../core/limits.js';
import { FIRST_SYMBOL, indexOfCode, type Code } from '../../core/term-table.js';
import { type Domain, type Var } from '../logic/value.js';
import type { Machine } from './machine.js';
import { compileValue, compoundMatcher, type Matcher } from './values.js';

export function compileMembership(domain: Domain, machine: Machine): Matcher {
  const { terms } = machine.world;
  const isInteger = (code: Code): boolean => code < FIRST_SYMBOL && Number.isInteger(code);
  switch (domain.kind) {
    case 'any':
      return (code) => !Number.isNaN(code);
    case 'real':
      return (code) => code < FIRST_SYMBOL;
    case 'integer':
      return isInteger;
    case 'interval':
      return (code) => !Number.isNaN(machine.setting.pieces().timeOf(code));
    case 'range': {
      const [low, high] = [compileValue(domain.low, machine), compileValue(domain.high, machine)];
      return (code) => isInteger(code) && code >= low() && code <= high();
    }
    case 'tested':
      return domain.test;
    case 'listed':
      return listedMembership(domain.codes);
    case 'compound':
    case 'union': {
      const parts = domain.parts.map((part) => compileMembership(part, machine));
      if (domain.kind === 'union') return (code) => parts.some((part) => part(code));
      return compoundMatcher(domain.functor, parts, terms);
    }
  }
}

function listedMembership(codes: readonly Code[]): Matcher {
  const numbers = new Set(codes.filter((code) => code < FIRST_SYMBOL));
  const indexes = codes.filter((code) => code >= FIRST_SYMBOL).map(indexOfCode);
  const listed = new Uint8Array(indexes.reduce((most, index) => Math.max(most, index + 1), 0));
  for (const index of indexes) listed[index] = 1;
  return (code) => {
    if (!(code >= FIRST_SYMBOL)) return numbers.has(code);
    const index = indexOfCode(code) | 0;
    return index < listed.length && listed[index] === 1;
  };
}

/** The members of a finite domain other than `interval`, each once. */
export function membersOfDomain(domain: Domain, of: Var, machine: Machine): readonly Code[] {
  if (domain.kind === 'listed') return domain.codes;
  if (domain.kind === 'range') {
    const low = Math.ceil(compileValue(domain.low, machine)());
    const high = compileValue(domain.high, machine)();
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

export function withinExpansion(count: number, of: Var, { setting }: Machine): number {
  if (count <= setting.expansion) return count;
  const span: Span | undefined = of.declaration?.span;
  return fail('limit-expansion', `${of.declaration?.name} would have to take more than ${setting.expansion} values.`, {
    span,
    suggestion: `Bind it by an atom of the trace, or give it a smaller sort. ${raiseLimit('expansion')}`,
  });
}
