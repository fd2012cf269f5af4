// Compares `holdfast graph export` with a language's own tooling. See README.md for the method.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { compare } from "./compare.js";

const USAGE = "Usage: node bench/accuracy/run.js LANGUAGE REPOSITORY [--answers FILE] [--show wrong,missed,external]";
const oracle = (name) => join(import.meta.dirname, "oracles", name);
/** Each oracle reads file names on its standard input, and prints one site a line. */
const ORACLES = {
  typescript: { files: /\.[cm]?tsx?$/, command: [process.execPath, oracle("typescript.js")] },
  python: { files: /\.py$/, command: [process.env.PYTHON ?? "python3", oracle("python.py")] },
  go: { files: /\.go$/, command: ["env", "GO111MODULE=off", "go", "run", oracle("go.go")] },
  java: { files: /\.java$/, command: ["java", oracle("Sites.java")] },
  elixir: { files: /(^|\/)lib\/.*\.ex$/, command: ["elixir", oracle("elixir.exs")] },
};

function run([program, ...args], cwd, input) {
  return execFileSync(program, args, { cwd, input, encoding: "utf8", maxBuffer: Infinity, stdio: ["pipe", "pipe", 2] });
}

/** The oracle's answers, kept in `file` if one is given, because they take long to get. */
function answers({ files, command }, root, file) {
  if (file && existsSync(file)) return readFileSync(file, "utf8");
  const paths = run(["git", "ls-files", "-z"], root).split("\0");
  const text = run(command, root, paths.filter((path) => files.test(path)).join("\n"));
  if (file) writeFileSync(file, text);
  return text;
}

const options = { answers: { type: "string" }, show: { type: "string", default: "" } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const [language, repository] = positionals;
if (!ORACLES[language] || !repository) {
  console.error(`${USAGE}\nLanguages: ${Object.keys(ORACLES).join(", ")}`);
  process.exit(2);
}
const root = realpathSync(repository);
const lines = answers(ORACLES[language], root, values.answers).split("\n");
const sites = lines.filter((line) => line.startsWith("{")).map((line) => JSON.parse(line));
const cli = join(import.meta.dirname, "../../dist/holdfast.js");
const graph = JSON.parse(run([process.execPath, cli, "graph", "export", "--no-cache"], root));
const { figures, faults } = compare(graph, sites);
for (const kind of values.show.split(",")) for (const fault of faults[kind] ?? []) console.log(`${kind} ${fault}`);
for (const [name, [part, whole]] of Object.entries(figures)) {
  console.log(`${name}: ${((100 * part) / (whole || 1)).toFixed(2)}% (${part} of ${whole})`);
}
