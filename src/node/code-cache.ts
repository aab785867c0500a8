import { accessSync, constants, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import type { writeWhole } from './write.js';

/** The bundle lends its writer, so that the launcher stays small. */
export interface Bundle {
  readonly writeWhole: typeof writeWhole;
}

/**
 * Loads a bundle with the bytecode that an earlier run left beside it under some name. Compiling the parser and the engine
 * takes longer than running a small model. A cache that is missing, stale, cut short or unwritable only costs that time.
 */
export function loadWithCache(path: string, cacheName: string, whenWarm: (writeCache: () => void) => void): Bundle {
  const cachePath = join(dirname(path), `${cacheName}-${process.version}-${process.arch}.cache`);
  // The build writes only ASCII, which this reads in a third of the time.
  const source = readFileSync(path, 'latin1');
  // V8 tells sources apart only by their length, so the cache starts with the bundle's first line, which is its hash.
  const stamp = Buffer.from(source.slice(0, source.indexOf('\n')).padEnd(128));
  const cachedData = readCache(cachePath, stamp);
  const script = new Script(source, { filename: path, cachedData });
  const loaded = { exports: {} as Bundle };
  script.runInThisContext()(loaded, require, dirname(path));
  if (!cachedData || script.cachedDataRejected) whenWarm(() => writeCache(cachePath, stamp, script, loaded.exports));
  return loaded.exports;
}

function readCache(cachePath: string, stamp: Buffer): Buffer | undefined {
  try {
    const cache = readFileSync(cachePath);
    return stamp.equals(cache.subarray(0, stamp.length)) ? cache.subarray(stamp.length) : undefined;
  } catch {
    return undefined;
  }
}

/** V8 trusts the bytes that it is given, so they reach the disk whole before they get the cache's name. */
function writeCache(cachePath: string, stamp: Buffer, script: Script, bundle: Bundle): void {
  try {
    accessSync(dirname(cachePath), constants.W_OK);
    bundle.writeWhole(cachePath, Buffer.concat([stamp, script.createCachedData()]), { flush: true });
  } catch {
    // The next run compiles again.
  }
}
