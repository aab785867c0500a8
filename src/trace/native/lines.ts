import { decodeNarrow, decodeText, utf16Encoding } from '../../core/decode.js';

const [LINE_FEED, RETURN] = [10, 13];

/** The lines of a file that arrives in pieces. Each is decoded by itself, so the file is never held whole. */
export function* linesOf(pieces: Iterable<Uint8Array>): Generator<string> {
  let held: Uint8Array[] = [];
  let lineEnd: number | undefined;
  let isWide: boolean | undefined;
  for (const piece of pieces) {
    // UTF-16, which only a shell's redirection makes of a trace, is left until it has all come.
    isWide ??= utf16Encoding(piece) !== undefined;
    lineEnd ??= piece.includes(LINE_FEED) || !piece.includes(RETURN) ? LINE_FEED : RETURN;
    let from = 0;
    for (let to = isWide ? -1 : piece.indexOf(lineEnd); to >= 0; to = piece.indexOf(lineEnd, from)) {
      yield decodeNarrow(joined([...held, piece.subarray(from, to)]));
      [held, from] = [[], to + 1];
    }
    held.push(piece.subarray(from));
  }
  if (isWide) yield* decodeText(joined(held)).split('\n');
  else if (held.some(({ length }) => length > 0)) yield decodeNarrow(joined(held));
}

export function joined(pieces: readonly Uint8Array[]): Uint8Array {
  if (pieces.length === 1) return pieces[0];
  const whole = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}
