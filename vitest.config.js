import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.{js,ts}', 'examples/**/*.test.{js,ts}'],
    exclude: ['test/package/**', 'test/released/**', '**/node_modules/**', '**/dist/**'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Tests import 'rockchuck': Node itself loads the built package, as it does for users.
    server: { deps: { external: [/\/dist\//] } },
  },
});
