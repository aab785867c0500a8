import { isLongInteger, parseTerm, tryParseTerm, type TermSyntax } from '../../core/parse-term.js';
import type { Code } from '../../core/term-table.js';
import { formatTerm, type Term } from '../../core/term.js';
import { shortened } from '../../core/text.js';
import { FALSE, TRUE, UNKNOWN } from '../table.js';
import { ByteCache } from '../byte-cache.js';
import type { Sheet } from './sheet.js';
import { isMissing, isOnlyTruth, truthOfWord } from './words.js';

/**
 * What a cell shows about its state. `bit` is 0 or 1, and `float-bit` 0.0 or 1.0; `answer` is yes, no or unknown; `term`
 * is quoted or has arguments, `error` is a spreadsheet's, and `text` is any other word.
 */
const KINDS = ['missing', 'truth', 'bit', 'float-bit', 'answer', 'number', 'term', 'text', 'error'] as const;
type Kind = (typeof KINDS)[number];
const [TRUTH, BIT, FLOAT_BIT, NUMBER] = (['truth', 'bit', 'float-bit', 'number'] as const).map((kind) =>
  KINDS.indexOf(kind),
);

const [NINE, T, R, U, E] = [57, 116, 114, 117, 101];

interface Sighting {
  readonly line: number;
  readonly text: string;
}

/** The first cell of each kind that a state has. Only all of them together tell truth values from values. */
export class Sightings {
  readonly first: (Sighting | undefined)[] = KINDS.map(() => undefined);

  /** The earliest of these kinds. */
  of(...kinds: Kind[]): Sighting | undefined {
    return kinds.map((kind) => this.first[KINDS.indexOf(kind)]).sort((a, b) => (a?.line ?? 0) - (b?.line ?? 0))[0];
  }
}

/** Reads cells that hold a truth value, a value or nothing. */
export class ValueReader {
  private readonly words: ByteCache<{ code: Code; kind: number }>;
  private readonly truths = new Map<Code, number>([
    [1, TRUE],
    [0, FALSE],
  ]);
  private readonly trueCode: Code;
  private readonly longs = new Map<number, string>();
  private cell = 0;
  /** The cells are annotations, in which nothing is a slip. */
  private readonly isFreeText: boolean;

  constructor(private readonly sheet: Sheet) {
    const { tool, isMissing: hasNoHeader, layout } = sheet.header;
    this.isFreeText = !!(tool?.hasTiers || (hasNoHeader && layout === 'intervals'));
    this.trueCode = this.word('true').code;
    this.words = new ByteCache(sheet.scanner.bytes, () => this.word(sheet.scanner.text(this.cell)));
  }

  /** The cell's code, which is NaN if it is missing. */
  read(cell: number, sightings: Sightings): Code {
    const { bytes, from, to } = this.sheet.scanner;
    const at = from[cell];
    // The commonest cell by far.
    const isTrue =
      to[cell] === at + 4 && bytes[at] === T && bytes[at + 1] === R && bytes[at + 2] === U && bytes[at + 3] === E;
    return isTrue && sightings.first[TRUTH] ? this.trueCode : this.readAny(cell, sightings);
  }

  private readAny(cell: number, sightings: Sightings): Code {
    const { scanner, numbers } = this.sheet;
    let code = scanner.bytes[scanner.from[cell]] > NINE ? NaN : numbers.quick(cell);
    if (code > Number.MAX_SAFE_INTEGER) return this.readLong(cell, code, sightings);
    let kind = code !== 0 && code !== 1 ? NUMBER : scanner.to[cell] - scanner.from[cell] === 1 ? BIT : FLOAT_BIT;
    if (Number.isNaN(code)) {
      this.cell = cell;
      ({ code, kind } = this.words.get(scanner.from[cell], scanner.to[cell]));
    }
    sightings.first[kind] ??= { line: scanner.line, text: shortened(scanner.text(cell)) };
    return code;
  }

  /** A whole number with more digits than a float has is a name under a header such as `order_id`. */
  private readLong(cell: number, number: number, sightings: Sightings): Code {
    const { scanner, header, terms } = this.sheet;
    const text = scanner.text(cell);
    sightings.first[NUMBER] ??= { line: scanner.line, text: shortened(text) };
    if (!isLongInteger(text)) return number;
    if (/(^|[\W_])id$|[a-z]I[dD]$/.test(header.titles[cell].replace(/^(ID|Id)$|(?<=[\W_])I[dD]$/, 'id')))
      return terms.encode(text);
    const other = this.longs.get(number) ?? text;
    this.longs.set(number, text);
    if (other !== text) {
      const suggestion = `If they are identifiers, add --column ${cell + 1}=NAME_id, or put them in single quotes.`;
      this.sheet.warnOnce('long-number', `${text} and ${other} are read as the same number`, suggestion);
    }
    return number;
  }

  /** For a state that `hasValues` denies. */
  truthOf(code: Code): number {
    return this.truths.get(code) ?? UNKNOWN;
  }

  /**
   * Whether a state's cells are values rather than truth values, or nothing if they could be either.
   * `known` is what a flag or a model says of it. Only a flag lets names stand among numbers, and never an error such as #REF!.
   */
  hasValues(
    sightings: Sightings,
    label: string,
    known: boolean | undefined,
    isFlagged: boolean = false,
  ): boolean | undefined {
    const words = known === false ? sightings.of('text', 'term') : sightings.of('text', 'term', 'answer');
    if (this.isFreeText && words && !sightings.of('truth')) return true;
    const [truth, value] = [sightings.of('truth'), sightings.of('number', 'term', 'text', 'error')];
    const [number, text] = [sightings.of('number', 'bit', 'float-bit'), sightings.of('error') ?? sightings.of('text')];
    const asValues = `If all its cells are values, add --valued ${label.replace(/\(.*/s, '')}.`;
    if (known && (!(number && text) || (isFlagged && !sightings.of('error')))) return true;
    if (truth && value) this.refuseMixture(label, truth, value, `Write true or false. ${asValues}`);
    if (number && text) {
      const suggestion = 'Write NA for a missing number, and put a name that stands among numbers in single quotes.';
      this.refuseMixture(label, number, text, suggestion);
    }
    if (truth || value) return !truth;
    return known ?? (sightings.of('float-bit') ? true : undefined);
  }

  private refuseMixture(label: string, usual: Sighting, odd: Sighting, suggestion: string): never {
    const cause = `${label} is ${odd.text} here, but ${usual.text} in row ${usual.line}`;
    return this.sheet.refuse('mixed-values', cause, suggestion, odd.line);
  }

  private word(text: string): { code: Code; kind: number } {
    const as = (kind: Kind, code: Code): { code: Code; kind: number } => ({ code, kind: KINDS.indexOf(kind) });
    const { numbers, terms } = this.sheet;
    if (isMissing(text)) return as('missing', NaN);
    // NetLogo puts its strings in quotes of their own.
    if (this.sheet.header.tool?.hasReporters && /^".*"$/s.test(text))
      return as('term', terms.encode(text.slice(1, -1)));
    const number = numbers.parse(text);
    if (!Number.isNaN(number)) return as(number === 0 || number === 1 ? 'float-bit' : 'number', number);
    const truth = truthOfWord(text);
    if (truth !== undefined) {
      const code = terms.encode(text);
      this.truths.set(code, truth);
      return as(isOnlyTruth(text) ? 'truth' : 'answer', code);
    }
    const term = this.termOf(text);
    return term === undefined
      ? as(/^#[A-Z/0]+[!?]$/.test(text) ? 'error' : 'text', terms.encode(text.normalize()))
      : as('term', terms.encode(term));
  }

  /** A cell is free text, unless it is quoted, starts as `name(`, or is a term just as we write it. */
  private termOf(text: string): Term | undefined {
    if (!this.isFreeText && /^(['‘].*['’](\(.*\))?$|[a-z]\w*\()/s.test(text))
      return parseTerm(text, syntaxOf(this.sheet));
    if (/^\d/.test(text) || !/[([|:*/+-]/.test(text)) return undefined;
    const term = tryParseTerm(text, syntaxOf(this.sheet));
    return term !== undefined && formatTerm(term) === text ? term : undefined;
  }
}

/** For reading a term in the row at which a sheet stands. */
export function syntaxOf({ scanner: { file, line }, options }: Sheet): TermSyntax {
  return { loose: true, file, line, nesting: options.limits?.nesting };
}
