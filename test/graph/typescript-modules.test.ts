import { expect, test } from "vitest";
import { Manner } from "../../src/languages/facts.ts";
import { withWorkspace } from "../../src/graph/workspace.ts";
import { repository } from "../support/repository.ts";
import { files, graphOf } from "./support.ts";

test("named, aliased, default and namespace imports reach the declaration through barrels", async () => {
  const graph = await graphOf(`
    -- lib/tax.ts --
    export function tax() {}
    export default function round() {}
    export namespace Rates { export function lowest() {} }
    -- lib/index.ts --
    export * from "./tax.js";
    export { default as round, tax as vat } from "./tax";
    export * as all from "./tax";
    -- app.ts --
    import { tax as levy, vat, round, all, Rates } from "./lib";
    import * as lib from "./lib";
    export function run() { levy(); vat(); round(); all.tax(); lib.tax(); Rates.lowest(); }
  `);
  const names = ["tax", "tax", "round", "tax", "tax", "Rates.lowest"];
  expect(graph.calls("app.ts#run")).toEqual(names.map((name) => `lib/tax.ts#${name}`));
});

test("CommonJS, JSX and literal dynamic imports", async () => {
  const graph = await graphOf(`
    -- a.cjs --
    exports.one = function () {};
    -- b.js --
    module.exports = function two() {};
    -- Badge.tsx --
    export const Badge = () => <b />;
    -- app.jsx --
    const { one } = require("./a.cjs");
    const two = require("./b");
    async function run() { one(); two(); const ui = await import("./Badge"); return <ui.Badge />; }
  `);
  expect(graph.calls("app.jsx#run")).toEqual(["a.cjs#one", "b.js#two", "Badge.tsx#Badge"]);
});

test("each package's own tsconfig gives its aliases", async () => {
  const config = '{ "extends": "./tsconfig.base.json", /* note */ }';
  const parts = ["web", "api"].map((name) => ({
    [`${name}/tsconfig.json`]: config,
    [`${name}/tsconfig.base.json`]: '{ "compilerOptions": { "paths": { "%/*": ["./code/*"] } } }',
    [`${name}/code/log.ts`]: "export function log() {}",
    [`${name}/main.ts`]: 'import { log } from "%/log";\nlog();',
  }));
  const graph = await graphOf(Object.assign({}, ...parts));
  expect(graph.calls("web/main.ts")).toEqual(["web/code/log.ts#log"]);
  expect(graph.calls("api/main.ts")).toEqual(["api/code/log.ts#log"]);
});

test("paths in a referenced config count", async () => {
  const graph = await graphOf(`
    -- tsconfig.json --
    { "files": [], "references": [{ "path": "./tsconfig.app.json" }] }
    -- tsconfig.app.json --
    { "include": ["src"], "compilerOptions": { "paths": { "ui/*": ["./src/widgets/*"] } } }
    -- src/widgets/menu.ts --
    export function open() {}
    -- src/main.ts --
    import { open } from "ui/menu";
    open();
  `);
  expect(graph.calls("src/main.ts")).toEqual(["src/widgets/menu.ts#open"]);
});

test("a workspace's entries map back to source when nothing is built", async () => {
  const graph = await graphOf(`
    -- package.json --
    { "workspaces": ["packages/*"] }
    -- packages/money/package.json --
    { "name": "@shop/money", "main": "dist/index.js" }
    -- packages/money/src/index.ts --
    export function add() {}
    -- packages/ui/package.json --
    { "name": "@shop/ui", "exports": { "./*": "./dist/*.js" } }
    -- packages/ui/src/lib/card.ts --
    export function card() {}
    -- packages/app/package.json --
    { "name": "app", "imports": { "#own/*": "./dist/own/*.js" } }
    -- packages/app/src/own/boot.ts --
    export function boot() {}
    -- packages/app/src/main.ts --
    import { add } from "@shop/money";
    import { card } from "@shop/ui/card";
    import { boot } from "#own/boot";
    import { pad } from "left";
    add(); card(); boot(); pad();
  `);
  expect(graph.calls("packages/app/src/main.ts")).toEqual([
    "packages/money/src/index.ts#add",
    "packages/ui/src/lib/card.ts#card",
    "packages/app/src/own/boot.ts#boot",
    "external left:pad",
  ]);
});

test("the script blocks of components are read, at their own lines", async () => {
  const script = 'import * as cart from "./cart";\ncart.total();';
  const graph = await graphOf({
    "cart.ts": "export function total() {}",
    "A.vue": `<template><p /></template>\n<script setup lang="ts">\n${script}\n</script>`,
    "B.svelte": `<p />\n<script>\n${script}\n</script>`,
    "C.astro": `---\n\n${script}\n---\n<p />`,
  });
  const calls = graph.edges.filter(({ kind }) => kind === "calls").map(({ from, to, line }) => [from, to, line]);
  expect(calls).toEqual(["A.vue", "B.svelte", "C.astro"].map((file) => [file, "cart.ts#total", 4]));
});

test("generated modules and assets are external, and a lost file dangles", async () => {
  const graph = await graphOf(`
    -- src/routes/+page.ts --
    import type { PageLoad } from "./$types";
    import "./page.css";
    import "./gone";
  `);
  expect(graph.dangling).toEqual(["./gone"]);
  expect(graph.unbound).toEqual([]);
});

test("an import that is erased or deferred says so, in both languages", async () => {
  const { root } = repository(
    files(`
    -- a.ts --
    import type { B } from "./b";
    import { type C } from "./c";
    import { d } from "./d";
    export const later = () => import("./e");
    -- a.py --
    import typing as t
    if t.TYPE_CHECKING:
        import b
    import d
    def later():
        import e
  `),
  ).commit(Object.fromEntries(["b.ts", "c.ts", "d.ts", "e.ts", "b.py", "d.py", "e.py"].map((path) => [path, ""])));
  const { graph } = await withWorkspace({ project: root }, (workspace) => workspace.revision());
  const manners = (path) =>
    graph
      .edgesIn(path)
      .filter(({ manner, to }) => manner & Manner.WholeModule && to)
      .map(({ manner }) => manner & ~Manner.WholeModule);
  expect(manners("a.ts")).toEqual([Manner.TypeOnly, Manner.TypeOnly, 0, Manner.Deferred]);
  expect(manners("a.py")).toEqual([Manner.TypeOnly, 0, Manner.Deferred]);
});
