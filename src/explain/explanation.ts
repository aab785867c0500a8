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
  /** Background, such as what never changes: followed only after everything else. */
  readonly minor?: boolean;
}

interface Growing {
  readonly lead: Lead;
  readonly children: Growing[];
  state: 'waiting' | 'followed' | 'repeated';
}

/** Keeps the tree shallow enough to print and to walk, however long a chain of distinct causes is. */
const DEEPEST = 200;

/** Follows leads level by level, until the tree has about this many lines. */
export function grow(root: Lead, lines: number): Explanation {
  const start = (lead: Lead): Growing => ({ lead, children: [], state: lead.follow ? 'waiting' : 'followed' });
  const top = start(root);
  const queues: { node: Growing; depth: number }[][] = [[{ node: top, depth: 0 }], []];
  const followed = new Set<unknown>();
  let size = 1;
  for (const queue of queues) {
    for (const { node, depth } of queue) {
      const { follow, identity } = node.lead;
      if (follow && followed.has(identity)) node.state = 'repeated';
      if (node.state !== 'waiting' || (size >= lines && depth > 0) || depth >= DEEPEST) continue;
      if (identity !== undefined) followed.add(identity);
      node.state = 'followed';
      for (const lead of follow?.() ?? []) {
        const child = start(lead);
        node.children.push(child);
        (lead.minor ? queues[1] : queue).push({ node: child, depth: depth + 1 });
        size++;
      }
    }
  }
  return finished(top);
}

function finished({ lead, children, state }: Growing): Explanation {
  const { text, brief, atom, time, span } = lead;
  return {
    text: state === 'repeated' ? `${brief ?? text} (explained elsewhere)` : text,
    ...(atom !== undefined && { atom, time }),
    ...(span && { span }),
    ...(state === 'waiting' && { truncated: true }),
    children: children.map(finished),
  };
}
