import { defineConfig } from 'vitest/config';

// These tests compile an earlier release, so `npm test` leaves them out.
export default defineConfig({
  test: {
    dir: import.meta.dirname,
    testTimeout: 300_000,
    hookTimeout: 1_200_000,
  },
});
