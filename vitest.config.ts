import { defineConfig } from "vitest/config";

export default defineConfig({
  define: { HOLDFAST_BUILD: '"test"', HOLDFAST_VERSION: '"0.0.0"' },
  test: {
    include: ["test/**/*.test.ts"],
    // These need more than Node and git, and have their own config.
    exclude: ["test/real/**"],
    setupFiles: ["test/support/environment.ts"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    isolate: false,
  },
});
