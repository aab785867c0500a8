import { accessSync, constants, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { Script } from 'node:vm';

/**
 * Loads a CommonJS bundle with the bytecode that an earlier run left in `cachePath`. Compiling the parser and the engine
 * takes longer than running a small model. A cache that is missing, stale, damaged or unwritable only costs that time.
 */
export function loadWithCache(path: string, cachePath: string): unknown {
  const source = readFileSync(path);
  const cachedData = readCache(cachePath, source);
  const wrapped = `(function (module, require, __dirname) {${source.toString()}\n})`;
  const script = new Script(wrapped, { filename: path, cachedData });
  if (!cachedData || script.cachedDataRejected) {
    // By the end of a run that went well, V8 has compiled the functions that the next one will need.
    process.once('exit', (code) => code === 0 && writeCache(cachePath, source, script));
  }
  const loaded = { exports: {} };
  script.runInThisContext()(loaded, require, dirname(path));
  return loaded.exports;
}

/**
 * V8 checks neither that bytecode belongs to a source nor that it is undamaged. So the file holds the source and then the
 * bytecode twice: comparing bytes is quicker than loading a module that can hash them.
 */
function readCache(cachePath: string, source: Buffer): Buffer | undefined {
  try {
    const cache = readFileSync(cachePath);
    const middle = (source.length + cache.length) / 2;
    const bytecode = cache.subarray(source.length, middle);
    const isSound = source.equals(cache.subarray(0, source.length)) && bytecode.equals(cache.subarray(middle));
    return isSound && bytecode.length > 0 ? bytecode : undefined;
  } catch {
    return undefined;
  }
}

function writeCache(cachePath: string, source: Buffer, script: Script): void {
  const draft = `${cachePath}.${process.pid}.cache`;
  try {
    accessSync(dirname(cachePath), constants.W_OK);
    const bytecode = script.createCachedData();
    try {
      writeFileSync(draft, Buffer.concat([source, bytecode, bytecode]));
      renameSync(draft, cachePath);
    } finally {
      rmSync(draft, { force: true });
    }
  } catch {
    // The next run compiles again.
  }
}
