// Helpers for the wording of messages and reports.

/** `1 rule`, `12,000 rules` */
export function counted(count: number, singular: string, plural: string = `${singular}s`): string {
  // toLocaleString would load the locale data, which takes longer than a small run.
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${count === 1 ? singular : plural}`;
}

/** As `counted`, but `no rules` for 0. */
export function countedOrNo(count: number, singular: string): string {
  return count === 0 ? `no ${singular}s` : counted(count, singular);
}

/** A user's text without the control characters that would move a terminal's cursor. */
export function printable(text: string): string {
  return text.replace(/[^ -~\u00a0-\uffff]/g, ' ');
}

/** A user's text, fit to be shown in a message. */
export function shortened(text: string, longest: number = 60): string {
  return printable(text.length > longest ? `${text.slice(0, longest - 3)}...` : text).trim();
}

/** `a, b, c, ...` */
export function abridgedList(items: readonly string[], most: number = 8): string {
  return [...items.slice(0, most).map((item) => shortened(item)), ...(items.length > most ? ['...'] : [])].join(', ');
}

/** `a, b and c` */
export function listed(names: readonly string[], most: number = 8): string {
  const shown = names.length > most ? [...names.slice(0, most - 1), `${names.length - most + 1} more`] : names;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : shown.join('');
}

/** Breaks a text at spaces into lines of at most `width` characters. A longer word has a line of its own. */
export function wrapWords(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(' ')) {
    if (lines.length > 0 && lines[lines.length - 1].length + word.length < width) lines[lines.length - 1] += ` ${word}`;
    else lines.push(word);
  }
  return lines;
}

const ENTITIES: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** With entities for the signs that are markup in XML and HTML. */
export function withEntities(text: string): string {
  return text.replace(/[&<>"]/g, (sign) => ENTITIES[sign]);
}
