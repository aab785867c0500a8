import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { fail } from '../core/diagnostic.js';
import { DEFAULT_LIMITS, raiseLimit, type Limits } from '../core/limits.js';
import { failToRead } from './file-errors.js';

const MEGABYTE = 1_000_000;
const PIECE = 1 << 22;
const LARGEST_READ = 1 << 30;

/** A file's bytes, within the limit on its size. */
export function readBytes(path: string, limits: Partial<Limits> = {}): Buffer {
  try {
    const descriptor = openSync(path, 'r');
    try {
      return readToEnd(path, descriptor, limits);
    } finally {
      closeSync(descriptor);
    }
  } catch (thrown) {
    failToRead(path, thrown);
  }
}

/** A file's bytes a piece at a time, within the limit on its size. */
export function* readPieces(path: string, limits: Partial<Limits> = {}): Generator<Buffer> {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, 'r');
    const { size } = fstatSync(descriptor);
    for (let length = 0; ;) {
      checkSize(path, Math.max(size, length), limits);
      const piece = Buffer.allocUnsafe(length < size ? Math.min(size - length, PIECE) : 4096);
      const count = readSync(descriptor, piece);
      if (count === 0) return;
      length += count;
      yield piece.subarray(0, count);
    }
  } catch (thrown) {
    failToRead(path, thrown);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function checkSize(path: string, size: number, { fileSize = DEFAULT_LIMITS.fileSize }: Partial<Limits>): void {
  if (size <= fileSize * MEGABYTE) return;
  fail('file-too-large', `The file is larger than the limit of ${fileSize} MB.`, {
    file: path,
    suggestion: raiseLimit('fileSize'),
  });
}

/** A pipe does not know its size, so the limit is checked as the bytes arrive too. */
function readToEnd(path: string, descriptor: number, limits: Partial<Limits>): Buffer {
  const { size } = fstatSync(descriptor);
  checkSize(path, size, limits);
  let bytes = Buffer.allocUnsafeSlow(size + 1);
  for (let length = 0; ;) {
    if (length === bytes.length) bytes = Buffer.concat([bytes], 2 * length + 65_536);
    const count = readSync(descriptor, bytes, length, Math.min(bytes.length - length, LARGEST_READ), null);
    if (count === 0) return bytes.subarray(0, length);
    checkSize(path, (length += count), limits);
  }
}
