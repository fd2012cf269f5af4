// Compares cycles and forbidden imports with dependency-cruiser's. Each FOLDER is forbidden to import the others.
// DEPCRUISE names its program. Usage: node bench/rules/dependency-cruiser.js REPOSITORY TSCONFIG FOLDER...
import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { checkWith, compare, importOf, withFile } from "./shared.js";

const [repository, tsconfig, ...folders] = process.argv.slice(2);
const project = resolve(repository);
const within = (some) => `^(${some.map((folder) => folder.replaceAll(".", "\\.")).join("|")})(/|$)`;
const others = (folder) => folders.filter((other) => other !== folder);

function cruise(types) {
  const forbidden = [
    { name: "cycle", from: {}, to: { circular: true } },
    ...folders.map((folder) => ({
      name: "crossing",
      from: { path: within([folder]) },
      to: { path: within(others(folder)) },
    })),
  ];
  const options = {
    includeOnly: within(folders),
    tsPreCompilationDeps: types,
    tsConfig: { fileName: resolve(project, tsconfig) },
  };
  return withFile("rules.json", JSON.stringify({ forbidden, options }), (config) => {
    const args = ["--config", config, "--output-type", "json", ...folders];
    const { stdout, stderr } = spawnSync(process.env.DEPCRUISE ?? "depcruise", args, {
      cwd: project,
      maxBuffer: Infinity,
      encoding: "utf8",
    });
    if (!stdout) throw new Error(stderr);
    return JSON.parse(stdout).modules.flatMap(({ source, dependencies }) =>
      dependencies.map((edge) => ({ source, ...edge })),
    );
  });
}

/** The sets of files that circular imports join. */
function tangles(edges) {
  const groups = new Map();
  for (const { source, resolved } of edges.filter(({ circular }) => circular)) {
    const joined = new Set([source, resolved, ...(groups.get(source) ?? []), ...(groups.get(resolved) ?? [])]);
    for (const file of joined) groups.set(file, joined);
  }
  return [...new Set(groups.values())].map((group) => [...group].sort());
}

for (const types of [false, true]) {
  const { findings, unchecked } = await checkWith(project, [
    { kind: "no-cycles", scope: folders, type_imports: types },
    ...folders.map((folder) => ({ kind: "forbid-dependency", from: folder, to: others(folder), type_imports: types })),
  ]);
  const edges = await cruise(types);
  const ours = findings.flatMap(({ members }) => (members ? [members] : []));
  const theirs = tangles(edges);
  const title = (members) => `${members.length} files with ${members[0]}`;
  const crossings = edges.filter(({ rules }) => rules?.some(({ name }) => name === "crossing"));
  console.log(`\n${types ? "With" : "Without"} type imports; ${unchecked.length} undecided`);
  compare("Cycles", ours.map(title), theirs.map(title), "dependency-cruiser");
  compare("Files on cycles", ours.flat(), theirs.flat(), "dependency-cruiser");
  compare(
    "Forbidden imports",
    findings.filter(({ code }) => code === "rule/forbid-dependency").map(importOf),
    crossings.map(({ source, resolved }) => `${source} → ${resolved}`),
    "dependency-cruiser",
  );
}
