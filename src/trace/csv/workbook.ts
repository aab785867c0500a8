// read-excel-file gives only promises, and traces and models are read synchronously. So this file calls the two
// libraries that it is built on.
import { unzipSync } from 'fflate/browser';
import { Parser } from 'saxen';
import { decodeText } from '../../core/decode.js';
import { fail, LeadstoError, warning } from '../../core/diagnostic.js';
import { DEFAULT_LIMITS, raiseLimit } from '../../core/limits.js';
import { didYouMean } from '../../core/suggest.js';
import { abridgedList, shortened } from '../../core/text.js';
import type { TraceReadOptions } from '../options.js';
import { DAY } from './moments.js';
import { csvOf } from './reshape.js';

type Attributes = Record<string, string>;
/** Called where an element closes. Names have no prefix, and `text` is what the element holds itself. */
type Visit = (
  name: string,
  attributes: Attributes,
  text: string,
  parent: { name: string; attributes: Attributes },
) => void;
type Format = 'date' | 'clock' | 'minutes' | undefined;

/** The days from a workbook's day 0 to the start of 1970. */
const EPOCHS = { usual: 25_569, from1904: 24_107 };
/** A sheet is made into one string. */
const MOST_CELLS = 100_000_000;

export interface WorkbookSheet {
  /** The sheet as CSV, whose lines are its rows. Dates and times are in ISO form. */
  readonly bytes: Uint8Array;
  readonly name: string;
  /** The names of all the sheets that are not hidden. */
  readonly names: readonly string[];
}

/** The sheet that the options name, by name or by position, or else the first that holds anything. */
export function readWorkbook(bytes: Uint8Array, file: string, options: TraceReadOptions): WorkbookSheet {
  try {
    return new Workbook(bytes, file, options).read();
  } catch (thrown) {
    if (thrown instanceof LeadstoError) throw thrown;
    const suggestion = 'If it has a password or an older format, save it again as .xlsx or .csv.';
    return fail('not-a-workbook', 'this is no .xlsx workbook, or it is damaged', { file, suggestion });
  }
}

class Workbook {
  private readonly sheets: { name: string; id: string; isHidden: boolean }[] = [];
  private readonly paths = new Map<string, string>();
  private readonly strings: string[] = [];
  /** By the number of the style. */
  private readonly formats: Format[] = [];
  private epoch = EPOCHS.usual;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly file: string,
    private readonly options: TraceReadOptions,
  ) {
    this.walk('xl/_rels/workbook.xml.rels', (name, { Id, Type, Target }) => {
      if (name !== 'Relationship') return;
      const path = Target.startsWith('/') ? Target.slice(1) : `xl/${Target}`;
      this.paths.set(Id, path).set(Type.replace(/.*\//, ''), path);
    });
    this.walk('xl/workbook.xml', (name, { id, state = 'visible', date1904, name: title }) => {
      if (name === 'sheet') this.sheets.push({ name: title, id, isHidden: state !== 'visible' });
      if (name === 'workbookPr' && /^(1|true)$/.test(date1904)) this.epoch = EPOCHS.from1904;
    });
    let text = '';
    this.walk(this.paths.get('sharedStrings'), (name, _, own, parent) => {
      // rPh holds how a Japanese text is pronounced.
      if (name === 't' && parent.name !== 'rPh') text += own;
      if (name !== 'si') return;
      this.strings.push(text);
      text = '';
    });
    const codes = new Map<string, string>();
    this.walk(this.paths.get('styles'), (name, { numFmtId, formatCode }, _, parent) => {
      if (parent.name === 'numFmts') codes.set(numFmtId, formatCode);
      if (name === 'xf' && parent.name === 'cellXfs')
        this.formats.push(formatOf(Number(numFmtId), codes.get(numFmtId)));
    });
  }

  read(): WorkbookSheet {
    const { file, sheets } = this;
    const { sheet: wanted, onWarning } = this.options;
    const visible = sheets.filter(({ isHidden }) => !isHidden);
    const names = visible.map(({ name }) => name);
    const named =
      sheets.find(({ name }) => name.toLowerCase() === String(wanted).toLowerCase()) ?? visible[Number(wanted) - 1];
    if (wanted !== undefined && !named) {
      const suggestion = didYouMean(String(wanted), names) ?? `Its sheets are ${abridgedList(names)}.`;
      fail('unknown-sheet', `the workbook has no sheet ${shortened(String(wanted))}`, { file, suggestion });
    }
    for (const { name, id } of wanted === undefined ? visible : [named]) {
      const rows = this.rowsOf(id);
      if (rows.length === 0) continue;
      if (wanted === undefined && names.length > 1) {
        const message = `only the sheet ${shortened(name)} is read, of ${abridgedList(names)}`;
        onWarning?.(warning('several-sheets', message, { file, suggestion: 'Choose one with --sheet NAME.' }));
      }
      return { bytes: csvOf(rows), name, names };
    }
    return fail('empty-file', `the ${wanted === undefined ? 'workbook' : 'sheet'} is empty`, { file });
  }

  private rowsOf(id: string): string[][] {
    const { file, options } = this;
    const rows: string[][] = [];
    let [row, column, width] = [0, 0, 0];
    let value: string | undefined;
    let [hasFormula, isWarned] = [false, false];
    this.walk(this.paths.get(id), (name, { r, t, s, ref }, text, parent) => {
      if (name === 'v' || (name === 't' && parent.name !== 'rPh')) value = (value ?? '') + text;
      else if (name === 'f') hasFormula = true;
      else if (name === 'row') [row, column] = [Number(r ?? row + 1), 0];
      else if (name === 'mergeCell') fillDown(rows, ref);
      if (name !== 'c') return;
      [row, column] = r ? placeOf(r) : [Number(parent.attributes.r ?? row + 1) - 1, column];
      if (value) {
        (rows[row] ??= [])[column] = this.textOf(value, t, this.formats[Number(s ?? 0)]);
        width = Math.max(width, column + 1);
      } else if (hasFormula && t !== 'str' && !isWarned) {
        const message = `row ${row + 1}: a formula has no stored result, so its cell is read as empty`;
        const suggestion = 'Open the workbook in a spreadsheet, and save it.';
        options.onWarning?.(warning('uncomputed-formula', message, { file, line: row + 1, suggestion }));
        isWarned = true;
      }
      [value, hasFormula, column] = [undefined, false, column + 1];
    });
    if (rows.length * width > MOST_CELLS)
      fail('file-too-large', `the sheet has ${rows.length} rows of ${width} cells`, {
        file,
        suggestion: 'Save it as .csv.',
      });
    return Array.from(rows, (cells = []) => Object.assign(cells, { length: width }));
  }

  private textOf(value: string, type: string = 'n', format: Format): string {
    if (type === 'b') return String(value === '1');
    if (type !== 'n') {
      const text = type === 's' ? this.strings[Number(value)] : value;
      const unescaped = text.replace(/_x([\da-f]{4})_/gi, (_, code) => String.fromCharCode(parseInt(code, 16)));
      return unescaped.replace(/[\r\n]+/g, ' ');
    }
    const days = Number(value);
    if (!format || days < 0) return String(days);
    const milliseconds = Math.round(days * DAY * 1000);
    const date = new Date(milliseconds - this.epoch * DAY * 1000).toJSON()?.replace(/(\.000)?Z/, '');
    // A time of day that is hidden behind a date's format, or the reverse, is still in the cell.
    if (days >= (format === 'date' ? 1 : 10_000)) return date?.replace('T00:00:00', '') ?? value;
    // Without hours, so that a clock which had wrapped before it reached the workbook is noticed.
    if (format === 'minutes' && milliseconds < 3_600_000) return date.slice(14).replace(/:\d\d$/, '$&.0');
    return `${Math.floor(milliseconds / 3_600_000)}${date.slice(13)}`;
  }

  /** Visits the elements of a file in the archive, if it is there. */
  private walk(path: string | undefined, visit: Visit): void {
    if (path === undefined) return;
    const megabytes = this.options.limits?.fileSize ?? DEFAULT_LIMITS.fileSize;
    const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean => {
      if (name !== path || originalSize <= megabytes * 1e6) return name === path;
      const message = `unpacked, the workbook is larger than the limit of ${megabytes} MB`;
      return fail('file-too-large', message, { file: this.file, suggestion: raiseLimit('fileSize') });
    };
    const open = [{ name: '', attributes: {} as Attributes }];
    const local = (name: string): string => name.slice(name.indexOf(':') + 1);
    let text = '';
    new Parser()
      .on('openTag', (name, attributesOf, decode) => {
        const attributes: Attributes = {};
        for (const [key, value] of Object.entries(attributesOf())) attributes[local(key)] = decode(value);
        open.push({ name: local(name), attributes });
        text = '';
      })
      .on('text', (piece, decode) => (text += decode(piece)))
      .on('closeTag', () => {
        const { name, attributes } = open.pop() as (typeof open)[number];
        visit(name, attributes, text, open[open.length - 1]);
      })
      .parse(decodeText(unzipSync(this.bytes, { filter })[path]));
  }
}

/** The formats that every workbook has are known by their numbers. */
function formatOf(id: number, code: string | undefined): Format {
  if (code === undefined) {
    if (id === 45 || id === 47) return 'minutes';
    if ((id >= 18 && id <= 21) || id === 46) return 'clock';
    return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? 'date' : undefined;
  }
  const letters = code.replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general/gi, '');
  if (/[yd]|mmm/i.test(letters)) return 'date';
  return /h/i.test(letters) ? 'clock' : /[ms]/i.test(letters) ? 'minutes' : undefined;
}

/** `B3` is row 2 and column 1, counted from 0. */
function placeOf(address: string): [row: number, column: number] {
  const [, letters, digits] = /^([A-Z]{1,3})(\d{1,7})$/.exec(address) as RegExpExecArray;
  return [Number(digits) - 1, [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1];
}

/** A cell that is merged over several rows, as a participant's name may be, stands in each. */
function fillDown(rows: string[][], range: string): void {
  const corners = range.split(':').map(placeOf);
  const [[top, column], [bottom]] = [corners[0], corners[corners.length - 1]];
  for (let row = top + 1; row <= bottom && row < rows.length; row++)
    if (rows[row]) rows[row][column] = rows[top]?.[column];
}
