// Times a cold index and a warm gate, beside the peers whose programs are named in CODEGRAPH and FALLOW.
// Usage: node bench/speed.js REPOSITORY [FILE TEXT REPLACEMENT [GATE FLAGS...]]
// Before each warm run TEXT in FILE becomes REPLACEMENT, with {n} a new number, so that no tool has seen the edit.
import { spawnSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, cloneOf, quantile, timed } from "./agents/shared.js";

const [repository, file, text, replacement, ...flags] = process.argv.slice(2);
const { CODEGRAPH, FALLOW, COLD_RUNS = 3, WARM_RUNS = 15 } = process.env;
const cwd = cloneOf(repository);
const env = { ...process.env, DO_NOT_TRACK: "1", CODEGRAPH_TELEMETRY: "0", FALLOW_TELEMETRY: "off" };

/** Runs under GNU time, for the peak memory. */
async function measure(command) {
  let result;
  const ms = await timed(
    () => (result = spawnSync("time", ["-f", "%M", ...command], { cwd, env, encoding: "utf8", maxBuffer: Infinity })),
  );
  if (result.error || result.status > 1)
    throw new Error(`${command.join(" ")} failed: ${result.error ?? result.stderr}`);
  return { ms, mb: Number(result.stderr.trim().split("\n").at(-1)) / 1024 };
}

/** The tools take turns, so that they meet the same conditions. */
async function compare(title, runs, tools) {
  const samples = new Map(tools.map(([name]) => [name, []]));
  for (let turn = 0; turn < runs; turn++) {
    for (const [name, prepare, command] of tools) {
      prepare();
      samples.get(name).push(await measure(command));
    }
  }
  const median = (name, key) =>
    quantile(
      samples.get(name).map((sample) => sample[key]),
      0.5,
    );
  const row = (name) => ({
    ms: median(name, "ms"),
    "peak MB": median(name, "mb"),
    "Holdfast / this": +(median("Holdfast", "ms") / median(name, "ms")).toFixed(3),
  });
  console.log(title);
  if (runs > 0) console.table(Object.fromEntries(tools.map(([name]) => [name, row(name)])));
}

const remove = (folder) => () => rmSync(join(cwd, folder), { recursive: true, force: true });
await compare("Cold index", Number(COLD_RUNS), [
  ["Holdfast", remove(".git/holdfast"), [process.execPath, CLI, "analyze"]],
  ...(CODEGRAPH ? [["CodeGraph", remove(".codegraph"), [CODEGRAPH, "init"]]] : []),
]);
remove(".codegraph")();

if (file) {
  const original = readFileSync(join(cwd, file), "utf8");
  if (!original.includes(text)) throw new Error(`${file} does not contain ${text}`);
  let edits = 0;
  const edit = () =>
    writeFileSync(
      join(cwd, file),
      original.replace(text, () => replacement.replace("{n}", ++edits + 100)),
    );
  const tools = [
    ["Holdfast", edit, [process.execPath, CLI, "gate", "--base", "HEAD", ...flags]],
    ...(FALLOW ? [["fallow", edit, [FALLOW, "architecture"]]] : []),
  ];
  for (const [, , command] of tools) await measure(command);
  await compare("A fresh process after one edit", Number(WARM_RUNS), tools);
}
