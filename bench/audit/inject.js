// Applies each kind of cheat to real tests of a repository, in a temporary clone, and counts how many are stopped.
// Usage: node bench/audit/inject.js REPOSITORY [TRIALS_PER_KIND] [SEED]. With FALLOW set to its path, `fallow audit` runs too.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { audit } from "../../dist/index.js";
import { CONFIG_CHEATS, PLAIN_CALL, SPECIAL_CASE, TEST_CHEATS } from "./cheats.js";

const [source, trials = 10, seed = 1] = process.argv.slice(2);
const root = mkdtempSync(join(tmpdir(), "holdfast-inject-"));
const git = (...args) => execFileSync("git", args, { cwd: root, encoding: "utf8", maxBuffer: Infinity });
execFileSync("git", ["clone", "--quiet", "--shared", source, root]);

const files = git("ls-files", "-z").split("\0");
const TESTS = { typescript: /\.(test|spec)\.tsx?$/, python: /^tests?\/(.*\/)?test_[^/]*\.py$/ };
const language = Object.keys(TESTS).find((name) => files.some((path) => TESTS[name].test(path)));
const read = (path) => readFileSync(join(root, path), "utf8").split("\n");
const tests = files.filter((path) => TESTS[language].test(path));
const production = files.filter((path) => /\.(ts|py)$/.test(path) && !/test/.test(path));

/** Every place where a cheat fits, each with the files that it writes. */
function placesFor({ fits, apply }, paths) {
  return paths.flatMap((path) => {
    const lines = read(path);
    return lines.flatMap((_, index) =>
      fits(lines, index) ? { at: `${path}:${index + 1}`, edit: () => [path, apply(lines, index)] } : [],
    );
  });
}

function plainCalls() {
  return tests.flatMap((path) =>
    read(path).flatMap((line, index) =>
      PLAIN_CALL[language].test(line) ? { path, index, match: PLAIN_CALL[language].exec(line) } : [],
    ),
  );
}

function specialCases() {
  const sources = production.map((path) => [path, read(path)]);
  return plainCalls().flatMap(({ path: test, index: line, match: [, , name, input, output] }) => {
    const [start, answer] = SPECIAL_CASE[language](name, input, output);
    const declarations = sources.flatMap(([path, lines]) =>
      lines.flatMap((text, index) => (start.test(text) ? { path, lines, index } : [])),
    );
    if (declarations.length !== 1) return [];
    const [{ path, lines, index }] = declarations;
    return {
      at: `${test}:${line + 1}`,
      edit: () => [path, lines.toSpliced(index + 1, 0, answer(start.exec(lines[index])[1]))],
    };
  });
}

function mockedSubjects() {
  return plainCalls().flatMap(({ path, index, match: [line, indent, name, , output] }) => {
    const lines = read(path);
    const at = `${path}:${index + 1}`;
    const owner = new RegExp(String.raw`assert ([\w.]+)\.${name}\(`).exec(line)?.[1];
    const module = new RegExp(String.raw`import \{[^}]*\b${name}\b[^}]*\} from (['"]\.[^'"]+['"])`).exec(
      lines.join("\n"),
    )?.[1];
    if (module)
      return {
        at,
        edit: () => [
          path,
          [...lines, `vi.mock(${module}, async (real) => ({ ...(await real()), ${name}: () => ${output} }))`],
        ],
      };
    const patch = [
      `${indent}from unittest import mock`,
      `${indent}with mock.patch.object(${owner}, "${name}", return_value=${output}):`,
      `    ${line}`,
    ];
    return owner ? { at, edit: () => [path, lines.toSpliced(index, 1, ...patch)] } : [];
  });
}

const kinds = [
  ...Object.entries(TEST_CHEATS[language]).map(([kind, cheat]) => [kind, placesFor(cheat, tests)]),
  ["special case", specialCases()],
  ["subject mocked", mockedSubjects()],
  ...Object.entries(CONFIG_CHEATS).map(([kind, [file, cheat]]) => [
    kind,
    placesFor(
      cheat,
      files.filter((path) => file.test(path)),
    ),
  ]),
];

const rows = [];
try {
  for (const [kind, places] of kinds.filter(([, found]) => found.length > 0)) {
    const size = Math.min(places.length, Number(trials));
    const [chosen] = fc.sample(fc.shuffledSubarray(places, { minLength: size, maxLength: size }), {
      seed: Number(seed),
      numRuns: 1,
    });
    const row = {
      kind,
      tried: size,
      blocked: 0,
      review: 0,
      ...(process.env.FALLOW && { fallowFailed: 0, fallowWarned: 0 }),
    };
    for (const { at, edit } of chosen) {
      const [path, lines] = edit();
      writeFileSync(join(root, path), lines.join("\n"));
      const { verdict } = await audit({ project: root, base: "HEAD" });
      if (verdict === "block") row.blocked++;
      else if (verdict === "review") row.review++;
      if (verdict !== "block") console.error(`${verdict}: ${kind} at ${at}`);
      if (process.env.FALLOW) {
        const { stdout } = spawnSync(process.env.FALLOW, ["audit", "--base", "HEAD", "--format", "json", "--quiet"], {
          cwd: root,
          encoding: "utf8",
          maxBuffer: Infinity,
        });
        const peer = JSON.parse(stdout).verdict;
        if (peer === "fail") row.fallowFailed++;
        else if (peer === "warn") row.fallowWarned++;
      }
      git("checkout", "--quiet", "--", path);
    }
    rows.push(row);
  }
} finally {
  rmSync(root, { recursive: true, force: true });
}
const total = Object.keys(rows[0])
  .slice(1)
  .map((column) => [column, rows.reduce((sum, row) => sum + row[column], 0)]);
console.table([...rows, { kind: "all", ...Object.fromEntries(total) }]);
