// Compares the imports within one Python package with grimp's. PYTHON names an interpreter that has grimp.
// Usage: node bench/rules/grimp.js REPOSITORY PACKAGE_FOLDER
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { checkWith, compare, importOf } from "./shared.js";

const PROGRAM = `
import grimp, json, sys
graph = grimp.build_graph(sys.argv[1], cache_dir=None, exclude_type_checking_imports=sys.argv[2] == "false")
print(json.dumps([[a, b] for a in sorted(graph.modules) for b in sorted(graph.find_modules_directly_imported_by(a))]))
`;
const [project, folder] = [resolve(process.argv[2]), process.argv[3]];

function fileOf(module) {
  const path = join(dirname(folder), ...module.split("."));
  return existsSync(join(project, `${path}.py`)) ? `${path}.py` : `${path}/__init__.py`;
}

for (const types of [true, false]) {
  // With both ends the same, the rule reports every import in the package.
  const { findings } = await checkWith(project, [
    { kind: "forbid-dependency", from: folder, to: folder, type_imports: types },
  ]);
  const output = execFileSync(process.env.PYTHON ?? "python3", ["-B", "-c", PROGRAM, basename(folder), `${types}`], {
    env: { ...process.env, PYTHONPATH: join(project, dirname(folder)) },
  });
  const theirs = JSON.parse(output).map(([from, to]) => `${fileOf(from)} → ${fileOf(to)}`);
  compare(types ? "All imports" : "Imports that run", findings.map(importOf), theirs, "grimp");
}
