// What makes the bundle of a command or a worker quick to load. The other half is src/node/code-cache.ts.
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { ROOT } from './project.mjs';

const LAZY_SPAWN = 'exports.spawn = (...args) => require("node:child_process").spawn(...args);';

/** Files that a small run does not need, with their functions. Each is set up at its first call, which saves 3 ms in all. */
const SELDOM_USED = {
  'classic/load': ['loadClassicModel', 'loadClassicProperties'],
  'matrices/translate': ['translateMatrices', 'convertMatrices'],
  'node/memory': ['memoryShortage'],
  'scream/translate': ['translateScream'],
  'trace/csv/fact-table': ['readFactTable'],
};

export const QUICK_START = {
  write: false,
  minifyWhitespace: true,
  lineLimit: 200,
  // The launcher calls the bundle as a function. Wrapping it there would copy all its text.
  banner: { js: '(function (module, require, __dirname) {' },
  footer: { js: '})' },
  plugins: [
    {
      name: 'quick-start',
      setup(build) {
        // Commander asks for child_process, which brings all of Node's streams and sockets, and we never have it spawn.
        build.onResolve({ filter: /^node:child_process$/ }, ({ importer }) =>
          /node_modules.commander/.test(importer) ? { path: 'spawn', namespace: 'lazy' } : undefined,
        );
        build.onLoad({ filter: /./, namespace: 'lazy' }, () => ({ contents: LAZY_SPAWN }));
        build.onResolve({ filter: /\/(load|translate|fact-table|memory)\.js$/ }, ({ path, resolveDir }) => {
          const name = relative(join(ROOT, 'src'), join(resolveDir, path)).replaceAll('\\', '/').slice(0, -3);
          return name in SELDOM_USED ? { path: name, namespace: 'seldom' } : undefined;
        });
        build.onLoad({ filter: /./, namespace: 'seldom' }, ({ path }) => ({
          contents: SELDOM_USED[path]
            .map((name) => `export const ${name} = (...args) => require('./src/${path}.ts').${name}(...args);`)
            .join('\n'),
          resolveDir: ROOT,
        }));
        build.onEnd(({ outputFiles = [] }) => {
          for (const { path, text } of outputFiles) writeFileSync(path, stamped(inAscii(text)));
        });
      },
    },
  ],
};

/** ASCII needs no decoding. esbuild escapes everything but regular expressions. */
function inAscii(code) {
  return code.replace(/[\u0080-\uffff]/g, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** The first line tells this bundle from any other. */
function stamped(code) {
  return `// ${createHash('sha256').update(code).digest('hex')}\n${code}`;
}
