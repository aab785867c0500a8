import { warning, type Diagnostic, type Source } from '../../core/diagnostic.js';
import { wrapWords } from '../../core/text.js';
import type { Node } from '../syntax/node.js';
import type { Comment } from '../syntax/scanner.js';
import { layOut, NEW_LINE, WIDTH } from './layout.js';

type Place = Pick<Node, 'from' | 'to'>;

/** What one classic statement turns into. */
export interface Entry extends Place {
  declarations: string[];
  /** Comment lines above the declarations. */
  readonly remarks: string[];
}

const LINE_END = /\r\n|[\n\r\u2028\u2029]/;

/** The converted file: an entry for each classic statement, in its order and among its comments. */
export class Document {
  readonly warnings: Diagnostic[] = [];
  private readonly entries = new Map<number, Entry>();
  private preamble?: { before: Place; declarations: readonly string[] };

  constructor(
    private readonly source: Source,
    private readonly comments: readonly Comment[],
  ) {}

  entry({ from, to }: Place): Entry {
    let entry = this.entries.get(from);
    if (!entry) this.entries.set(from, (entry = { from, to, declarations: [], remarks: [] }));
    return entry;
  }

  add(place: Place, ...declarations: string[]): void {
    this.entry(place).declarations.push(...declarations);
  }

  /** Declarations that no classic statement gives. They go above a statement and the comments that lead up to it. */
  setPreamble(before: Place, declarations: readonly string[]): void {
    this.preamble = { before, declarations };
    this.entry(before);
  }

  /** Says, in the file and as a warning, where the meaning differs. */
  note(place: Place, message: string): void {
    const { remarks } = this.entry(place);
    if (remarks.includes(`NOTE: ${message}`)) return;
    remarks.push(`NOTE: ${message}`);
    const span = { source: this.source, from: place.from, to: place.to };
    this.warnings.push(warning('no-equivalent', message, { span }));
  }

  leaveOut(place: Place, reason: string): void {
    this.note(place, `This is left out. ${reason}`);
    this.keep(place);
  }

  /** Keeps a statement's own text, as a comment. */
  keep(place: Place): void {
    const entry = this.entry(place);
    const text = this.source.text
      .slice(place.from, place.to)
      .trimEnd()
      .replace(/(?<=\))$/, '.');
    entry.declarations = [];
    for (const line of text.split(LINE_END)) entry.remarks.push(`  ${line}`);
  }

  /** The text, and for each of its lines the entry that it is part of. */
  render(): { text: string; owners: (Entry | undefined)[] } {
    const lines: string[] = [];
    const owners: (Entry | undefined)[] = [];
    const write = (added: readonly string[], owner?: Entry): void => {
      for (const line of added) owners[lines.push(line) - 1] = owner;
    };
    const separate = (): void => write(lines.length > 0 && lines.at(-1) !== '' ? [''] : []);
    const { source, preamble } = this;
    const items = this.inOrder();
    const preambleAt = preamble && this.startOfParagraph(items, this.entry(preamble.before));
    let previous: Place | undefined;
    for (const item of items) {
      const gap = source.text.slice(previous?.to ?? 0, Math.max(item.from, previous?.to ?? 0));
      if (/\n\s*\n/.test(gap)) separate();
      if (preamble && item === preambleAt && preamble.declarations.length > 0) {
        separate();
        write(preamble.declarations.flatMap((declaration) => layOut(declaration)));
        separate();
      }
      if (isEntry(item)) write(linesOf(item), item);
      else {
        const own = commentLines(source.text.slice(item.from, item.to));
        const follows = previous && owners.at(-1) === previous && item.from > previous.from && !LINE_END.test(gap);
        if (follows && own.length === 1) lines[lines.length - 1] += `  ${own[0]}`;
        else write(own);
      }
      previous = item;
    }
    return { text: `${lines.join('\n').trimEnd()}\n`, owners };
  }

  /** A comment inside a statement comes just before it. */
  private inOrder(): Place[] {
    const items = [...this.comments, ...this.entries.values()];
    return items.sort((a, b) => a.to - b.to || Number(isEntry(a)) - Number(isEntry(b)));
  }

  /** The comments that open the file are its heading, and stay first. */
  private startOfParagraph(items: readonly Place[], entry: Entry): Place {
    const { text } = this.source;
    const startsLine = ({ from }: Place): boolean => !text.slice(text.lastIndexOf('\n', from) + 1, from).trim();
    let at = items.indexOf(entry);
    const leadsUp = (item: Place, next: Place): boolean =>
      !isEntry(item) &&
      (item.from > entry.from || (startsLine(item) && !/\n\s*\n/.test(text.slice(item.to, next.from))));
    while (at > 0 && leadsUp(items[at - 1], items[at])) at--;
    return at === 0 ? entry : items[at];
  }
}

function isEntry(item: Place): item is Entry {
  return 'declarations' in item;
}

function linesOf({ remarks, declarations }: Entry): string[] {
  const wrapped = remarks.flatMap((remark) => (remark.startsWith(' ') ? [remark] : wrapWords(remark, WIDTH - 2)));
  const lines = declarations.flatMap((text) => text.split(NEW_LINE).flatMap((part, i) => layOut(part, i > 0 ? 2 : 0)));
  return [...wrapped.map((line) => `# ${line}`.trimEnd()), ...lines];
}

function commentLines(text: string): string[] {
  const lines = (text.startsWith('%') ? text : text.slice(2, -2)).split(LINE_END);
  if (text.startsWith('%'))
    return lines.map((line) => line.replace(/^%*/, (marks) => '#'.repeat(marks.length || 1)).trimEnd());
  const bare = lines.map((line, i) => (i > 0 ? line.replace(/^\s*\*(?=\s|$)|^ {1,3}/, '') : line).trimEnd());
  const kept = bare.filter((line, i) => line !== '' || (i > 0 && i < bare.length - 1));
  return kept.map((line) => (/^\S/.test(line) ? `# ${line}` : `#${line}`));
}
