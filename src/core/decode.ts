import { fail } from './diagnostic.js';

/** What Windows-1252 has at 0x80 to 0x9f, where Latin-1 has controls. Some versions of Node decode these wrongly. */
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';
const SAMPLE_BYTES = 4096;

let utf8: InstanceType<typeof TextDecoder> | undefined;

/** V8's strings hold a little more than this. */
const LONGEST_TEXT = 500_000_000;

/** The text of a file in UTF-8, UTF-16 or Windows-1252, without a byte order mark, and with `\n` for every line end. */
export function decodeText(bytes: Uint8Array): string {
  const wide = utf16Encoding(bytes);
  if (bytes.length > LONGEST_TEXT * (wide ? 2 : 1)) {
    const suggestion = 'Split it. A trace of this size can be a .jsonl or a .csv file.';
    fail('file-too-large', `A model or a .tr file can be no larger than ${LONGEST_TEXT / 1e6} MB.`, { suggestion });
  }
  const text = wide ? new TextDecoder(wide).decode(bytes) : decodeNarrow(withoutMark(bytes));
  return text.includes('\r') ? text.replace(/\r\r\n|\r\n?/g, '\n') : text;
}

/** A file as bytes in which ASCII stands for itself, for readers that scan bytes. `decodeNarrow` reads parts of it. */
export function narrowBytes(bytes: Uint8Array): Uint8Array {
  const wide = utf16Encoding(bytes);
  if (!wide) return withoutMark(bytes);
  const decoder = new TextDecoder(wide);
  const encoder = new TextEncoder();
  const narrow = new Uint8Array(Math.ceil(bytes.length * 1.5) + 3);
  let length = 0;
  // In pieces, because the whole may be longer than a string can be.
  for (let at = 0; at < bytes.length; at += 1 << 24) {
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
    const latin = new TextDecoder('latin1').decode(bytes);
    return latin.replace(/[\x80-\x9f]/g, (character) => WINDOWS_1252[character.charCodeAt(0) - 0x80]);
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

function withoutMark(bytes: Uint8Array): Uint8Array {
  let at = 0;
  while (bytes[at] === 0xef && bytes[at + 1] === 0xbb && bytes[at + 2] === 0xbf) at += 3;
  return bytes.subarray(at);
}
