import {
  accessSync,
  closeSync,
  constants,
  fchmodSync,
  fsyncSync,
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
import { heedSignals, postponeSignals } from './interrupt.js';

export type Content = string | Uint8Array | Iterable<string | Uint8Array>;

/** Small pieces of text are gathered up to this length, to save on system calls. */
const BATCH_LENGTH = 1 << 16;

/** Long writing looks for signals about this often. */
const HEED_MILLISECONDS = 20;

/**
 * Writes a file whole or not at all: after an error or a full disk, an earlier file is as it was. A signal waits until
 * it is done. With `flush`, the bytes reach the disk before they get the file's name.
 */
export function writeWhole(path: string, content: Content, { flush = false } = {}): void {
  postponeSignals();
  for (const steps = writeInSteps(path, content, flush); !steps.next().done;);
}

/** `writeWhole` for content that takes long to make. After `signal` has aborted it, an earlier file is as it was. */
export async function writeWholeAsync(path: string, content: Content, signal?: AbortSignal): Promise<void> {
  const steps = writeInSteps(path, content, false);
  try {
    for (let heeded = Date.now(); !steps.next().done;) {
      if (Date.now() - heeded < HEED_MILLISECONDS) continue;
      await heedSignals(signal);
      heeded = Date.now();
    }
  } finally {
    steps.return();
  }
}

/** The name of the file that a draft was to become, if it is the name of a draft. */
export function draftedName(name: string): string | undefined {
  return /^\.(.+)\.\w+\.tmp$/.exec(name)?.[1];
}

function* writeInSteps(path: string, content: Content, flush: boolean): Generator<void, void> {
  try {
    const earlier = statSync(path, { throwIfNoEntry: false });
    // A device or a named pipe cannot be replaced.
    if (earlier && !earlier.isFile()) return yield* writeThrough(path, content, false);
    if (earlier) accessSync(path, constants.W_OK);
    yield* replace(earlier ? realpathSync(path) : path, content, flush, earlier?.mode);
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

function* replace(path: string, content: Content, flush: boolean, mode?: number): Generator<void, void> {
  // Beside the file, since a rename is only atomic within one disk. Machines that share a disk may share a process id.
  const draft = join(dirname(path), `.${basename(path).slice(0, 60)}.${Math.random().toString(36).slice(2)}.tmp`);
  let isInPlace = false;
  try {
    yield* writeThrough(draft, content, flush, mode);
    renameSync(draft, path);
    isInPlace = true;
  } finally {
    if (!isInPlace) rmSync(draft, { force: true });
  }
}

function* writeThrough(path: string, content: Content, flush: boolean, mode?: number): Generator<void, void> {
  const descriptor = openSync(path, 'w');
  try {
    if (mode !== undefined) fchmodSync(descriptor, mode);
    for (const bytes of batches(content)) {
      for (let done = 0; done < bytes.length;) done += writeSync(descriptor, bytes, done);
      yield;
    }
    if (flush) fsyncSync(descriptor);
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
