import { gate, status } from "#dist/index.js";
import { expect, test } from "vitest";
import { graphOf } from "../graph/support.ts";
import { repository } from "../support/repository.ts";

const TIER_2 = {
  "Cart.cs": "class Cart { int Sum() => 1; int Total() { other.Sum(); return this.Sum(); } }",
  "cart.cpp": "struct Cart { int Sum() { return 1; } int Total() { other.Sum(); return Sum(); } };\n@@ not code",
  "cart.rb": "class Cart\n  def sum(a) = 1\n  def Total\n    other.sum(1)\n    self.sum(1)\n  end\nend",
  "Cart.php": "<?php class Cart { function Sum() {} function Total() { $other->Sum(); return $this->Sum(); } }",
};

test.each(Object.entries(TIER_2))("%s has symbols, and calls within the file", async (path, text) => {
  const graph = await graphOf({ [path]: text });
  const calls = graph.calls(`${path}#Cart.Total`).map((call) => call.toLowerCase());
  expect(calls).toEqual(["unknown sum", `${path}#Cart.Sum`.toLowerCase()]);
});

test("a change to Tier 2 code is unchecked, and raises no finding", async () => {
  const repo = repository({ "a.c": "int one() { return 1; }\nint two() { return one(); }" });
  repo.write({ "a.c": "int two() { return one(); }" });
  const report = await gate({ project: repo.root, base: "HEAD" });
  expect([report.verdict, report.findings, report.unchecked[0].what]).toEqual(["undecided", [], "a.c"]);
  expect((await status({ project: repo.root })).languages).toMatchObject([{ name: "C/C++", tier: 2 }]);
});

/** A callee with its caller. */
const TIER_1 = {
  go: ["package a\n\nfunc total() int { return 1 }\n", "package a\n\nfunc run() int {\n\treturn total()\n}\n"],
  java: ["class A {\n  static int total() { return 1; }\n}\n", "class B {\n  int run() { return A.total(); }\n}\n"],
  rs: ["mod b;\npub fn total() -> u8 { 1 }\n", "fn run() -> u8 {\n    super::total()\n}\n"],
  ex: ["defmodule A do\n  def total(), do: 1\nend\n", "defmodule B do\n  def run(), do: A.total()\nend\n"],
};

const languages = Object.entries(TIER_1);
const filesOf = (extension, [callee, caller]) => ({ [`src/lib.${extension}`]: callee, [`src/b.${extension}`]: caller });

test.each(languages)("%s: a rename that misses a caller is blocked", async (extension, texts) => {
  const repo = repository(filesOf(extension, texts)).edit(`src/lib.${extension}`, "total", "sum");
  const codes = async () => (await gate({ project: repo.root, base: "HEAD" })).findings.map(({ code }) => code);
  expect(await codes()).toContain("audit/contract-erosion");
  repo.edit(`src/b.${extension}`, "total", "sum");
  expect(await codes()).not.toContain("audit/contract-erosion");
});

test.each(languages)("%s: a BOM, CRLF and no last line end change nothing", async (extension, texts) => {
  const saved = texts.map((text) => `\ufeff${text.trimEnd().replaceAll("\n", "\r\n")}`);
  const [clean, other] = [await graphOf(filesOf(extension, texts)), await graphOf(filesOf(extension, saved))];
  expect([other.nodes, other.edges]).toEqual([clean.nodes, clean.edges]);
  expect(clean.edges.some(({ kind, resolution }) => kind === "calls" && resolution === "resolved")).toBe(true);
});

test.each(languages)(
  "%s: a broken or too deep file is unchecked, and nothing dangles",
  async (extension, [callee, caller]) => {
    const deep = await graphOf(
      filesOf(extension, [callee.replace("1", `${"(".repeat(3000)}1${")".repeat(3000)}`), caller]),
    );
    const broken = await graphOf(filesOf(extension, [`${callee})`, caller]));
    expect([deep.unchecked[0].why, broken.unchecked[0].why]).toEqual([
      expect.stringMatching(/nests deeper/),
      expect.stringMatching(/syntax error/),
    ]);
    expect(broken.dangling).toEqual([]);
  },
);
