import { defineConfig } from 'vitest/config';
import { standardLibrary } from './src/build/project.mjs';

// A module can be mocked only before it is loaded, so these files each get a process of their own.
const MOCKING = ['test/cli/shells.test.ts', 'test/experiment/library.test.ts'];

const project = (name, test) => ({
  define: { STANDARD_LIBRARY: JSON.stringify(JSON.stringify(standardLibrary())) },
  test: {
    name,
    // The default spares a core, which on two cores doubles the time.
    maxWorkers: '100%',
    restoreMocks: true,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    ...test,
  },
});

export default defineConfig({
  test: {
    globalSetup: 'test/support/build.ts',
    projects: [
      // Loading the source anew for each file would take a third of the time.
      project('shared', { include: ['test/**/*.test.ts'], exclude: MOCKING, isolate: false }),
      project('isolated', { include: MOCKING }),
    ],
  },
});
