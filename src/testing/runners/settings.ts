/** Reads a tool's settings as plain data, whether they are written as JSON, YAML, TOML, INI or code. */
import { parse as parseJson } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";
import { parseIni } from "../../formats/ini.ts";
import type { Graph } from "../../graph/graph.ts";
import { extensionOf } from "../../languages/paths.ts";
import { invoke } from "../run/calls.ts";
import { moduleScope } from "../run/names.ts";
import { Run } from "../run/run.ts";
import { asWritten } from "../terms/operate.ts";
import { isOperation, opaque, type Term } from "../terms/term.ts";

/** A value that only running the file would give. */
export const COMPUTED = "\0computed";

/** Throws if the file is not what its name says. Source files must be prepared. */
export function readSettings(graph: Graph, path: string): unknown {
  if (graph.has(path)) return exportedSettings(graph, path);
  const text = graph.snapshot.text(path) ?? "";
  const extension = extensionOf(path);
  if (extension === ".toml") return parseToml(text);
  if (/\.(ini|cfg|coveragerc)$/.test(path)) return parseIni(text);
  return /\.ya?ml$/.test(path)
    ? parseYaml(text, { merge: true, logLevel: "error", uniqueKeys: false })
    : parseJson(text);
}

function exportedSettings(graph: Graph, path: string): unknown {
  const problem = graph.problemOf(path);
  if (problem) throw new Error(problem);
  const run = new Run(
    { graph, identify: (symbol) => symbol, isSupport: ({ file }) => file === path || /config/i.test(file) },
    [],
  );
  const { values } = moduleScope(run, path);
  const dataOf = (value: Term): unknown => {
    const term = asWritten(value);
    const { kind, parts } = term;
    if (kind === "literal") return term.value;
    if (kind === "list") return parts.map(dataOf);
    if (kind === "record")
      return Object.fromEntries(
        parts.flatMap((part) => (part.kind === "pair" ? [[part.name, dataOf(part.parts[0]!)]] : [])),
      );
    if (term.closure?.node.kind === "function") return dataOf(invoke(run, term, [opaque("options")]));
    if (isOperation(term, "regex")) return parts[0]!.value;
    // `defineConfig(a)` and `mergeConfig(a, b)` give their arguments, and a function around settings gives those.
    const objects =
      kind === "call" || isOperation(term, "function")
        ? parts.filter(
            (part) =>
              asWritten(part).kind === "record" ||
              part.kind === "list" ||
              part.kind === "call" ||
              isOperation(part, "function"),
          )
        : [];
    return objects.length > 0 ? objects.map(dataOf).reduce(merged) : COMPUTED;
  };
  const exported = values.get("export default") ?? values.get("export =");
  return exported
    ? dataOf(exported)
    : Object.fromEntries(
        [...values].flatMap(([name, value]) => (value.closure ? [] : [[name.replace("export ", ""), dataOf(value)]])),
      );
}

function merged(a: unknown, b: unknown): unknown {
  if (Array.isArray(a) && Array.isArray(b)) return [...a, ...b];
  if (!isTable(a) || !isTable(b)) return b === undefined || b === COMPUTED ? (a ?? b) : b;
  return Object.fromEntries([...Object.keys(a), ...Object.keys(b)].map((key) => [key, merged(a[key], b[key])]));
}

export function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function valueAt(data: unknown, ...keys: string[]): unknown {
  return keys.reduce((value, key) => (isTable(value) && Object.hasOwn(value, key) ? value[key] : undefined), data);
}

/** A setting that holds texts: a list, or one text. `split` says how a text lists several. */
export function textsOf(value: unknown, split?: RegExp): string[] | undefined {
  if (typeof value === "string") return split ? value.split(split).filter(Boolean) : [value];
  return Array.isArray(value) ? value.flatMap((item) => textsOf(item) ?? []) : undefined;
}

/** Every value in the data, by its dotted path. */
export function leavesOf(data: unknown, path: string = "", depth: number = 0): [path: string, value: unknown][] {
  if (typeof data !== "object" || data === null || depth > 12) return [[path, data]];
  return Object.entries(data).flatMap(([key, value]) => leavesOf(value, path ? `${path}.${key}` : key, depth + 1));
}
