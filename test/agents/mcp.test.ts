import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { StandingWorkspace } from "../../src/agents/standing.ts";
import { CLI, repository } from "../support/repository.ts";
import { breakPrice, mendPrice, run, SHOP } from "./support.ts";

async function connect(repo) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp"], cwd: repo.root }));
  onTestFinished(() => client.close());
  const ask = async (name, input = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    return (isError ? "Error: " : "") + content[0].text;
  };
  return { client, ask };
}

describe("mcp", () => {
  it("offers read-only tools that answer from the graph", async () => {
    const { client, ask } = await connect(repository(SHOP));
    const { tools } = await client.listTools();
    expect(tools.map(({ name }) => name)).toEqual(
      expect.arrayContaining(["gate", "blast_radius", "usages", "dependencies", "spec_status"]),
    );
    expect(tools.filter(({ annotations }) => !annotations.readOnlyHint)).toEqual([]);
    const answers = await Promise.all([
      ask("blast_radius", { symbol: "net" }),
      ask("usages", { symbol: "rate" }),
      ask("dependencies", { symbol: "total" }),
    ]);
    expect(answers).toEqual(["total → net", "bill.ts:2", "price.ts:1"].map((text) => expect.stringContaining(text)));
  });

  it("answers about the tree as it is now, and offers no approval", async () => {
    const repo = repository(SHOP);
    const { ask } = await connect(repo);
    expect(await ask("gate")).toMatch(/^PASS/);
    breakPrice(repo);
    const blocked = await ask("gate");
    expect(blocked).toMatch(/netPrice[^]*Repair the code[^]*BLOCK/);
    expect(blocked).not.toMatch(/approv/i);
    mendPrice(repo).write({ "sale.ts": 'import { net } from "./price";\n' });
    expect(await ask("gate")).toMatch(/^PASS/);
    expect(await ask("usages", { symbol: "net" })).toContain("sale.ts:1");
  });

  it("names a mistake, and goes on", async () => {
    const { ask } = await connect(repository(SHOP));
    expect(await ask("usages", { symbol: "totl" })).toMatch(/^Error: .*Did you mean "total"\?/);
    expect(await ask("gate", { base: "--output=x" })).toMatch(/^Error: "--output=x" is not a commit/);
    expect(await ask("blast_radius", { symbol: "net", depth: 0 })).toMatch(/^Error: /);
    expect(await ask("gate")).toMatch(/^PASS/);
  });

  it("bounds a long answer, and says how much is left out", async () => {
    const { ask } = await connect(
      repository({ ...SHOP, "many.ts": `import { net } from "./price";\n${"net(1);\n".repeat(3000)}` }),
    );
    const answer = await ask("usages", { symbol: "net" });
    expect(answer.length).toBeLessThanOrEqual(16_000);
    expect(answer).toMatch(/\d+ more results not shown[^]*3003 references/);
  });

  it("exits when its input closes", async () => {
    const server = run(repository(SHOP).root, ["mcp"]);
    server.child.stdin.end();
    expect(await server).toEqual({ status: 0, stdout: "", stderr: "" });
  });

  it("exits when its client dies and leaves the input open", async () => {
    const client = run(repository(SHOP).root, ["-c", '"$0" "$1" mcp <&3; :', process.execPath, CLI], {}, [
      "sh",
      "-c",
      'exec sh "$@" 3<&0',
      "sh",
    ]);
    client.child.stdin.write('{"jsonrpc":"2.0","id":1,"method":"ping"}\n');
    await vi.waitUntil(() => client.output.stdout, { timeout: 60_000 });
    // Node would close the pipe when its child ends.
    const { stdin } = client.child;
    Object.assign(client.child, { stdin: null });
    client.child.kill("SIGKILL");
    expect((await client).stdout).toContain('"result"');
    stdin.destroy();
  });
});

it("replaces a standing workspace before it has remembered much", async () => {
  const standing = new StandingWorkspace({ project: repository(SHOP).root, cache: false });
  const used = await Promise.all(Array.from({ length: 450 }, () => standing.use(async (workspace) => workspace)));
  expect(new Set(used).size).toBe(3);
});

it("watches: judges each new state once, and outlives a bad config", async () => {
  const repo = repository(SHOP);
  const { child, output } = run(repo.root, ["watch"]);
  onTestFinished(() => void child.kill());
  const verdicts = () => output.stdout.match(/^(PASS|BLOCK)/gm) ?? [];
  const until = (condition) => vi.waitUntil(condition, { timeout: 60_000 });
  await until(() => verdicts().length === 1);
  breakPrice(repo);
  await until(() => verdicts().length === 2);
  repo.write({ "holdfast.toml": "[" });
  await until(() => output.stderr.includes("holdfast.toml:1"));
  mendPrice(repo).write({ "holdfast.toml": null });
  await until(() => verdicts().length === 3);
  expect(verdicts()).toEqual(["PASS", "BLOCK", "PASS"]);
});
