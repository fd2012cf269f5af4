// Bundles the CLI, the library and the worker into dist/, with the grammars and the licences of what is bundled.
import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";

const GRAMMARS = [
  ..."bash c-sharp cpp go java php python ruby rust"
    .split(" ")
    .map((name) => `@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`),
  "tree-sitter-elixir/tree-sitter-elixir.wasm",
];
const manifest = JSON.parse(readFileSync("package.json", "utf8"));

/** Names this build in the cache, so that no build reads another's facts. */
function buildId() {
  const hash = createHash("sha256").update(readFileSync("package-lock.json"));
  for (const file of readdirSync("src", { recursive: true }).sort()) {
    if (file.endsWith(".ts")) hash.update(readFileSync(join("src", file)));
  }
  return hash.digest("hex").slice(0, 16);
}

function licences(inputs) {
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  return [...folders].sort().map((folder) => {
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    const { name, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    return `${name}\n\n${file ? readFileSync(join(folder, file), "utf8") : license}`;
  });
}

rmSync("dist", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: { holdfast: "src/cli/main.ts", index: "src/index.ts", worker: "src/graph/worker.ts" },
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  metafile: true,
  format: "esm",
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  external: Object.keys(manifest.dependencies),
  define: { HOLDFAST_BUILD: JSON.stringify(buildId()), HOLDFAST_VERSION: JSON.stringify(manifest.version) },
  // Bundled CommonJS packages require Node's own modules.
  banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
});

mkdirSync("dist/grammars");
const grammars = GRAMMARS.map((path) => `node_modules/${path}`);
for (const path of grammars) copyFileSync(path, join("dist/grammars", basename(path)));
writeFileSync("dist/LICENSES.txt", licences([...Object.keys(metafile.inputs), ...grammars]).join("\n\n----\n\n"));
