import { commentOn } from '../../core/comments.js';
import type { Source, Span } from '../../core/diagnostic.js';

type Range = Pick<Span, 'from' | 'to'>;

/** A comment that a blank line parts from what follows, and that so is about a stretch of the file. */
interface LooseComment extends Range {
  readonly text: string;
}

/** For the declaration at a span, the loose comment to show before it. */
export type LeadIns = ReadonlyMap<Span, string>;

/** The comments of one file. */
export class Commentary {
  /** The loose comment that opens the file. */
  readonly preface: string;
  private readonly loose: readonly LooseComment[];
  private readonly source: Source;

  constructor(
    source: Source,
    private readonly comments: readonly Range[],
    private readonly mark: '#' | '%',
  ) {
    // Every character keeps its place.
    const text = source.text.replace(/\r(?!\n)|[\u2028\u2029]/g, '\n');
    this.source = { ...source, text };
    const blocks: Range[][] = [];
    for (const comment of comments) {
      if (text.slice(text.lastIndexOf('\n', comment.from) + 1, comment.from).trim()) continue;
      const last = blocks.at(-1);
      if (last && this.areAdjacent(last.at(-1)!.to, comment.from)) last.push(comment);
      else blocks.push([comment]);
    }
    const loose = blocks
      .map((block) => ({ from: block[0].from, to: block.at(-1)!.to, text: this.textOf(block) }))
      .filter(({ to }) => /^[^\S\n]*(\n[^\S\n]*(\n|$)|$)/.test(text.slice(to, to + 400)));
    const opens = loose.length > 0 && !text.slice(0, loose[0].from).trim();
    this.preface = opens ? loose[0].text : '';
    this.loose = loose.slice(opens ? 1 : 0).filter((each) => each.text);
  }

  /** What stands above a declaration, and at the ends of its lines. */
  on({ from, to }: Range): string {
    const { source, comments } = this;
    if (comments.length === 0) return '';
    const endOfLine = (at: number): number => source.text.indexOf('\n', at) + 1 || Infinity;
    const first = this.firstFrom(from);
    const above = comments[first - 1];
    const isBlock = above && source.text.startsWith('/*', above.from) && this.areAdjacent(above.to, from);
    const inner = comments.slice(this.firstFrom(endOfLine(from)), this.firstFrom(endOfLine(to - 1)));
    const own = withoutRules(commentOn({ source, from, to }, this.mark));
    return [isBlock && this.textOf([above]), own, this.textOf(inner)].filter(Boolean).join('\n');
  }

  /**
   * A loose comment opens the stretch up to the next one. It goes before the first statement of the stretch, or into a
   * table if the stretch is mostly of declarations that are rows of tables.
   */
  leadIns(statements: readonly Span[], rows: readonly Span[]): LeadIns {
    const leadIns = new Map<Span, string>();
    for (const [i, { to, text }] of this.loose.entries()) {
      const inside = (spans: readonly Span[]): Span[] =>
        spans.filter(({ from }) => from >= to && from < (this.loose[i + 1]?.from ?? Infinity));
      const [shown, tabled] = [inside(statements), inside(rows)];
      const [first] = (shown.length * 2 >= tabled.length ? shown : tabled).sort((a, b) => a.from - b.from);
      if (first) leadIns.set(first, text);
    }
    return leadIns;
  }

  /** Whether no blank line lies between two places. */
  touch(from: number, to: number): boolean {
    return !/\n\s*\n/.test(this.source.text.slice(from, to));
  }

  private firstFrom(offset: number): number {
    let [low, high] = [0, this.comments.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.comments[middle].from < offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Whether only spaces and one line's end lie between two places. */
  areAdjacent(end: number, start: number): boolean {
    return /^[^\S\n]*\n?[^\S\n]*$/.test(this.source.text.slice(end, start));
  }

  private textOf(comments: readonly Range[]): string {
    const texts = comments.map(({ from, to }) => {
      const text = this.source.text.slice(from, to).replaceAll('\r', '');
      return text.startsWith('/*')
        ? text.slice(2, -2).replace(/^[ \t]*\**[ \t]?/gm, '')
        : text.replace(/^[ \t]*([#%])\1* ?/gm, '');
    });
    return withoutRules(texts.join('\n'));
  }
}

/** Rows of dashes and the like only set a comment off in the file. */
function withoutRules(text: string): string {
  return text
    .replace(/^[-=*#%~_]{3,} ?|(?<![-=*#%~_])[-=*#%~_]{3,}$/gm, '')
    .replace(/^\n+/, '')
    .trimEnd();
}
