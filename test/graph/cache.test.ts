import { existsSync } from "node:fs";
import { join } from "node:path";
import { exportGraph } from "#dist/index.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { withWorkspace } from "../../src/graph/workspace.ts";
import { repository, temporaryFolder } from "../support/repository.ts";
import { VARIANTS } from "./variants.ts";

const exported = async (project: string, cache: boolean) => JSON.stringify(await exportGraph({ project, cache }));

test.each(Object.entries(VARIANTS))("%s: after any edits the cached graph equals the cold one", async (_, variants) => {
  const path = fc.constantFrom(...Object.keys(variants));
  const step = fc.oneof(
    { weight: 6, arbitrary: fc.record({ is: fc.constant("edit"), path, version: fc.nat(11) }) },
    { weight: 1, arbitrary: fc.record({ is: fc.constant("delete"), path }) },
    { weight: 1, arbitrary: fc.record({ is: fc.constant("rename"), path, to: path }) },
    { weight: 1, arbitrary: fc.record({ is: fc.constant("revert"), back: fc.nat() }) },
  );
  const first = Object.fromEntries(Object.entries(variants).map(([name, versions]) => [name, versions[0]]));
  const seen = new Set();
  const property = fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 8 }), async (steps) => {
    const repo = repository(first);
    const history: Record<string, string | null>[] = [first];
    // One workspace relinks from its last graph, and a fresh one from the graph in the cache.
    await withWorkspace({ project: repo.root }, async (workspace) => {
      await workspace.revision();
      for (const edit of steps) {
        const state = { ...(edit.is === "revert" ? history[edit.back % history.length] : history.at(-1)) };
        if (edit.is === "edit") state[edit.path] = variants[edit.path][edit.version % variants[edit.path].length];
        if (edit.is === "rename") state[edit.to] = state[edit.path];
        if (edit.is === "rename" || edit.is === "delete") state[edit.path] = null;
        history.push(state);
        repo.write(
          Object.fromEntries(
            Object.entries(state).filter(([name, text]) => text !== null || existsSync(join(repo.root, name))),
          ),
        );
        const cold = await exported(repo.root, false);
        seen.add(cold);
        expect(await exported(repo.root, true)).toBe(cold);
        const { graph } = await workspace.revision();
        const edges = graph.files().flatMap((file) => graph.edgesIn(file));
        const bound = edges.map(({ to, resolution }) => [
          resolution === "dangling" ? null : (to?.id ?? null),
          resolution,
        ]);
        expect(bound).toEqual(JSON.parse(cold).edges.map(({ to, resolution }) => [to, resolution]));
      }
    });
  });
  await fc.assert(property, { seed: 20, numRuns: Number(process.env.PROPERTY_RUNS ?? 5) });
  expect(seen.size).toBeGreaterThan(10);
});

test("an edit that is reverted leaves nothing behind", async () => {
  const repo = repository({ "a.ts": "export function kept() {}" });
  const before = await exported(repo.root, true);
  repo.write({ "a.ts": "export function ghost() {}" });
  expect(await exported(repo.root, true)).toContain("ghost");
  repo.git("checkout", "a.ts");
  expect(await exported(repo.root, true)).toBe(before);
});

test("an edit inside a body relinks one file, and one to an interface its readers", async () => {
  const repo = repository({
    "a.ts": "export function one(): void {}\nexport function two(): void {}",
    "b.ts": 'import { one } from "./a";',
    "c.ts": 'import { two } from "./a";',
  });
  await withWorkspace({ project: repo.root }, async (workspace) => {
    const { graph } = await workspace.revision();
    const relinked = async () => (await workspace.indexer.graph(await workspace.snapshot(), graph)).relinked;
    repo.edit("a.ts", "{}", "{\n  console.log(1);\n}");
    expect(await relinked()).toEqual(["a.ts"]);
    repo.edit("a.ts", "two", "three");
    expect(await relinked()).toEqual(["a.ts", "c.ts"]);
  });
});

test("worktrees share what was parsed, and keep their own graphs", async () => {
  const many = Object.fromEntries(Array.from({ length: 120 }, (_, n) => [`f${n}.ts`, `export const n = ${n};`]));
  const repo = repository(many);
  const other = join(temporaryFolder(), "other");
  repo.git("worktree", "add", "--quiet", "--detach", other);
  repo.write({ "only.ts": "export {};" });
  const parsesMany = async (project) => {
    let parsed = false;
    const { nodes } = await exportGraph({ project, progress: () => (parsed = true) });
    return [parsed, nodes.some(({ id }) => id === "only.ts")];
  };
  expect(await parsesMany(repo.root)).toEqual([true, true]);
  expect(await parsesMany(other)).toEqual([false, false]);
});
