import type { Span } from '../core/diagnostic.js';
import type { Time } from '../core/time.js';

/** One line of an answer, with the lines that account for it. */
export interface Explanation {
  readonly text: string;
  /** The atom or pattern that the line is about, as text, and the time at which to ask for more about it. */
  readonly atom?: string;
  readonly time?: Time;
  /** The rule, fact or conjunct that the line is about. */
  readonly span?: Span;
  /** There is more to say, beyond the number of lines asked for. */
  readonly truncated?: boolean;
  readonly children: readonly Explanation[];
}

/** A line whose children are worked out only if there is room for them. */
export interface Lead extends Omit<Explanation, 'children' | 'truncated'> {
  readonly follow?: () => readonly Lead[];
  /** Leads with one identity are followed once. */
  readonly identity?: unknown;
  /** Shown in place of the text where it was followed elsewhere. */
  readonly brief?: string;
  /** Background, such as what never changes, is followed after the causes, and detail after that. */
  readonly rank?: 'background' | 'detail';
  /** It stands for further lines of its own level, which take its place when it is followed. */
  readonly isRest?: boolean;
}

interface Growing {
  readonly lead: Lead;
  readonly children: Growing[];
  state: 'waiting' | 'followed' | 'repeated';
}

/** Keeps the tree shallow enough to print and to walk, however long a chain of distinct causes is. */
const DEEPEST = 200;
const RANKS: readonly Lead['rank'][] = [undefined, 'background', 'detail'];
/** The rest of a list comes this many lines at a time, so that it overruns the room by little. */
const PAGE = 3;

/** What the items left over from a list are called, and how soon they get room. */
export interface Rest extends Pick<Lead, 'rank'> {
  readonly name: string;
}

/** Leads for the first few items, and one that stands for the others. */
export function paged<Item>(
  items: readonly Item[],
  shown: number,
  leadOf: (item: Item) => Lead,
  rest: Rest = { name: 'more', rank: 'background' },
  from: number = 0,
): Lead[] {
  const left = items.length - from - shown;
  // One line is no shorter than the line that it would stand for.
  if (left <= 1) return items.slice(from).map(leadOf);
  const follow = (): Lead[] => paged(items, PAGE, leadOf, rest, from + shown);
  return [
    ...items.slice(from, from + shown).map(leadOf),
    { text: `and ${left} ${rest.name}`, rank: rest.rank, isRest: true, follow },
  ];
}

/** Follows leads level by level, until the tree has about this many lines. */
export function grow(root: Lead, lines: number): Explanation {
  const start = (lead: Lead): Growing => ({ lead, children: [], state: lead.follow ? 'waiting' : 'followed' });
  const top = start(root);
  const queues = RANKS.map((): { node: Growing; depth: number }[] => []);
  queues[0].push({ node: top, depth: 0 });
  const followed = new Set<unknown>();
  let size = 1;
  for (const [rank, queue] of queues.entries()) {
    // There is seldom an end to detail, so it does not pad an answer out to its full length.
    const room = RANKS[rank] === 'detail' ? lines / 2 : lines;
    for (const { node, depth } of queue) {
      const { follow, identity, isRest } = node.lead;
      if (follow && followed.has(identity)) node.state = 'repeated';
      if (node.state !== 'waiting' || (size >= room && depth > 0) || depth >= DEEPEST) continue;
      if (identity !== undefined) followed.add(identity);
      node.state = 'followed';
      if (isRest) size--;
      for (const lead of follow?.() ?? []) {
        const child = start(lead);
        node.children.push(child);
        queues[Math.max(rank, RANKS.indexOf(lead.rank))].push({ node: child, depth: isRest ? depth : depth + 1 });
        size++;
      }
    }
  }
  return finished(top);
}

/** A node's children, with each rest that was followed giving way to its lines. */
function linesOf(children: readonly Growing[]): Growing[] {
  const isOpen = ({ lead, state }: Growing): boolean => lead.isRest === true && state === 'followed';
  const found: Growing[] = [];
  const waiting = children.toReversed();
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    if (isOpen(node)) waiting.push(...node.children.toReversed());
    else found.push(node);
  }
  return found;
}

function finished({ lead, children, state }: Growing): Explanation {
  const { text, brief, atom, time, span } = lead;
  return {
    text: state === 'repeated' ? `${brief ?? text} (explained elsewhere)` : text,
    ...(atom !== undefined && { atom, time }),
    ...(span && { span }),
    ...(state === 'waiting' && { truncated: true }),
    children: linesOf(children).map(finished),
  };
}
