import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, it, onTestFinished } from "vitest";
import { CLI, repository } from "../support/repository.ts";

it("answers the impact questions over MCP", async () => {
  const repo = repository({
    "tax.ts": "export function addTax(net: number) {\n  return net * 2;\n}\n",
    "tax.test.ts": 'import { addTax } from "./tax";\nit("doubles", () => addTax(1));\nit("other", () => {});\n',
  }).edit("tax.ts", "2", "3");
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp"], cwd: repo.root }));
  onTestFinished(() => client.close());
  const ask = async (name, input) => (await client.callTool({ name, arguments: input })).content[0].text;
  expect(await ask("select_tests", { base: "HEAD" })).toMatch(/Run 1 test in 1 file[^]*doubles/);
  expect(await ask("what_if", { symbol: "addTax" })).toMatch(/tax.test.ts .*its test, by name/);
  expect(await ask("context", { question: "add tax" })).toContain("{\n  return net * 3;\n}");
});
