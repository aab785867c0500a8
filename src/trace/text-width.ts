import stringWidth from 'string-width';

/** The columns that a text takes in a terminal. */
export function columnsOf(text: string): number {
  // string-width takes 70 ms to load and start, so Latin letters, which are one column each, go without it.
  return /^[ -~\u00ae-\u02af…±]*$/.test(text) ? text.length : stringWidth(text);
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
