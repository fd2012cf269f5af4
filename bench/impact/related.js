// node bench/impact/related.js REPOSITORY TRUTH.json RELATED.json
// Asks the repository's own Vitest which test files `vitest related` would run for each source file.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { withConfig } from "./runners/vitest.js";

const [repository, truthFile, output] = process.argv.slice(2);
const root = resolve(repository);
const { createVitest } = await import(pathToFileURL(createRequire(join(root, "index.js")).resolve("vitest/node")));
const { functions } = JSON.parse(readFileSync(truthFile, "utf8"));
const related = {};
await withConfig(root, [], async (config) => {
  const vitest = await createVitest("test", { root, config, watch: false });
  for (const file of new Set(functions.map((entry) => entry.file))) {
    vitest.config.related = [join(root, file)];
    related[file] = (await vitest.getRelevantTestSpecifications()).map(({ moduleId }) => relative(root, moduleId));
  }
  await vitest.close();
});
writeFileSync(output, JSON.stringify(related));
