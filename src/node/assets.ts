import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Put in by the build, and absent where tests run the source. `packageFolder` is relative to the build's folder. */
declare const BUNDLE: { readonly version: string; readonly packageFolder: string } | undefined;

export function version(): string {
  return typeof BUNDLE === 'undefined' ? '0.0.0' : BUNDLE.version;
}

/** A file that travels in the package, such as `specs/lib/awareness.leadsto`. */
export function assetPath(relative: string): string {
  if (typeof BUNDLE === 'undefined') return fileURLToPath(new URL(`../../${relative}`, import.meta.url));
  return resolve(builtPath('.'), BUNDLE.packageFolder, relative);
}

/** A file that the build makes: `leadsto.cjs`, `workers/NAME.cjs`, `viewer/main.js`. */
export function builtPath(relative: string): string {
  if (typeof BUNDLE === 'undefined') return resolve(process.env.LEADSTO_DIST ?? assetPath('dist'), relative);
  // Every bundle lies one folder down. The library's is an ES module, and the others are CommonJS.
  if (import.meta.url) return fileURLToPath(new URL(`../${relative}`, import.meta.url));
  return join(__dirname, '..', relative);
}

/**
 * Imports a package that is, or needs, an ES module. In a command's bundle import() becomes require(), which loads
 * those only from Node 20.19 and 22.12 on. So a file of one line, which Node loads itself, does the importing.
 */
export function importModule<Module>(name: string): Promise<Module> {
  if (import.meta.url) return import(/* @vite-ignore */ name);
  return (require as (path: string) => (name: string) => Promise<Module>)(builtPath('import.cjs'))(name);
}
