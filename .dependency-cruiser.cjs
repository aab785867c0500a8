const BASE = ['core', 'model', 'trace'];
const FRONT_ENDS = ['language', 'classic', 'scream', 'matrices'];
const LOADED = [...BASE, ...FRONT_ENDS, 'engine', 'ttl', 'load'];

/** The table of docs/architecture.md: what each folder of src may import, besides itself. */
const MAY_IMPORT = {
  core: [],
  model: ['core'],
  trace: ['core'],
  language: BASE,
  classic: [...BASE, 'language'],
  scream: BASE,
  matrices: [...BASE, 'language'],
  engine: BASE,
  ttl: BASE,
  load: [...BASE, ...FRONT_ENDS, 'engine'],
  editor: LOADED,
  explain: LOADED,
  experiment: LOADED,
  analysis: [...LOADED, 'experiment'],
  figure: [...LOADED, 'experiment', 'analysis'],
  typeset: [...LOADED, 'experiment', 'analysis', 'figure'],
  library: [...LOADED, 'editor', 'explain', 'experiment', 'analysis', 'figure', 'typeset'],
  node: [...LOADED, 'explain', 'experiment', 'analysis', 'figure', 'typeset', 'library'],
  cli: [...LOADED, 'explain', 'experiment', 'analysis', 'figure', 'library', 'node'],
  build: [],
};

/** What a command or the viewer may call: the API, the plain data that it passes, and what words or draws a result. */
const FOR_FRONT_ENDS = '^src/((library|node|cli|core|trace|ttl/report)/|explain/format|figure/(screen|track)\\.)';

const rule = (name, from, to) => ({ name, severity: 'error', from, to });
const folders = (names) => `^src/(${names.join('|')})/`;

module.exports = {
  forbidden: [
    ...Object.entries(MAY_IMPORT).map(([folder, others]) =>
      rule(
        `${folder}-imports`,
        { path: folders([folder]) },
        { path: '^(src|viewer)/', pathNot: folders([folder, ...others]) },
      ),
    ),
    rule('no-circles', {}, { circular: true }),
    rule('folder-not-in-the-table', { path: '^src/[^/]+/', pathNot: folders(Object.keys(MAY_IMPORT)) }, {}),
    rule(
      'only-the-converter-knows-two-notations',
      { path: '^src/classic/(?!convert)' },
      { path: folders(['language']) },
    ),
    rule('entries-run-in-a-browser', { path: '^src/[^/]+$' }, { path: folders(['node', 'cli', 'build']) }),
    rule(
      'a-front-end-holds-no-pipeline',
      { path: '^(src/cli|viewer)/' },
      { path: '^src/[^/]+/', pathNot: FOR_FRONT_ENDS, dependencyTypesNot: ['type-only'] },
    ),
    rule('the-viewer-runs-in-a-browser', { path: '^viewer/' }, { path: folders(['node', 'cli', 'build']) }),
    rule('only-the-shell-touches-node', { pathNot: folders(['node', 'cli', 'build']) }, { dependencyTypes: ['core'] }),
    rule('no-immer-in-the-engine', { path: folders(['engine']) }, { path: 'node_modules/immer/' }),
    rule('no-tests-in-the-product', {}, { path: '^(test|bench)/' }),
    rule('no-unlisted-package', {}, { dependencyTypes: ['npm-no-pkg', 'npm-unknown'] }),
    rule('resolvable', {}, { couldNotResolve: true }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default'] },
  },
};
