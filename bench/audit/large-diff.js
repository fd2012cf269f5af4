// Times the gate, in a fresh process, on test files of which every line changed. Usage: node bench/audit/large-diff.js [LINES]
import { execFileSync, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, quantile, scratch, timed } from "../agents/shared.js";

const lines = Number(process.argv[2] ?? 3000);
const repeat = (times, text) => Array.from({ length: times }, (_, n) => text(n)).join("");
const script = (title, check) =>
  `import { expect, it } from "vitest";\nimport { price } from "./shop";\n` +
  repeat(
    lines / 5,
    (n) =>
      `it("${title} ${n}", () => {\n  const ${title} = price(${n});\n  expect(${title}.net).${check(n)};\n  expect(${title}.tags).toEqual([${n}]);\n});\n`,
  );
const python = (title, check) =>
  `from shop import price\n${repeat(lines / 4, (n) => `def test_${title}_${n}():\n    ${title} = price(${n})\n    assert ${title}.net ${check(n)}\n    assert ${title}.tags == [${n}]\n`)}`;
const single = (input) =>
  `import { price } from "./shop";\nit("prices", () => {\n${repeat(lines, (n) => `  expect(price(${input(n)}).net).toBe(${n});\n`)}});\n`;

const DIFFS = {
  "TypeScript, renamed": ["shop.test.ts", script("bill", (n) => `toBe(${n})`), script("due", (n) => `toEqual(${n})`)],
  "TypeScript, renamed and weakened": [
    "shop.test.ts",
    script("bill", (n) => `toBe(${n})`),
    script("due", () => "toBeDefined()"),
  ],
  "TypeScript, one test with new inputs": ["shop.test.ts", single((n) => n), single((n) => n + 0.5)],
  "Python, renamed and weakened": [
    "test_shop.py",
    python("bill", (n) => `== ${n}`),
    python("due", () => "is not None"),
  ],
};

const rows = {};
for (const [name, [file, before, after]] of Object.entries(DIFFS)) {
  const cwd = scratch();
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=Bench", "-c", "user.email=bench@example.com", ...args], { cwd });
  writeFileSync(join(cwd, "shop.ts"), "export const price = (n) => ({ net: n, tags: [n] });\n");
  writeFileSync(join(cwd, "shop.py"), "def price(n):\n    return n\n");
  writeFileSync(join(cwd, file), before);
  git("init", "--quiet");
  git("add", "--all");
  git("commit", "--quiet", "--message", "Start");
  const times = [];
  let report;
  for (let turn = 0; turn < Number(process.env.RUNS ?? 6); turn++) {
    writeFileSync(join(cwd, file), after + "\n".repeat(turn));
    times.push(
      await timed(
        () =>
          (report = spawnSync(process.execPath, [CLI, "gate", "--base", "HEAD", "--json"], {
            cwd,
            maxBuffer: Infinity,
          }).stdout),
      ),
    );
  }
  const { verdict, findings } = JSON.parse(report);
  rows[name] = { ms: quantile(times, 0.5), verdict, findings: findings.length };
}
console.table(rows);
