import { tryParseTerm } from '../../core/parse-term.js';
import type { Code } from '../../core/term-table.js';
import { argsOf, nameOf } from '../../core/term.js';
import { AtomScanner, type ScannedState } from '../atom-scanner.js';
import { ByteCache } from '../byte-cache.js';
import type { Sheet } from './sheet.js';
import type { StateNames } from './state-names.js';
import { syntaxOf } from './values.js';

/** Reads a column of atoms. Each leaves its arguments in `plain.codes`. */
export class AtomReader {
  readonly plain: AtomScanner;
  private readonly wholes: ByteCache<{ name: string; codes: Code[] } | undefined>;

  constructor(
    private readonly sheet: Sheet,
    private readonly cell: number,
    private readonly names: StateNames,
  ) {
    const { scanner } = sheet;
    this.plain = new AtomScanner(scanner.bytes, sheet.terms, {
      nameOf: (text) => names.resolve(text),
      codeOf: (from, to) => this.parseArgument(scanner.slice(from, to)),
    });
    this.wholes = new ByteCache(scanner.bytes, () => this.parseWhole(scanner.text(cell)));
  }

  /** The state of this row's atom, or nothing if the atom is missing. */
  read(): ScannedState | undefined {
    const { from, to } = this.sheet.scanner;
    const state = this.plain.atom(from[this.cell]);
    if (state && this.plain.at === to[this.cell]) return state;
    const whole = this.wholes.get(from[this.cell], to[this.cell]);
    return whole && this.plain.take(whole.name, whole.codes);
  }

  private parseArgument(text: string): Code | undefined {
    // Where this fails, the message about the whole atom says more.
    const term = tryParseTerm(text, syntaxOf(this.sheet));
    return term === undefined ? undefined : this.sheet.terms.encode(term);
  }

  private parseWhole(text: string): { name: string; codes: Code[] } | undefined {
    if (/^(|NA|#?N\/A|<NA>|NaN|NULL)$/.test(text)) return undefined;
    const atom = this.names.atomOfCell(text, syntaxOf(this.sheet));
    return { name: nameOf(atom), codes: argsOf(atom).map((arg) => this.sheet.terms.encode(arg)) };
  }
}
