import { warning } from '../../core/diagnostic.js';
import { formatName } from '../../core/term.js';
import { shortened } from '../../core/text.js';
import type { Sheet } from './sheet.js';
import { truthOfWord } from './words.js';

/** `Cloudy` and `cloudy` are two names, but in a file that people typed they are more often one name and a slip. */
export function warnOfLookalikes({ options, scanner }: Sheet, names: readonly string[]): void {
  const pair = lookalikesIn(names)?.map((name) => shortened(formatName(name)));
  if (!pair) return;
  const message = `${pair[0]} and ${pair[1]} are read as two different names`;
  const suggestion = 'If they are one, write it in one way throughout.';
  options.onWarning?.(warning('similar-names', message, { file: scanner.file, suggestion }));
}

function lookalikesIn(names: readonly string[]): [string, string] | undefined {
  if (names.every((name) => /^[a-z\d]+$/.test(name))) return undefined;
  const byLook = new Map<string, string>();
  for (const name of names) {
    const look = name.normalize('NFKC').toLowerCase().replace(/\.$/, '').replaceAll(' ', '_');
    const other = byLook.get(look);
    if (other !== undefined && truthOfWord(name) === undefined) return [other, name];
    byLook.set(look, name);
  }
  return undefined;
}
