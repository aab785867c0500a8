// What a player can set in a model: its input states with the values that they take, and the controls of its hints.
import { commentOn } from '../core/comments.js';
import type { ControlHint } from '../core/hints.js';
import { isPatternVariable, type Pattern } from '../core/pattern.js';
import { argsOf, nameOf, signature, type Term } from '../core/term.js';
import type { Time } from '../core/time.js';
import type { Expr, Sort } from '../model/formula.js';
import type { LoadedFile } from './load.js';

/** The terms that may stand in one place. */
export type Domain =
  | { readonly kind: 'number'; readonly isWhole: boolean; readonly low?: number; readonly high?: number }
  /** An option is a name or a number, or the name of a nested term with the domains of its arguments. */
  | { readonly kind: 'choice'; readonly options: readonly Option[] }
  | { readonly kind: 'any' };

export interface Option {
  readonly head: string | number;
  readonly args: readonly Domain[];
}

export interface Input {
  readonly name: string;
  /** A value comes last. */
  readonly args: readonly Domain[];
  readonly valued: boolean;
  readonly persistent: boolean;
}

export interface Control extends ControlHint {
  readonly variables: Readonly<Record<string, Domain>>;
}

export interface Playable {
  readonly start: Time;
  readonly end: Time;
  readonly step: Time;
  readonly inputs: readonly Input[];
  readonly controls: readonly Control[];
  /** What the player is told: the comment that opens a file with controls. */
  readonly briefing: string;
}

/** Only a model with input states can be played. */
export function playableOf({ models: [model], sources: [source] }: LoadedFile): Playable | undefined {
  const inputs = (model?.states ?? [])
    .filter(({ input }) => input)
    .map(({ name, sorts, valued, persistent }) => ({ name, args: sorts.map(domainOf), valued, persistent }));
  if (inputs.length === 0 || model.step === undefined) return undefined;
  const atoms: Domain = { kind: 'choice', options: inputs.map(({ name, args }) => ({ head: name, args })) };
  const controls = (model.hints.controls ?? []).map((hint) => ({
    ...hint,
    variables: Object.fromEntries(hint.patterns.flatMap((pattern) => variablesIn(pattern, atoms))),
  }));
  const from = source.text.search(/^[^#]/m);
  const briefing = controls.length > 0 ? commentOn({ source, from, to: from }) : '';
  return { start: model.start, end: model.end, step: model.step, inputs, controls, briefing };
}

function domainOf(sort: Sort): Domain {
  const numberOf = (bound: Expr): number | undefined => (bound.kind === 'constant' ? Number(bound.value) : undefined);
  switch (sort.kind) {
    case 'real':
    case 'integer':
      return { kind: 'number', isWhole: sort.kind === 'integer' };
    case 'range':
      return { kind: 'number', isWhole: true, low: numberOf(sort.low), high: numberOf(sort.high) };
    case 'listed':
      return domainOfTerms(sort.members);
    case 'compound':
      return { kind: 'choice', options: [{ head: sort.functor, args: sort.args.map(domainOf) }] };
    case 'union': {
      const parts = sort.sorts.map(domainOf);
      const options = parts.flatMap((part) => (part.kind === 'choice' ? part.options : []));
      return parts.every(({ kind }) => kind === 'choice') ? { kind: 'choice', options } : { kind: 'any' };
    }
    default:
      return { kind: 'any' };
  }
}

/** Nested terms of one name are one option, so that 80 blocks are a column and a row to choose. */
function domainOfTerms(terms: readonly Term[]): Domain {
  const alike = new Map<string | number, Term[]>();
  for (const term of terms) {
    const key = typeof term === 'number' ? term : signature(nameOf(term), argsOf(term).length);
    (alike.get(key) ?? alike.set(key, []).get(key))?.push(term);
  }
  const optionOf = (members: readonly Term[]): Option => {
    const [first] = members;
    if (typeof first !== 'object') return { head: first, args: [] };
    const column = (i: number): Term[] => members.map((member) => (member as typeof first).args[i]);
    return { head: first.name, args: first.args.map((_, i) => domainOfTerms(column(i))) };
  };
  return { kind: 'choice', options: [...alike.values()].map(optionOf) };
}

function variablesIn(pattern: Pattern, domain: Domain): [string, Domain][] {
  if (typeof pattern !== 'object') return [];
  if (isPatternVariable(pattern)) return [[pattern.variable, domain]];
  const options = domain.kind === 'choice' ? domain.options : [];
  const option = options.find(({ head, args }) => head === pattern.name && args.length === pattern.args.length);
  return pattern.args.flatMap((arg, i) => variablesIn(arg, option?.args[i] ?? { kind: 'any' }));
}
