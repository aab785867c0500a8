import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fail } from '../core/diagnostic.js';
import { nearest } from '../core/suggest.js';

const CAUSES: Record<string, string> = {
  EACCES: 'permission is denied',
  EPERM: 'permission is denied, or another program has it open',
  EBUSY: 'another program has it open',
  EISDIR: 'it is a folder',
  ENOTDIR: 'a part of its path is not a folder',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'it would be larger than the system allows',
  EROFS: 'the disk is read-only',
  ENAMETOOLONG: 'its name is too long',
  ELOOP: 'its links go round in a circle',
  EMFILE: 'too many files are open',
};

/** `ENOENT` and its like, or the empty string. */
export function errorCode(thrown: unknown): string {
  return (thrown as NodeJS.ErrnoException | undefined)?.code ?? '';
}

/** Throws the system's error as a diagnostic, and any other as it is. */
export function failToRead(path: string, thrown: unknown): never {
  if (errorCode(thrown) !== 'ENOENT') fail('cannot-read', `Cannot read ${path}: ${causeOf(thrown)}.`);
  fail('missing-file', `There is no file ${path}.`, { suggestion: suggestPath(path) });
}

/** Throws the system's error as a diagnostic, and any other as it is. */
export function failToWrite(path: string, thrown: unknown): never {
  if (errorCode(thrown) !== 'ENOENT') fail('cannot-write', `Cannot write ${path}: ${causeOf(thrown)}.`);
  fail('missing-folder', `Cannot write ${path}: there is no folder ${dirname(path)}.`, {
    suggestion: suggestPath(dirname(path)) ?? 'Make the folder first.',
  });
}

function causeOf(thrown: unknown): string {
  if (!(thrown instanceof Error) || !(errorCode(thrown) in CAUSES || 'syscall' in thrown)) throw thrown;
  return CAUSES[errorCode(thrown)] ?? thrown.message;
}

function suggestPath(path: string): string | undefined {
  const [folder, name] = [dirname(path), basename(path)];
  if (!existsSync(folder)) return `There is no folder ${folder} either.`;
  try {
    const names = readdirSync(folder);
    const found = names.find((other) => other.startsWith(`${name}.`)) ?? nearest(name, names);
    return found && `Did you mean ${join(folder, found)}?`;
  } catch {
    // A folder that cannot be listed only costs the suggestion.
    return undefined;
  }
}

/** For housekeeping whose failure changes nothing. */
export function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
