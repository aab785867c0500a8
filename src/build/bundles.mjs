import { basename, join, relative } from 'node:path';
import { LAZY_DISTRIBUTIONS } from './lazy-distributions.mjs';
import { filesIn, MANIFEST, ROOT, standardLibrary } from './project.mjs';
import { QUICK_START } from './quick-start.mjs';

const COMMANDS = filesIn('src/cli/commands', /^[a-z]+\.ts$/).map((path) => basename(path, '.ts'));

const COMMON = {
  absWorkingDir: ROOT,
  bundle: true,
  metafile: true,
  logLevel: 'warning',
  logLimit: 3,
  legalComments: 'none',
  plugins: [LAZY_DISTRIBUTIONS],
  loader: { '.html': 'text', '.ttf': 'dataurl', '.woff2': 'dataurl' },
};

const EMBEDDED = { STANDARD_LIBRARY: JSON.stringify(JSON.stringify(standardLibrary())) };

/** Every bundle but the launcher, found by the names of the source files. */
export function bundlesFor(out) {
  return [
    ...COMMANDS.map((name) => ({ name, options: commandOptions(name, out) })),
    // Short names make a small run start sooner. LEADSTO_DEBUG picks the bundle above, whose stacks can be read.
    {
      name: 'run',
      options: {
        ...commandOptions('run', out),
        minify: true,
        lineLimit: 0,
        outfile: join(out, 'commands', 'run.min.cjs'),
      },
    },
    ...filesIn('src/node', /\.worker\.ts$/, { recursive: true }).map((path) => ({
      name: 'workers',
      options: cachedOptions(`import './${path}';`, out, `workers/${basename(path, '.worker.ts')}.cjs`),
    })),
    {
      name: 'workers',
      options: {
        ...nodeOptions(out),
        entryPoints: ['src/node/workers/start.ts'],
        outfile: join(out, 'workers/start.cjs'),
      },
    },
    ...filesIn('viewer', /^(main\.ts|worker\.ts|.*\.css)$/).map((path) => ({
      name: 'viewer',
      options: {
        ...COMMON,
        entryPoints: [path],
        outdir: join(out, 'viewer'),
        target: 'es2022',
        minify: true,
        define: EMBEDDED,
      },
    })),
    { name: 'library', options: libraryOptions(out) },
  ];
}

export function launcherBundle(out) {
  const options = nodeOptions(out);
  return {
    name: 'launcher',
    options: {
      ...options,
      entryPoints: ['src/cli/launcher.ts'],
      outfile: join(out, 'leadsto.cjs'),
      banner: { js: '#!/usr/bin/env node' },
      define: { COMMANDS: JSON.stringify(COMMANDS) },
    },
  };
}

/** CommonJS, because Node takes longer to start its loader of ES modules than we take to run a small model. */
function nodeOptions(out) {
  return {
    ...COMMON,
    platform: 'node',
    format: 'cjs',
    target: 'node20',
    external: Object.keys(MANIFEST.dependencies),
    // Code that runs from V8's cache cannot call import().
    supported: { 'dynamic-import': false },
    define: {
      ...EMBEDDED,
      BUNDLE: JSON.stringify({ version: MANIFEST.version, packageFolder: relative(out, ROOT).replaceAll('\\', '/') }),
      'import.meta.url': '""',
    },
  };
}

function commandOptions(name, out) {
  const entry = `export * from './src/cli/main.js'; export { default as define } from './src/cli/commands/${name}.js';`;
  return cachedOptions(entry, out, `commands/${name}.cjs`);
}

/** A bundle for src/node/code-cache.ts to load. */
function cachedOptions(entry, out, file) {
  const contents = `${entry} export { writeWhole } from './src/node/write.js';`;
  return {
    ...nodeOptions(out),
    ...QUICK_START,
    plugins: [...COMMON.plugins, ...QUICK_START.plugins],
    stdin: { contents, resolveDir: ROOT, sourcefile: 'entry.js' },
    outfile: join(out, file),
  };
}

/** The two entries share their chunks, so that a trace or an error from one is an instance of the other's classes. */
function libraryOptions(out) {
  const options = nodeOptions(out);
  return {
    ...options,
    entryPoints: { index: 'src/index.ts', node: 'src/node/index.ts' },
    outdir: join(out, 'library'),
    platform: 'neutral',
    mainFields: ['module', 'main'],
    format: 'esm',
    target: 'es2022',
    splitting: true,
    external: [...options.external, 'node:*'],
    supported: {},
    define: { ...EMBEDDED, BUNDLE: options.define.BUNDLE },
  };
}
