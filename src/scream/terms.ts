import { quoteName } from '../core/term.js';
import type { Link, Name } from './syntax.js';

export type { ForeignLine as Line } from '../model/specification.js';

/** Always in quotes, so that no name of the user's can be read as a keyword, a variable, a parameter or a state. */
export function term(name: string, args: readonly string[]): string {
  return args.length === 0 ? quoteName(name) : `${quoteName(name)}(${args.join(', ')})`;
}

/** `'eats'(Slot1, Slot2)`: every instance of a concept. */
export function anyInstance(name: string, slots: number): string {
  return term(
    name,
    Array.from({ length: slots }, (_, i) => `Slot${i + 1}`),
  );
}

/** A link's term, with its statement's slots as in `anyInstance`, and the variables that are not among them. */
export function linkTerm(link: Link, slots: readonly Name[]): { instance: string; others: string[] } {
  const others = new Map<string, string>();
  const args = link.args.map((arg) => {
    if ('entity' in arg) return typeof arg.entity === 'number' ? String(arg.entity) : quoteName(arg.entity);
    const place = slots.findIndex(({ text }) => text === arg.text);
    if (place >= 0) return `Slot${place + 1}`;
    if (!others.has(arg.text)) others.set(arg.text, `Other${others.size + 1}`);
    return others.get(arg.text) as string;
  });
  return { instance: term(link.name.text, args), others: [...others.values()] };
}
