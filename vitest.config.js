import { defineConfig } from 'vitest/config';
import { standardLibrary } from './src/build/project.mjs';

export default defineConfig({
  define: { STANDARD_LIBRARY: JSON.stringify(JSON.stringify(standardLibrary())) },
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/build.ts',
    // The default spares a core, which on two cores doubles the time.
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
