import { decodeText, narrowBytes } from '../core/decode.js';
import { fail } from '../core/diagnostic.js';
import { readBytes } from './read.js';
import { writeWhole } from './write.js';

/** Puts `text` in a file, if that still holds `base`. It is written as UTF-8, and keeps its line ends and its mark. */
export function saveSource(path: string, base: string, text: string): void {
  const bytes = readBytes(path);
  if (decodeText(bytes) !== base) {
    fail('newer-version', 'The file has changed on disk since you began to edit it.', {
      suggestion: 'Choose which version to keep.',
    });
  }
  const narrow = Buffer.from(narrowBytes(bytes));
  const mark = narrow.length === bytes.length ? '' : '\ufeff';
  writeWhole(path, mark + (narrow.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text));
}
