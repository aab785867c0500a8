// No library reads unmarked UTF-16 and Windows-1252 as well as UTF-8 without slowing a small run: see "Encodings" in
// docs/architecture.md. So this file picks the encoding, and TextDecoder does the rest.
import { fail } from './diagnostic.js';

const SAMPLE_BYTES = 4096;
/** V8's strings hold a little more than this. */
const LONGEST_TEXT = 500_000_000;

let utf8: InstanceType<typeof TextDecoder> | undefined;

/** The text of a file in UTF-8, UTF-16 or Windows-1252, without a byte order mark, and with `\n` for every line end. */
export function decodeText(bytes: Uint8Array): string {
  const narrow = narrowBytes(bytes);
  if (narrow.length > LONGEST_TEXT) {
    const suggestion = 'Split it. A trace of this size can be a .jsonl or a .csv file.';
    fail('file-too-large', `A model or a .tr file can be no larger than ${LONGEST_TEXT / 1e6} MB.`, { suggestion });
  }
  const text = decodeNarrow(narrow);
  return text.includes('\r') ? text.replace(/\r\r\n|\r\n?/g, '\n') : text;
}

/** A file as bytes in which ASCII stands for itself, for readers that scan bytes. `decodeNarrow` reads parts of it. */
export function narrowBytes(bytes: Uint8Array): Uint8Array {
  const wide = utf16Encoding(bytes);
  let at = 0;
  while (bytes[at] === 0xef && bytes[at + 1] === 0xbb && bytes[at + 2] === 0xbf) at += 3;
  if (!wide) return bytes.subarray(at);
  const [decoder, encoder] = [new TextDecoder(wide), new TextEncoder()];
  const narrow = new Uint8Array(Math.ceil(bytes.length * 1.5) + 3);
  let length = 0;
  // In pieces, because the whole may be longer than a string can be.
  for (at = 0; at < bytes.length; at += 1 << 24) {
    const piece = decoder.decode(bytes.subarray(at, at + (1 << 24)), { stream: true });
    length += encoder.encodeInto(piece, narrow.subarray(length)).written;
  }
  return narrow.subarray(0, length);
}

/** UTF-8 if the bytes are valid as such, and Windows-1252 otherwise. */
export function decodeNarrow(bytes: Uint8Array): string {
  try {
    return (utf8 ??= new TextDecoder('utf-8', { fatal: true })).decode(bytes);
  } catch (fault) {
    if (!(fault instanceof TypeError)) throw fault;
    // Unless it streams, Node 20 decodes this as Latin-1, which lacks the euro sign and curly quotes.
    return new TextDecoder('windows-1252').decode(bytes, { stream: true });
  }
}

/** Without a mark, UTF-16 shows in the zero bytes of its ASCII characters, which all fall on one side. */
export function utf16Encoding(bytes: Uint8Array): 'utf-16le' | 'utf-16be' | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  const length = Math.min(bytes.length, SAMPLE_BYTES);
  const zeros = [0, 0];
  for (let at = 0; at < length; at++) if (bytes[at] === 0) zeros[at % 2]++;
  const [even, odd] = zeros;
  if (odd > length / 16 && odd > 4 * even) return 'utf-16le';
  return even > length / 16 && even > 4 * odd ? 'utf-16be' : undefined;
}
