import { LeadstoError } from '../../core/diagnostic.js';
import { isUsableNumber } from '../../core/term-table.js';
import type { Sheet } from './sheet.js';

const [MINUS, POINT, ZERO, COMMA, SEMICOLON] = [45, 46, 48, 44, 59];
const POWERS = Array.from({ length: 16 }, (_, i) => Number(`1e${i}`));

/** A plain decimal, or NaN for anything else. */
export function plainNumber(bytes: Uint8Array, from: number, to: number, decimalSign: number = POINT): number {
  const first = bytes[from] === MINUS ? from + 1 : from;
  let [digits, point] = [0, -1];
  for (let at = first; at < to; at++) {
    const digit = bytes[at] - ZERO;
    if (digit >= 0 && digit <= 9) digits = digits * 10 + digit;
    else if (bytes[at] === decimalSign && point < 0 && at > first && at < to - 1) point = at;
    else return NaN;
  }
  if (first >= to || to - first > 40) return NaN;
  // Up to 15 digits, both parts of the division are exact, so its result is the nearest float.
  if (to - first > 15) return longNumber(bytes, from, to, point);
  const size = point < 0 ? digits : digits / POWERS[to - point - 1];
  return first === from ? size : 0 - size;
}

function longNumber(bytes: Uint8Array, from: number, to: number, point: number): number {
  const characters: number[] = [];
  for (let at = from; at < to; at++) characters.push(at === point ? POINT : bytes[at]);
  return Number(String.fromCharCode(...characters)) + 0;
}

type Sign = '.' | ',';

const WRITTEN = /^([-+−–]?)\s?([\d.,'’\s]*\d[.,]?)(?:e([-+−]?\d{1,4}))?\s?(%?)$/i;
/** `1,234` and `1.234` are each either a little over one or over a thousand. */
const EITHER = /^[1-9]\d{0,2}[.,]\d{3}$/;
const FORMS: Record<Sign, RegExp> = {
  '.': /^(\d*|[1-9]\d{0,2}(?:[,'’\s]\d{3})+)(?:\.(\d*))?$/,
  ',': /^(\d*|[1-9]\d{0,2}(?:[.'’\s]\d{3})+)(?:,(\d*))?$/,
};
const SURVEYED_CELLS = 50_000;

/** Reads numbers with a decimal point or comma, with or without groups of thousands. */
export class NumberReader {
  private signs?: Set<Sign>;
  private quickSign = POINT;

  constructor(private readonly sheet: Sheet) {
    const { decimal } = sheet.options;
    if (decimal) this.signs = new Set([decimal === 'point' ? '.' : ',']);
    if (decimal === 'comma') this.quickSign = COMMA;
  }

  /** The number in a cell if it is written plainly, and NaN otherwise. */
  quick(cell: number): number {
    const { bytes, from, to } = this.sheet.scanner;
    const value = plainNumber(bytes, from[cell], to[cell], this.quickSign);
    const mayBeGrouped = bytes[to[cell] - 4] === this.quickSign && !Number.isNaN(value);
    return mayBeGrouped && this.decimalSigns().has(this.quickSign === POINT ? ',' : '.') ? NaN : value;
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
    if (signs.size === 0 && (written === '.' || this.sheet.scanner.delimiter === SEMICOLON)) return written;
    const readings = `${text.replace(',', '.')} or ${text.replace(/[.,]/, '')}`;
    return this.sheet.refuse(
      'ambiguous-number',
      `${text} could mean ${readings}`,
      'Add --decimal point or --decimal comma.',
    );
  }

  /** The decimal signs of the numbers, near the top of the file, that can be read in only one way. */
  private decimalSigns(): Set<Sign> {
    if (this.signs) return this.signs;
    this.signs = new Set();
    const ahead = this.sheet.firstRows();
    try {
      for (let cells = 0; cells < SURVEYED_CELLS && ahead.next(true); cells += ahead.count) {
        for (const column of this.sheet.usedColumns) {
          const digits = WRITTEN.exec(ahead.text(column))?.[2] ?? '';
          const sign = /[.,]/.test(digits) && !EITHER.test(digits) ? signOf(digits) : undefined;
          if (sign) this.signs.add(sign);
        }
      }
    } catch (thrown) {
      // The faulty row is reported when its turn comes.
      if (!(thrown instanceof LeadstoError)) throw thrown;
    }
    return this.signs;
  }
}

function signOf(digits: string): Sign | undefined {
  return (['.', ','] as const).find((sign) => FORMS[sign].test(digits));
}
