import { isUsableNumber } from '../../core/term-table.js';
import type { TraceReadOptions } from '../options.js';
import { scanNumber } from '../scan-number.js';
import type { Scanner } from './scanner.js';

const [POINT, COMMA, SEMICOLON] = [46, 44, 59];

type Sign = '.' | ',';

const WRITTEN = /^([-+−–]?)\s?([\d.,'’\s]*\d[.,]?)(?:e([-+−]?\d{1,4}))?\s?(%?)$/i;
/** `1,234` and `1.234` are each either a little over one or over a thousand. */
const EITHER = /^[1-9]\d{0,2}[.,]\d{3}$/;
const FORMS: Record<Sign, RegExp> = {
  '.': /^(\d*|[1-9]\d{0,2}(?:[,'’\s]\d{3})+)(?:\.(\d*))?$/,
  ',': /^(\d*|[1-9]\d{0,2}(?:[.'’\s]\d{3})+)(?:,(\d*))?$/,
};
const SURVEYED_CELLS = 20_000;

/** What reading numbers needs of a sheet. */
interface NumberSource {
  readonly scanner: Scanner;
  readonly options: TraceReadOptions;
  readonly usedColumns: readonly number[];
  firstRows(): Scanner;
  refuse(code: string, cause: string, suggestion?: string): never;
  warnOnce(code: string, cause: string, suggestion?: string): void;
}

/** Reads numbers with a decimal point or comma, with or without groups of thousands. */
export class NumberReader {
  private signs?: Set<Sign>;
  /** The decimal sign that was seen last, as a byte. */
  quickSign = POINT;
  private readonly value = new Float64Array(1);

  constructor(private readonly sheet: NumberSource) {
    const { decimal } = sheet.options;
    if (decimal) this.signs = new Set([decimal === 'point' ? '.' : ',']);
    if (decimal === 'comma') this.quickSign = COMMA;
  }

  /** The number in a cell if it is written plainly, and NaN otherwise. */
  quick(cell: number): number {
    const { bytes, from, to } = this.sheet.scanner;
    const start = from[cell];
    const end = to[cell];
    const sign = bytes[end] === this.quickSign ? -1 : this.quickSign;
    if (scanNumber(bytes, start, sign, this.value, 0) !== end) return NaN;
    return end - 4 > start && bytes[end - 4] === sign && this.mayBeGrouped() ? NaN : this.value[0];
  }

  /** Whether `quickSign` before three digits could be a sign for thousands. */
  mayBeGrouped(): boolean {
    const signs = this.decimalSigns();
    return (
      signs.has(this.quickSign === POINT ? ',' : '.') ||
      (signs.size === 0 && this.sheet.scanner.delimiter === SEMICOLON)
    );
  }

  /** NaN if the text is no number. */
  parse(text: string): number {
    const [, sign, digits, exponent = '0', percent] = WRITTEN.exec(text) ?? [];
    if (digits === undefined) return NaN;
    const isEither = EITHER.test(digits) && !/e/i.test(text);
    const decimalSign = isEither ? this.settle(text, digits.at(-4) as Sign) : signOf(digits);
    if (decimalSign === undefined) return NaN;
    if (decimalSign === ',' && digits.includes(',')) this.quickSign = COMMA;
    const [, whole, fraction = ''] = FORMS[decimalSign].exec(digits) as RegExpExecArray;
    const power = Number(exponent.replace('−', '-')) - (percent ? 2 : 0);
    const value = Number(`${sign && sign !== '+' ? '-' : ''}0${whole.replace(/\D/g, '')}.${fraction}e${power}`) + 0;
    return isUsableNumber(value) ? value : this.sheet.refuse('bad-number', `${text} is too large a number`);
  }

  /** The decimal sign of a number that could be read either way, from the rest of the file. */
  private settle(text: string, written: Sign): Sign {
    const signs = this.decimalSigns();
    if (signs.size === 1) return [...signs][0];
    const [small, large] = [text.replace(',', '.'), text.replace(/[.,]/, '')];
    const suggestion = 'Add --decimal point or --decimal comma.';
    // Semicolons are what spreadsheets write where the decimal sign is a comma.
    const usual = this.sheet.scanner.delimiter === SEMICOLON ? ',' : '.';
    if (signs.size > 0 || (written === ',' && usual === '.'))
      this.sheet.refuse('ambiguous-number', `${text} could mean ${small} or ${large}`, suggestion);
    if (written !== usual)
      this.sheet.warnOnce('ambiguous-number', `${text} is read as a decimal, not as ${large}`, suggestion);
    return written;
  }

  /** The decimal signs of the numbers, near the top of the file, that can be read in only one way. */
  private decimalSigns(): Set<Sign> {
    if (this.signs) return this.signs;
    this.signs = new Set();
    const ahead = this.sheet.firstRows();
    for (let cells = 0; cells < SURVEYED_CELLS && ahead.tryNext(); cells += ahead.count) {
      for (const column of this.sheet.usedColumns) {
        const digits = WRITTEN.exec(ahead.text(column))?.[2] ?? '';
        const sign = /[.,]/.test(digits) && !EITHER.test(digits) ? signOf(digits) : undefined;
        if (sign) this.signs.add(sign);
      }
    }
    return this.signs;
  }
}

function signOf(digits: string): Sign | undefined {
  return (['.', ','] as const).find((sign) => FORMS[sign].test(digits));
}
