/** A spreadsheet takes a cell that starts like this for a formula. Earlier guards count, so that one can be undone. */
const FORMULA = /^'*(\s*[=+\-@＝＋－＠]|[\t\r])/;
const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

/** Text as a CSV cell that no spreadsheet will run: `=1+1` becomes `'=1+1`. A negative number stays a number. */
export function textCell(text: string): string {
  return FORMULA.test(text) && !NUMBER.test(text) ? `'${text}` : text;
}

/** The text that `textCell` was given. */
export function textOfCell(cell: string): string {
  return cell.startsWith("'") && textCell(cell.slice(1)) === cell ? cell.slice(1) : cell;
}

/** Excel reads UTF-8 only after a byte order mark, which older versions of R show: so only files that need one get it. */
export function markFor(texts: Iterable<string>): string {
  for (const text of texts) if (/[\u0080-\uffff]/.test(text)) return '\ufeff';
  return '';
}
