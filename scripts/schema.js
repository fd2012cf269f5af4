// Writes holdfast.schema.json from the definitions that check holdfast.toml. Run `npx oxfmt` afterwards.
import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";

const outfile = "node_modules/.cache/config-schema.mjs";
await build({
  entryPoints: ["scripts/config-schema.ts"],
  outfile,
  bundle: true,
  format: "esm",
  platform: "node",
  packages: "external",
});
const { configSchema } = await import(pathToFileURL(outfile));
writeFileSync("holdfast.schema.json", `${JSON.stringify(configSchema(), undefined, 2)}\n`);
