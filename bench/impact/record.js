// node bench/impact/record.js vitest|pytest REPOSITORY SOURCE_FOLDER TRUTH.json
// Records which functions each test executes. It edits the repository while it runs, so give it a clone.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { withInserts } from "./shared.js";

const [name, repository, scope, output] = process.argv.slice(2);
const runner = await import(`./runners/${name}.js`);
const root = resolve(repository);
const paths = execFileSync("git", ["ls-files", scope], { cwd: root, encoding: "utf8" })
  .split("\n")
  .filter(runner.isSource);
const originals = new Map(paths.map((path) => [path, readFileSync(join(root, path), "utf8")]));
const functions = [];
try {
  for (const [file, text] of originals) {
    const inserts = runner
      .functionsIn(root, file, text)
      .flatMap(({ line, inserts }, index) => inserts(runner.probe(functions.push({ file, line, index }) - 1)));
    writeFileSync(join(root, file), withInserts(text, inserts));
  }
  const files = await runner.run(root, undefined, scope);
  writeFileSync(output, JSON.stringify({ runner: name, scope, functions, files }));
  const tests = files.flatMap((file) => file.tests);
  console.log(
    `${functions.length} functions, ${files.length} files, ${tests.length} tests, ${tests.filter((test) => test.failed).length} failing`,
  );
} finally {
  for (const [file, text] of originals) writeFileSync(join(root, file), text);
}
