/** Hangul, kana, ideographs, full-width forms and emoji. */
const WIDE =
  /[\u1100-\u115f\u2e80-\u303e\u3041-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff01-\uff60\uffe0-\uffe6\u{1f300}-\u{1faff}\u{20000}-\u{3fffd}]/u;

let invisible: RegExp | undefined;

/** The columns that a text takes in a terminal. */
export function columnsOf(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  // Built on demand: Unicode classes are slow to compile, and most runs never need them.
  invisible ??= new RegExp('[\\p{Mn}\\p{Me}\\p{Cf}]', 'gu');
  return [...text.replace(invisible, '')].reduce((count, character) => count + (WIDE.test(character) ? 2 : 1), 0);
}

/** The middle goes, since the atoms of one state differ at their ends. */
export function abridged(text: string, width: number): string {
  if (columnsOf(text) <= width) return text;
  const characters = [...text];
  for (let kept = Math.min(width - 1, characters.length); ; kept--) {
    const head = Math.ceil(kept / 2);
    const short = [...characters.slice(0, head), '…', ...characters.slice(characters.length - kept + head)].join('');
    if (kept <= 0 || columnsOf(short) <= width) return short;
  }
}
