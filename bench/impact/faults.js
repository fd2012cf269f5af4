// node bench/impact/faults.js REPOSITORY TRUTH.json [COUNT]
// Makes functions throw, one at a time, and checks that `test select` names every test that then fails.
// Only the test files that execute a function are run for it. It edits the repository, so give it a clone.
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { CLI, holds, withInserts } from "./shared.js";

const [repository, truthFile, wanted = "50"] = process.argv.slice(2);
const root = resolve(repository);
const { runner: name, scope, functions, files } = JSON.parse(readFileSync(truthFile, "utf8"));
const runner = await import(`./runners/${name}.js`);
const executes = ({ outside, tests }, id) => outside.includes(id) || tests.some(({ ran }) => ran.includes(id));
const executed = functions
  .map((entry, id) => ({ ...entry, suites: files.filter((file) => executes(file, id)).map(({ file }) => file) }))
  .filter(({ suites }) => suites.length > 0);
const chosen = Array.from(
  { length: +wanted },
  (_, at) => executed[Math.floor(((at + 0.5) * executed.length) / wanted)],
);

const totals = { faults: 0, noticed: 0, failures: 0, missed: 0, incomplete: 0 };
for (const { file, index, line, suites } of chosen) {
  const original = readFileSync(join(root, file), "utf8");
  try {
    writeFileSync(
      join(root, file),
      withInserts(original, runner.functionsIn(root, file, original)[index].inserts(runner.FAULT)),
    );
    const args = [CLI, "test", "select", "--base", "HEAD", "--json"];
    const selection = JSON.parse(spawnSync(process.execPath, args, { cwd: root, maxBuffer: Infinity }).stdout);
    const results = await runner.run(root, suites, scope);
    const failed = results.flatMap((result) =>
      result.tests.filter((test) => test.failed).map((test) => ({ ...test, file: result.file })),
    );
    const unloaded = suites.filter((suite) => !results.some((result) => result.file === suite));
    const isSelected = holds(selection.tests);
    const missed = [
      ...failed.filter((test) => !isSelected(test)).map((test) => `${test.file} ${test.name}`),
      ...unloaded.filter((suite) => !selection.files.includes(suite)),
    ];
    console.log(
      `${file}:${line}: ${failed.length} tests failed, ${unloaded.length} files did not load, ${missed.length} missed ${missed[0] ?? ""}`,
    );
    totals.faults++;
    totals.noticed += failed.length + unloaded.length > 0;
    totals.failures += failed.length + unloaded.length;
    totals.missed += missed.length;
    totals.incomplete += !selection.complete;
  } finally {
    writeFileSync(join(root, file), original);
  }
}
console.log(totals);
