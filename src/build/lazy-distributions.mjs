import { ROOT } from './project.mjs';

/**
 * Each @stdlib package, and string-width, is one function that takes up to 30 ms to load with all that it requires.
 * Bundled behind a function of ours, it loads at its first call, and is left out of a bundle that never calls it.
 */
export const LAZY_DISTRIBUTIONS = {
  name: 'lazy-distributions',
  setup(build) {
    build.onResolve({ filter: /^(@stdlib\/|string-width$)/ }, ({ path, kind }) =>
      kind === 'import-statement' ? { path, namespace: 'distribution' } : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'distribution' }, ({ path }) => ({
      contents: `let loaded; export default (...args) => (loaded ??= require(${JSON.stringify(path)})${path === 'string-width' ? '.default' : ''})(...args);`,
      resolveDir: ROOT,
    }));
    // fflate fills its tables when it loads, and only a workbook needs them.
    build.onResolve({ filter: /^fflate\/browser$/ }, ({ path, kind }) =>
      kind === 'import-statement' ? { path, namespace: 'unzip' } : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'unzip' }, ({ path }) => ({
      contents: `export const unzipSync = (...args) => require(${JSON.stringify(path)}).unzipSync(...args);`,
      resolveDir: ROOT,
    }));
    // The @stdlib packages log through `debug`, which needs Node, and prints wherever the variable DEBUG is set.
    build.onResolve({ filter: /^debug$/ }, () => ({ path: 'debug', namespace: 'silent' }));
    build.onLoad({ filter: /./, namespace: 'silent' }, () => ({ contents: 'module.exports = () => () => {};' }));
  },
};
