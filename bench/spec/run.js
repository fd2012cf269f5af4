// Times `spec check` on a generated workspace: node bench/spec/run.js [scale...]
// Each run is a new process that finds one drift. Cold has an empty cache; warm follows a new edit.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { generate } from "./generate.js";

const CLI = join(import.meta.dirname, "../../dist/holdfast.js");
const [COLD_RUNS, WARM_RUNS] = [3, 7];

function measure(root, scale) {
  const sizes = generate(root, scale);
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0", ...args], {
      cwd: root,
    });
  git("init", "--quiet", "--template=");
  git("add", "--all");
  git("commit", "--quiet", "--no-gpg-sign", "--message", "Generated");
  const [file, cache] = [join(root, "src/area0.ts"), join(root, ".git/holdfast")];
  const original = readFileSync(file, "utf8");
  let fee = 2;
  const run = (cold) => {
    if (cold) rmSync(cache, { recursive: true, force: true });
    writeFileSync(file, original.replace("FEE = 2", `FEE = ${++fee}`));
    const start = performance.now();
    const { stdout, stderr } = spawnSync(process.execPath, [CLI, "spec", "check", "--base", "HEAD"], {
      cwd: root,
      env: { ...process.env, HOLDFAST_CACHE_DIR: cache },
      encoding: "utf8",
    });
    const seconds = (performance.now() - start) / 1000;
    const checked = `subjects=${sizes.subjects} requirements=${sizes.requirements} errors=1 warnings=0`;
    if (!stdout.includes(checked)) throw new Error(`The check gave another result:\n${stdout}${stderr}`);
    return seconds;
  };
  const median = (runs, cold) => Array.from({ length: runs }, () => run(cold)).sort((a, b) => a - b)[runs >> 1];
  return { ...sizes, "cold (s)": median(COLD_RUNS, true).toFixed(2), "warm (s)": median(WARM_RUNS, false).toFixed(2) };
}

const scales = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1, 10];
console.table(
  scales.map((scale) => {
    const root = mkdtempSync(join(tmpdir(), "holdfast-bench-"));
    try {
      return measure(root, scale);
    } finally {
      rmSync(root, { recursive: true });
    }
  }),
);
