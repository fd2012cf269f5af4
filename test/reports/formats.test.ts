import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { parseDocument } from "htmlparser2";
import { describe, expect, it } from "vitest";
import { FORMATS, render } from "../../src/report/render/index.ts";
import { breakPrice, SHOP } from "../agents/support.ts";
import { holdfast, repository } from "../support/repository.ts";
import { AWKWARD, findingWith, viewWith } from "./sample.ts";

const anyText = fc
  .array(fc.oneof(fc.constantFrom(...AWKWARD), fc.string()), { minLength: 1, maxLength: 3 })
  .map((parts) => `${parts.join("")}.`);
const forAnyText = (check) => fc.assert(fc.asyncProperty(anyText, check), { seed: 5, numRuns: 60 });

describe("users' text", () => {
  it("adds no element or attribute to a page", async () => {
    const shapeOf = (node) => [
      node.name,
      Object.keys(node.attribs ?? {}),
      (node.children ?? []).filter(({ type }) => type !== "text").map(shapeOf),
    ];
    const pageWith = async (text) => shapeOf(parseDocument(await render(viewWith(text), "html")));
    const plain = await pageWith("plain");
    await forAnyText(async (text) => void expect(await pageWith(text)).toEqual(plain));
  });

  it("adds no workflow command", () =>
    forAnyText(async (text) => {
      const log = await render(viewWith(text), "github");
      expect(log.split(/[\r\n]/).flatMap((line) => /^\s*::(\w*)/.exec(line)?.[1] ?? [])).toEqual(["error", "warning"]);
      expect(log).toMatch(/^::error file=[^,:]*,line=2,title=[^,:]*::/);
      expect(log).not.toContain("##[");
    }));

  it("sends a terminal nothing but Holdfast's own colours", () =>
    forAnyText(async (text) => {
      const coloured = await render(viewWith(text), "text", { colour: true });
      const plain = await render(viewWith(text), "text");
      expect(coloured.replace(/\p{Cc}\[\d+m/gu, "")).toBe(plain);
      expect(plain.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
    }));
});

describe("a very large report", () => {
  const findings = Array.from({ length: 6000 }, (_, index) => findingWith(`src/file${index}.ts`, { id: `${index}` }));

  it("fits a comment, and keeps its verdict and all that follows the findings", async () => {
    const comment = await render(viewWith("last", findings), "markdown");
    expect(comment.length).toBeLessThan(65_536);
    expect(comment).toMatch(/^## .* block\n[^]*src\/file0\.ts[^]*\n\d+ more findings not shown\.\n[^]*```mermaid/);
  });

  it("fits GitHub's limits for SARIF, and says what is missing", async () => {
    const sarif = await render(viewWith("last", findings), "sarif");
    const [{ results, invocations }] = JSON.parse(sarif).runs;
    expect([results.length, gzipSync(sarif).length < 10_000_000]).toEqual([5000, true]);
    expect(invocations[0].toolExecutionNotifications.at(-1).message.text).toMatch(/^1001 more findings/);
  });
});

describe("the gate", () => {
  it.each(FORMATS)("gives the same bytes as %s wherever the repository is, and its usual exit code", (format) => {
    const [first, second] = [1, 2].map(() => breakPrice(repository(SHOP)).holdfast("gate", "--format", format));
    expect(first).toEqual({ status: 1, stdout: expect.stringContaining("net became netPrice"), stderr: "" });
    expect(second).toEqual(first);
  });

  it("gives code hosts the repository's paths", () => {
    const repo = repository(Object.fromEntries(Object.entries(SHOP).map(([path, text]) => [`web shop/${path}`, text])));
    repo.edit("web shop/price.ts", "function net", "function netPrice");
    const as = (format) => repo.holdfast("gate", "--project", "web shop", "--format", format).stdout;
    expect(as("github")).toContain("file=web shop/cart.ts,");
    expect(JSON.parse(as("gitlab"))[0].location).toEqual({ path: "web shop/cart.ts", lines: { begin: 1 } });
    expect(JSON.parse(as("sarif")).runs[0].results[0].locations[0].physicalLocation.artifactLocation.uri).toBe(
      "web%20shop/cart.ts",
    );
  });

  it("colours a pipe only when forced", () => {
    const { root } = repository(SHOP);
    const coloured = (env) => holdfast(root, ["gate"], { env: { NO_COLOR: "", ...env } }).stdout.includes("\u001b[");
    expect([{}, { FORCE_COLOR: "1" }, { FORCE_COLOR: "1", NO_COLOR: "1" }].map(coloured)).toEqual([false, true, false]);
  });
});
