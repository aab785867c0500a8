import {
  accessSync,
  closeSync,
  constants,
  fchmodSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fail } from '../core/diagnostic.js';
import { failToWrite } from './file-errors.js';
import { interruptibly } from './interrupt.js';

export type Content = string | Uint8Array | Iterable<string | Uint8Array>;

/** Small pieces of text are gathered up to this length, to save on system calls. */
const BATCH_LENGTH = 1 << 16;

/** Writes a file whole or not at all: after an error, a full disk or Ctrl-C, an earlier file is as it was. */
export function writeWhole(path: string, content: Content): void {
  try {
    const earlier = statSync(path, { throwIfNoEntry: false });
    // A device or a named pipe cannot be replaced.
    if (earlier && !earlier.isFile()) return writeThrough(path, content);
    if (earlier) accessSync(path, constants.W_OK);
    replace(earlier ? realpathSync(path) : path, content, earlier?.mode);
  } catch (thrown) {
    failToWrite(path, thrown);
  }
}

/** Refuses, before any long work, an output that cannot be written or that is one of the inputs. */
export function checkOutput(path: string, inputs: readonly string[] = []): void {
  try {
    const earlier = statSync(path, { throwIfNoEntry: false });
    if (earlier?.isDirectory()) fail('cannot-write', `Cannot write ${path}: it is a folder.`);
    accessSync(earlier ? path : dirname(path), constants.W_OK);
  } catch (thrown) {
    failToWrite(path, thrown);
  }
  if (inputs.some((input) => isSameFile(input, path))) {
    fail('output-is-input', `${path} is an input, and writing it would destroy it.`, {
      suggestion: 'Give the output another name.',
    });
  }
}

function isSameFile(a: string, b: string): boolean {
  try {
    const [first, second] = [a, b].map((path) => statSync(path, { bigint: true }));
    return first.isFile() && first.dev === second.dev && first.ino === second.ino;
  } catch {
    return false;
  }
}

function replace(path: string, content: Content, mode?: number): void {
  // Beside the file, since a rename is only atomic within one disk. Machines that share a disk may share a process id.
  const draft = join(dirname(path), `.${basename(path).slice(0, 60)}.${Math.random().toString(36).slice(2)}.tmp`);
  try {
    writeThrough(draft, content, mode);
    renameSync(draft, path);
  } catch (thrown) {
    rmSync(draft, { force: true });
    throw thrown;
  }
}

function writeThrough(path: string, content: Content, mode?: number): void {
  const descriptor = openSync(path, 'w');
  try {
    if (mode !== undefined) fchmodSync(descriptor, mode);
    interruptibly(() => {
      for (const bytes of batches(content)) {
        for (let done = 0; done < bytes.length;) done += writeSync(descriptor, bytes, done);
      }
    });
  } finally {
    closeSync(descriptor);
  }
}

function* batches(content: Content): Generator<Uint8Array> {
  let text = '';
  for (const piece of typeof content === 'string' || content instanceof Uint8Array ? [content] : content) {
    if (typeof piece === 'string') text += piece;
    if (typeof piece === 'string' && text.length < BATCH_LENGTH) continue;
    yield Buffer.from(text);
    text = '';
    if (typeof piece !== 'string') yield piece;
  }
  yield Buffer.from(text);
}
