import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { fail } from '../core/diagnostic.js';
import { DEFAULT_LIMITS, raiseLimit, type Limits } from '../core/limits.js';
import { failToRead } from './file-errors.js';

const MEGABYTE = 1_000_000;
const LARGEST_READ = 1 << 30;

/** A file's bytes, within the limit on its size. */
export function readBytes(path: string, limits: Partial<Limits> = {}): Buffer {
  try {
    const descriptor = openSync(path, 'r');
    try {
      return readToEnd(path, descriptor, limits.fileSize ?? DEFAULT_LIMITS.fileSize);
    } finally {
      closeSync(descriptor);
    }
  } catch (thrown) {
    failToRead(path, thrown);
  }
}

/** A pipe does not know its size, so the limit is checked as the bytes arrive too. */
function readToEnd(path: string, descriptor: number, megabytes: number): Buffer {
  const checkSize = (size: number): void => {
    if (size <= megabytes * MEGABYTE) return;
    fail('file-too-large', `The file is larger than the limit of ${megabytes} MB.`, {
      file: path,
      suggestion: raiseLimit('fileSize'),
    });
  };
  const { size } = fstatSync(descriptor);
  checkSize(size);
  let bytes = Buffer.allocUnsafeSlow(size + 1);
  for (let length = 0; ;) {
    if (length === bytes.length) bytes = Buffer.concat([bytes], 2 * length + 65_536);
    const count = readSync(descriptor, bytes, length, Math.min(bytes.length - length, LARGEST_READ), null);
    if (count === 0) return bytes.subarray(0, length);
    checkSize((length += count));
  }
}
