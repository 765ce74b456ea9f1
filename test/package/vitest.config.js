import { defineConfig } from 'vitest/config';

// These tests pack, install and compile the package, so `npm test` leaves them out.
export default defineConfig({
  test: {
    dir: import.meta.dirname,
    globalSetup: `${import.meta.dirname}/pack.js`,
    testTimeout: 300_000,
    hookTimeout: 1_200_000,
  },
});
