import { formatTerm, type Term } from '../../src/index.js';
import type { Domain } from '../../src/library/controls.js';
import { add, fill, menu, numberField, termField, type Box, type Field } from '../dom.js';

/** A range of no more numbers than this is a menu. */
const MOST_LISTED = 30;

/** Controls that choose a term of a domain. It gives the function that reads them. */
export function addPicker(parent: Box, name: string, domain: Domain, onChange: () => void = () => {}): () => Term {
  if (domain.kind === 'choice') return addChoice(parent, name, domain, onChange);
  const { low = -Infinity, high = Infinity, isWhole = false } = domain.kind === 'number' ? domain : {};
  if (isWhole && high - low < MOST_LISTED) {
    const options = Array.from({ length: high - low + 1 }, (_, i) => ({ head: low + i, args: [] }));
    return addChoice(parent, name, { kind: 'choice', options }, onChange);
  }
  let value: Term = Math.max(low, Math.min(high, 0));
  const take = (term: Term): void => {
    value = term;
    field.show(term);
    onChange();
  };
  const field: Field<Term> =
    domain.kind === 'any'
      ? termField(parent, name, take)
      : numberField(parent, name, (number) => {
          if (isWhole && !Number.isInteger(number)) return 'It is a whole number.';
          return number < low || number > high ? `It lies from ${low} to ${high}.` : take(number);
        });
  field.show(value);
  return () => value;
}

function addChoice(
  parent: Box,
  name: string,
  { options }: Domain & { kind: 'choice' },
  onChange: () => void,
): () => Term {
  const list = menu(parent, name, () => {
    choose();
    onChange();
  });
  const inner = add(parent, 'span', 'picker');
  let read: () => Term;
  const choose = (): void => {
    const { head, args } = options[Number(list.property('value'))] ?? { head: '', args: [] };
    inner.text('');
    const parts = args.map((arg, i) => addPicker(inner, `${name}, ${head} ${i + 1}`, arg, onChange));
    read = () => (parts.length === 0 ? head : { name: String(head), args: parts.map((part) => part()) });
  };
  fill(
    list,
    options.map(({ head }, i) => [String(i), formatTerm(head)]),
  );
  choose();
  return () => read();
}
