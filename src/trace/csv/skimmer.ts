import type { AtomScanner, ScannedState } from '../atom-scanner.js';
import { scanNumber } from '../scan-number.js';
import type { Sheet } from './sheet.js';

const [LINE_FEED, RETURN, SPACE, QUOTE, HASH] = [10, 13, 32, 34, 35];
const [ATOM, OTHER] = [2, 3];

/**
 * Reads a row of intervals or events in one pass over its bytes, if it is written as programs write them: a plain atom,
 * plain numbers for times, and no stray spaces. It leaves any other row to `Sheet`, which takes three times as long.
 */
export class Skimmer {
  /** The row's start, and its end if the file has a column for that. */
  readonly times = new Float64Array(2);
  /** For each column: its place in `times`, or ATOM, or OTHER. */
  private readonly roles: Uint8Array;

  constructor(
    private readonly sheet: Sheet,
    private readonly atoms: AtomScanner,
  ) {
    const { titles, roles } = sheet.header;
    this.roles = Uint8Array.from(titles, (_, cell) => [roles.start, roles.end, roles.atom, cell].indexOf(cell));
    sheet.scanner.pad(titles.length);
  }

  /** The state of the next row's atom. Its cells are left in the sheet's scanner. */
  next(): ScannedState | undefined {
    const { roles, atoms, times } = this;
    const { scanner, numbers } = this.sheet;
    const { bytes, delimiter, from: starts, to: ends } = scanner;
    const sign = numbers.quickSign === delimiter ? -1 : numbers.quickSign;
    let state: ScannedState | undefined;
    let at = scanner.position;
    for (let cell = 0; ; cell++, at++) {
      const isQuoted = bytes[at] === QUOTE;
      if (isQuoted) at++;
      const from = (starts[cell] = at);
      const role = roles[cell];
      if (role === ATOM) {
        if (!(state = atoms.atom(at))) return undefined;
        at = atoms.at;
      } else if (role === OTHER) {
        const stop = isQuoted ? QUOTE : delimiter;
        let byte = bytes[at];
        if (byte === HASH || byte === SPACE) return undefined;
        while (byte !== stop && byte >= SPACE) byte = bytes[++at];
        if (bytes[at - 1] === SPACE) return undefined;
      } else {
        at = scanNumber(bytes, at, sign, times, role);
        if (at < 0 || (at - 4 > from && bytes[at - 4] === sign && numbers.mayBeGrouped())) return undefined;
      }
      ends[cell] = at;
      if (isQuoted && bytes[at++] !== QUOTE) return undefined;
      if (cell === roles.length - 1) break;
      if (bytes[at] !== delimiter) return undefined;
    }
    if (bytes[at] === RETURN) at++;
    if (bytes[at] !== LINE_FEED) return undefined;
    scanner.passRow(roles.length, at + 1);
    return state;
  }
}
