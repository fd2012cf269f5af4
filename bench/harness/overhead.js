// Compares `test run` with the bare runner: the outcomes, and the median time.
// node bench/harness/overhead.js REPOSITORY vitest|PYTHON [RUNS]
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, resolve } from "node:path";

const [root, runner, runs = "3"] = [resolve(process.argv[2]), ...process.argv.slice(3)];
const scratch = mkdtempSync(join(tmpdir(), "holdfast-bench-"));
const [bareFile, ownFile] = [join(scratch, "bare.json"), join(scratch, "own.json")];
const bare =
  runner === "vitest"
    ? [
        process.execPath,
        "node_modules/vitest/vitest.mjs",
        "run",
        "--coverage.enabled=false",
        "--reporter=json",
        `--outputFile=${bareFile}`,
      ]
    : [runner, "-m", "pytest", "-v", "--continue-on-collection-errors"];
const own = [
  process.execPath,
  resolve(import.meta.dirname, "../../dist/holdfast.js"),
  "test",
  "run",
  "--profile=release",
  "--json",
  "-o",
  ownFile,
];
const STATUSES = { passed: "pass", xpass: "pass", failed: "fail", error: "error" };

function timed([program, ...args]) {
  const start = performance.now();
  const { stdout } = spawnSync(program, args, { cwd: root, encoding: "utf8", maxBuffer: Infinity });
  return { stdout, ms: performance.now() - start };
}

function bareOutcomes(stdout) {
  const line = (file, name, status) => `${file} ${name} ${STATUSES[status.toLowerCase()] ?? "skipped"}`;
  if (runner !== "vitest")
    return [...stdout.matchAll(/^(\S+?)::(.+) (PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)\b/gm)].map((match) =>
      line(...match.slice(1)),
    );
  return JSON.parse(readFileSync(bareFile, "utf8")).testResults.flatMap(({ name, assertionResults }) =>
    assertionResults.map(({ ancestorTitles, title, status }) =>
      line(relative(root, name), [...ancestorTitles, title].join("::"), status),
    ),
  );
}

const pairs = Array.from({ length: Number(runs) }, () => [timed(bare), timed(own)]);
const median = (side) => pairs.map((pair) => pair[side].ms).sort((a, b) => a - b)[pairs.length >> 1];
const expected = bareOutcomes(pairs[0][0].stdout);
const found = JSON.parse(readFileSync(ownFile, "utf8")).results.flatMap(({ file, titles, status }) =>
  titles ? `${file} ${titles.join("::")} ${status}` : [],
);
const balance = new Map();
for (const [lines, step] of [
  [expected, 1],
  [found, -1],
])
  for (const line of lines) balance.set(line, (balance.get(line) ?? 0) + step);
const differing = [...balance].filter(([, amount]) => amount !== 0);
console.log({
  bare: expected.length,
  holdfast: found.length,
  differing: differing.length,
  examples: differing.slice(0, 5),
  bareMs: median(0),
  holdfastMs: median(1),
});
rmSync(scratch, { recursive: true });
