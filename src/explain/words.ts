import { textOf, type Span } from '../core/diagnostic.js';
import { formatPattern, isGround, type Pattern } from '../core/pattern.js';
import { equalTerms, formatTerm, type Term } from '../core/term.js';
import { shortened } from '../core/text.js';
import type { Firing } from '../engine/options.js';
import type { Fact, Model, Rule } from '../model/model.js';

const DIGITS = 6;
const LONGEST_QUOTE = 100;

function rounded(term: Pattern): Pattern {
  if (typeof term === 'number') return Number.isInteger(term) ? term : Number(term.toPrecision(DIGITS));
  return typeof term === 'object' && 'args' in term ? { name: term.name, args: term.args.map(rounded) } : term;
}

export function termText(term: Pattern): string {
  return isGround(term) ? formatTerm(rounded(term) as Term) : formatPattern(rounded(term));
}

export function isValued({ states }: Model, name: string, arity: number): boolean {
  return states.some((state) => state.valued && state.name === name && state.arity === arity);
}

/** `mood(ann)` and 0.7 for an atom of a state with a value; nothing for any other. */
export function keyAndValue(model: Model, atom: Pattern): [key: Pattern, value: Pattern] | undefined {
  if (typeof atom !== 'object' || !('args' in atom) || !isValued(model, atom.name, atom.args.length)) return undefined;
  const args = atom.args.slice(0, -1);
  return [args.length > 0 ? { name: atom.name, args } : atom.name, atom.args[args.length]];
}

/** `mood(ann) = 0.7`, or `sings(ann)`. */
export function atomText(model: Model, atom: Pattern): string {
  return (keyAndValue(model, atom) ?? [atom]).map(termText).join(' = ');
}

export function bindingText(binding: Iterable<readonly [string, Term]>): string {
  // What a consequent reads is a variable named by its text. The lines below show those values.
  const written = [...binding].filter(([name]) => /^[A-Za-z\u00c0-\u1fff][\w\u00c0-\u1fff]*$/.test(name));
  return written.length === 0
    ? ''
    : ` with ${written.map(([name, value]) => `${name} = ${termText(value)}`).join(', ')}`;
}

export function isInstant({ timing }: Rule): boolean {
  return (
    timing.kind === 'interval' && [timing.f, timing.g].every((time) => time.kind === 'constant' && time.value === 0)
  );
}

export function originText(origin: Rule | Fact): string {
  if (!('timing' in origin)) return 'a fact';
  if (origin.name !== undefined) return `the rule ${origin.name}`;
  return isInstant(origin) ? 'a definition' : 'a rule';
}

/** ` by row 3 of ties.csv`, for a fact that reads a table. */
export function rowText({ rows, variables }: Fact, binding: Firing['binding']): string {
  if (!rows) return '';
  const isIt = (row: number): boolean =>
    rows.columns.every((cells, i) => equalTerms(cells[row], binding[variables[i].name]));
  return ` by row ${rows.lines.find((_, row) => isIt(row))} of ${rows.file}`;
}

/** A definition's variables that only spell out its atom are left out. */
export function firingText({ origin, binding, literals }: Firing): string {
  const isDefinition = 'timing' in origin && origin.name === undefined && isInstant(origin);
  const within = (whole: Term, part: Term): boolean =>
    equalTerms(whole, part) || (typeof whole === 'object' && whole.args.some((arg) => within(arg, part)));
  const isShown = ([, value]: [string, Term]): boolean =>
    !isDefinition || !literals.some(({ atom }) => within(atom, value));
  return `${originText(origin)}${bindingText(Object.entries(binding).filter(isShown))}`;
}

export function quoted(span: Span | undefined): string {
  const text = span ? textOf(span).replace(/\s+/g, ' ') : '';
  if (text === '') return 'a condition';
  return `\`${shortened(text, LONGEST_QUOTE)}\``;
}
