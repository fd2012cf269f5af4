// Times warm MCP answers about SYMBOL through the SDK's client, with the tree still and just after an edit to FILE,
// then shows the server's memory over many more edits.
// Usage: node bench/agents/mcp.js REPOSITORY FILE SYMBOL [RUNS] [EDITS]
import { execFileSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { CLI, cloneOf, quantile, timed } from "./shared.js";

const [repository, file, symbol, runs = 30, edits = 600] = process.argv.slice(2);
const cwd = cloneOf(repository);
const client = new Client({ name: "bench", version: "1" });
const transport = new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp"], cwd });
await client.connect(transport);

const edit = () => appendFileSync(join(cwd, file), "\n");

async function ask(name) {
  const { content, isError } = await client.callTool({
    name,
    arguments: name === "gate" ? { base: "HEAD" } : { symbol },
  });
  if (isError) throw new Error(content[0].text);
  return content[0].text;
}

const rows = {};
for (const name of ["gate", "blast_radius", "usages", "dependencies"]) {
  const characters = (await ask(name)).length;
  const [still, edited] = [[], []];
  for (let turn = 0; turn < runs; turn++) {
    edit();
    edited.push(await timed(() => ask(name)));
    still.push(await timed(() => ask(name)));
  }
  rows[name] = {
    "median ms": quantile(still, 0.5),
    "p95 ms": quantile(still, 0.95),
    "after an edit, median": quantile(edited, 0.5),
    "after an edit, p95": quantile(edited, 0.95),
    characters,
  };
}
console.table(rows);

for (let done = 1; done <= edits; done++) {
  edit();
  await ask("gate");
  if (done % 100 > 0) continue;
  const kilobytes = execFileSync("ps", ["-o", "rss=", "-p", `${transport.pid}`], { encoding: "utf8" });
  console.log(`${Math.round(kilobytes / 1024)} MB resident after ${done} more edits`);
}
await client.close();
