import { tryParseTerm } from '../../core/parse-term.js';
import type { Code } from '../../core/term-table.js';
import { argsOf, nameOf } from '../../core/term.js';
import { shortened } from '../../core/text.js';
import { AtomScanner, type ScannedState } from '../atom-scanner.js';
import { ByteCache } from '../byte-cache.js';
import type { Sheet } from './sheet.js';
import { argumentOfCell, type StateNames } from './state-names.js';
import { BIDS } from './tools.js';
import { syntaxOf } from './values.js';
import { HEADERS, isMissing, keyOf } from './words.js';

/** The atom of a BIDS row that has no label. */
const UNLABELLED = 'event';

/** Reads a column of atoms, with the columns of their first arguments. Each leaves its arguments in `plain.codes`. */
export class AtomReader {
  readonly plain: AtomScanner;
  private readonly subjects: ByteCache<Code | undefined>[];
  private readonly wholes: ByteCache<{ name: string; codes: Code[] } | undefined>;

  constructor(
    private readonly sheet: Sheet,
    private readonly cell: number | undefined,
    private readonly names: StateNames,
  ) {
    const { scanner } = sheet;
    this.plain = new AtomScanner(scanner.bytes, sheet.terms, {
      nameOf: (text) => names.resolve(text),
      codeOf: (from, to) => this.parseArgument(scanner.slice(from, to)),
    });
    this.wholes = new ByteCache(scanner.bytes, () => this.parseWhole(scanner.text(cell as number)));
    this.subjects = sheet.header.subjects.map(
      (column) => new ByteCache(scanner.bytes, () => this.parseSubject(column)),
    );
  }

  /** The state of this row's atom, or nothing if the atom is missing. */
  read(): ScannedState | undefined {
    const { cell, plain, sheet } = this;
    if (cell === undefined) return plain.take(UNLABELLED, []);
    const { from, to } = sheet.scanner;
    const state = plain.atom(from[cell]);
    if (state && plain.at === to[cell]) return state;
    const whole = this.wholes.get(from[cell], to[cell]);
    if (whole || sheet.header.tool !== BIDS) return whole && plain.take(whole.name, whole.codes);
    sheet.warnOnce('missing-atom', `a row without a ${shortened(sheet.header.titles[cell])} is read as ${UNLABELLED}`);
    return plain.take(UNLABELLED, []);
  }

  /** The state of the atom that was read last, once it has the row's subjects as its first arguments. */
  withSubjects({ name, arity }: ScannedState): ScannedState {
    const { header, scanner } = this.sheet;
    const codes = header.subjects.flatMap(
      (cell, i) => this.subjects[i].get(scanner.from[cell], scanner.to[cell]) ?? [],
    );
    for (let i = 0; i < arity; i++) codes.push(this.plain.codes[i]);
    return this.plain.take(name, codes);
  }

  private parseSubject(column: number): Code | undefined {
    const { sheet } = this;
    const [text, title] = [sheet.scanner.text(column), sheet.header.titles[column]];
    if (!isMissing(text) && text !== 'No focal subject')
      return sheet.terms.encode(argumentOfCell(text, title, syntaxOf(sheet)));
    if (sheet.header.flagged?.[column])
      sheet.warnOnce('missing-argument', `its ${shortened(title)} is missing, so its atom goes without that argument`);
    return undefined;
  }

  private parseArgument(text: string): Code | undefined {
    // Where this fails, the message about the whole atom says more.
    const term = tryParseTerm(text, syntaxOf(this.sheet));
    return term === undefined ? undefined : this.sheet.terms.encode(term);
  }

  /** Whether a cell is a name as it stands. Under the header `atom` it never is, and a slip in an atom is refused. */
  private isLabel(text: string): boolean {
    const { titles, tool } = this.sheet.header;
    const key = keyOf(titles[this.cell as number]);
    if (key === 'atom' || /^['‘]/.test(text)) return false;
    const term = tryParseTerm(text, syntaxOf(this.sheet));
    if (typeof term === 'number' || /^\d+,\d+$/.test(text)) return true;
    if (tool?.hasLabels) return term === undefined || !/^\w+\(.*\)$/.test(text);
    return term === undefined && !HEADERS.atom.includes(key) && !/^\w+\(/.test(text);
  }

  private parseWhole(text: string): { name: string; codes: Code[] } | undefined {
    if (/^(|NA|#?N\/A|<NA>|NaN|NULL)$/.test(text) || (text === 'n/a' && this.sheet.header.tool)) return undefined;
    const atom = this.isLabel(text)
      ? this.names.resolve(text.normalize())
      : this.names.atomOfCell(text, syntaxOf(this.sheet));
    return { name: nameOf(atom), codes: argsOf(atom).map((arg) => this.sheet.terms.encode(arg)) };
  }
}
