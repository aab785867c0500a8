import type { AggregateName } from '../model/formula.js';
import { distinct, type Ground, type Member, type Tally } from './ground.js';
import { paged, type Lead, type Rest } from './explanation.js';
import { bindingText, quoted, termText } from './words.js';

const EQUALS_SHOWN = 3;
const OTHERS: Rest = { name: 'other members', rank: 'detail' };

/** An aggregate in one line, above the member that counts for most. The others are detail. */
export function tallyLead(tally: Tally, leadsFor: (grounds: readonly Ground[]) => Lead[]): Lead {
  const { aggregate, value, members } = tally;
  const { operator, span, variables } = aggregate;
  const ranked = members.toSorted((a, b) => weightOf(tally, b) - weightOf(tally, a));
  const nameOf = ({ bindings }: Member): string =>
    bindingText(variables.map(({ name }) => [name, bindings.get(name) ?? name]));
  const memberLead = (member: Member): Lead => {
    const grounds = distinct(member.grounds);
    const text = `${operator === 'count' ? 'one' : termText(member.item)}${nameOf(member)}`;
    const follow = grounds.length > 0 ? (): Lead[] => leadsFor(grounds) : undefined;
    return { ...(grounds.length === 1 ? leadsFor(grounds)[0] : { text, follow }), rank: 'detail' };
  };
  const over = operator === 'count' ? '' : `, over ${members.length} members`;
  const text = `${quoted(span)} is ${termText(value)}${over}`;
  const [first, ...others] = ranked;
  if (others.every((other) => other.item === first.item))
    return { text, span, rank: 'background', follow: () => paged(ranked, EQUALS_SHOWN, memberLead, OTHERS) };
  return {
    text: `${text}; the ${roleOf(operator, first.item)} is ${termText(first.item)},${nameOf(first)}`,
    span,
    follow: () => [...leadsFor(distinct(first.grounds)), ...paged(others, 0, memberLead, OTHERS)],
  };
}

function roleOf(operator: AggregateName, item: number): string {
  if (operator === 'product') return 'furthest from 1';
  if (operator.endsWith('min')) return 'least';
  return item < 0 && !operator.endsWith('max') ? 'largest in size' : 'largest';
}

function weightOf({ aggregate: { operator } }: Tally, { item }: Member): number {
  if (operator.endsWith('max')) return item;
  if (operator.endsWith('min')) return -item;
  return operator === 'product' ? Math.abs(Math.log(Math.abs(item))) : Math.abs(item);
}
