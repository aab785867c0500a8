import { equalTerms, formatName, formatTerm, type Term } from './term.js';

/** A term with holes, such as `final(_, _)`. A variable other than `_` matches the same term wherever it stands. */
export type Pattern = number | string | PatternVariable | CompoundPattern;

export interface PatternVariable {
  readonly variable: string;
}

export interface CompoundPattern {
  readonly name: string;
  readonly args: readonly Pattern[];
}

export const WILDCARD: PatternVariable = { variable: '_' };

export function isPatternVariable(pattern: Pattern): pattern is PatternVariable {
  return typeof pattern === 'object' && 'variable' in pattern;
}

export function isGround(pattern: Pattern): boolean {
  return typeof pattern !== 'object' || (!isPatternVariable(pattern) && pattern.args.every(isGround));
}

/** The pattern that matches every atom of one state. */
export function anyAtomOf(name: string, arity: number): Pattern {
  return arity === 0 ? name : { name, args: Array.from({ length: arity }, () => WILDCARD) };
}

/** Tests a term against a pattern, adding what the variables matched to `bindings`. */
export function matches(pattern: Pattern, term: Term, bindings: Map<string, Term> = new Map()): boolean {
  if (typeof pattern !== 'object') return pattern === term;
  if (isPatternVariable(pattern)) {
    if (pattern.variable === '_') return true;
    const earlier = bindings.get(pattern.variable);
    if (earlier !== undefined) return equalTerms(earlier, term);
    bindings.set(pattern.variable, term);
    return true;
  }
  return (
    typeof term === 'object' &&
    term.name === pattern.name &&
    term.args.length === pattern.args.length &&
    pattern.args.every((arg, i) => matches(arg, term.args[i], bindings))
  );
}

/** How many of one state's atoms some patterns match, so that callers can skip testing them one by one. */
export function coverage(patterns: readonly Pattern[], name: string, arity: number): 'all' | 'some' | 'none' {
  let found: 'some' | 'none' = 'none';
  for (const pattern of patterns) {
    if (isPatternVariable(pattern) || (arity === 0 && pattern === name)) return 'all';
    if (typeof pattern !== 'object' || pattern.name !== name || pattern.args.length !== arity) continue;
    const named = pattern.args.filter(isPatternVariable).map((arg) => arg.variable);
    const repeats = named.some((variable, i) => variable !== '_' && named.indexOf(variable) !== i);
    if (named.length === arity && !repeats) return 'all';
    found = 'some';
  }
  return found;
}

export function formatPattern(pattern: Pattern): string {
  if (typeof pattern !== 'object') return formatTerm(pattern);
  if (isPatternVariable(pattern)) return pattern.variable;
  return `${formatName(pattern.name)}(${pattern.args.map(formatPattern).join(',')})`;
}

/** The names that stand in a term or a pattern, at any depth. */
export function namesIn(term: Pattern): string[] {
  if (typeof term === 'string') return [term];
  return typeof term === 'object' && 'args' in term ? [term.name, ...term.args.flatMap(namesIn)] : [];
}
