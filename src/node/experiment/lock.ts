import { readFileSync, rmdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Shard } from '../../experiment/schedule.js';
import { attempt, errorCode, failToWrite } from '../file-errors.js';
import { LAYOUT, makeFolder, namesIn } from './layout.js';

/** `whole` shuts out every shard. Otherwise a scope only shuts out itself. */
export type Scope = 'whole' | 'setup' | 'submit' | Shard;

const HEARTBEAT_MILLISECONDS = 2000;
/** The lock of a process on another machine, or of one whose id has been given out again, lapses after this long. */
const STALE_MILLISECONDS = 30_000;

const HOST = hostname().replace(/[^\w-]/g, '_');

/** Waits, and throws the signal's own reason if it is aborted meanwhile. */
export function sleep(milliseconds: number, signal?: AbortSignal): Promise<void> {
  return setTimeout(milliseconds, undefined, { signal }).catch(() => signal?.throwIfAborted());
}

/** Tells this command's files from those of any other, on any machine that shares the folder. */
export function uniqueName(): string {
  return `${HOST}.${process.pid}.${Math.random().toString(36).slice(2)}`;
}

/**
 * Each command announces itself with a file of its own and then looks for rivals, backing off if there is one. Of two
 * that come together at least one sees the other, and no one ever has to take over a dead command's file.
 */
export async function withLock<Result>(
  folder: string,
  scope: Scope,
  { onWait, signal }: { readonly onWait?: (rival: string) => void; readonly signal?: AbortSignal },
  work: () => Result | Promise<Result>,
): Promise<Result> {
  const place = join(folder, LAYOUT.work);
  const name = `${typeof scope === 'string' ? scope : `shard-${scope.index}-of-${scope.count}`}.${uniqueName()}.lock`;
  for (let tries = 1; ; tries++) {
    announce(place, name);
    const rival = findRival(place, name);
    if (!rival) break;
    rmSync(join(place, name), { force: true });
    if (tries === 5) onWait?.(`process ${rival.split('.')[2]} on ${rival.split('.')[1]}`);
    await sleep(20 + Math.random() * Math.min(40 * tries, 500), signal);
  }
  const heartbeat = setInterval(() => attempt(() => announce(place, name)), HEARTBEAT_MILLISECONDS);
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    rmSync(join(place, name), { force: true });
    attempt(() => rmdirSync(place));
  }
}

function announce(place: string, name: string): void {
  makeFolder(place);
  try {
    writeFileSync(join(place, name), 'running\n');
  } catch (thrown) {
    // A command that was just leaving took the empty folder with it.
    if (errorCode(thrown) === 'ENOENT') announce(place, name);
    else failToWrite(place, thrown);
  }
}

function findRival(place: string, own: string): string | undefined {
  // The disk's own clock, since those of a cluster's machines may differ.
  const now = statSync(join(place, own)).mtimeMs;
  const scope = own.split('.')[0];
  return namesIn(place).find((name) => {
    const [other, host, pid] = name.split('.');
    if (name === own || !name.endsWith('.lock') || (scope !== 'whole' && !excludes(scope, other))) return false;
    const touched = statSync(join(place, name), { throwIfNoEntry: false })?.mtimeMs ?? -Infinity;
    if (now - touched < STALE_MILLISECONDS && (host !== HOST || isAlive(Number(pid)))) return excludes(scope, other);
    rmSync(join(place, name), { force: true });
    return false;
  });
}

function excludes(a: string, b: string): boolean {
  return a === b || ([a, b].includes('whole') && [a, b].some((scope) => scope.startsWith('shard')));
}

function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch (thrown) {
    return errorCode(thrown) === 'EPERM';
  }
  // A killed process answers until its parent has collected it. Linux tells which it is.
  return !/\) Z /.test(attempt(() => readFileSync(`/proc/${pid}/stat`, 'utf8')) ?? '');
}
