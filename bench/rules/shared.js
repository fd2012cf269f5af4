import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { check } from "../../dist/index.js";

/** Gives `use` the path of a file with this text, outside the repository that is measured. */
export async function withFile(name, text, use) {
  const folder = mkdtempSync(join(tmpdir(), "holdfast-bench-"));
  try {
    writeFileSync(join(folder, name), text);
    return await use(join(folder, name));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export function checkWith(project, rules) {
  const tables = rules.map((rule) => [
    "[[rule]]",
    ...Object.entries(rule).map(([key, value]) => `${key} = ${JSON.stringify(value)}`),
  ]);
  return withFile("rules.toml", tables.flat().join("\n"), (config) => check({ project, config }));
}

/** The import that a finding of a forbid rule starts with. */
export function importOf({ file, evidence }) {
  return `${file} ${evidence[0].note}`;
}

/** Prints how two lists agree, and each difference. */
export function compare(what, ours, theirs, peer) {
  const [a, b] = [new Set(ours), new Set(theirs)];
  const [onlyOurs, onlyTheirs] = [[...a].filter((item) => !b.has(item)), [...b].filter((item) => !a.has(item))];
  console.log(
    `${what}: ${a.size - onlyOurs.length} in both, ${onlyOurs.length} only Holdfast, ${onlyTheirs.length} only ${peer}`,
  );
  for (const item of onlyOurs) console.log(`  only Holdfast: ${item}`);
  for (const item of onlyTheirs) console.log(`  only ${peer}: ${item}`);
}
