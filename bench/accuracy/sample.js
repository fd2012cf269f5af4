// Prints edges spread evenly over a graph, each with its line and its target's, for a reader to judge.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

const [root, resolutions, size = "100"] = process.argv.slice(2);
if (!resolutions) {
  console.error("Usage: node bench/accuracy/sample.js REPOSITORY RESOLUTION[,RESOLUTION] [SIZE]");
  process.exit(2);
}
const cli = join(import.meta.dirname, "../../dist/holdfast.js");
const output = execFileSync(process.execPath, [cli, "graph", "export", "--no-cache"], {
  cwd: root,
  maxBuffer: Infinity,
});
const { nodes, edges } = JSON.parse(output);
const byId = new Map(nodes.map((node) => [node.id, node]));
const textAt = (file, line) => readFileSync(join(root, file), "utf8").split("\n")[line - 1].trim();
const chosen = edges.filter(({ resolution }) => resolutions.split(",").includes(resolution));
const count = Math.min(Number(size), chosen.length);
for (let index = 0; index < count; index++) {
  const { from, to, kind, line, name } = chosen[Math.floor(((index + 0.5) * chosen.length) / count)];
  const { file } = byId.get(from);
  console.log(`${file}:${line} ${textAt(file, line)}\n  ${kind} ${to ? `${to}:${byId.get(to).line}` : name}`);
}
console.log(`${count} of ${chosen.length} edges`);
