// Tests that need more than Node and git. `.ci/real` installs what they need and runs them.
import { resolve } from "node:path";
import { defineConfig } from "vitest/config";
import usual from "../../vitest.config.ts";

export default defineConfig({
  ...usual,
  root: resolve(import.meta.dirname, "../.."),
  test: { ...usual.test, include: ["test/real/**/*.test.ts"], exclude: ["**/node_modules/**"], testTimeout: 300_000 },
});
