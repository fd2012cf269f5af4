import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseYaml } from "yaml";
import { fileNameOf } from "../paths.ts";
import type { PackageManifest } from "./resolver.ts";
import type { Tsconfig } from "./tsconfig.ts";

const DEPENDENCY_FIELDS = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];

type Json = Record<string, unknown>;

const asObject = (value: unknown): Json => (typeof value === "object" && value !== null ? (value as Json) : {});
const asText = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
const asTexts = (value: unknown): string[] => [value].flat().filter((item) => typeof item === "string");

/** Keeps only what resolution reads, so that a version bump relinks nothing. */
export function readManifest(text: string, path: string): PackageManifest | Tsconfig {
  const name = fileNameOf(path);
  if (name === "pnpm-workspace.yaml")
    return { entries: [], installed: [], workspaces: asTexts(asObject(parseYaml(text)).packages) };
  const json = asObject(parseJsonc(text, [], { allowTrailingComma: true }));
  return name === "package.json" ? readPackage(json) : readTsconfig(json);
}

function readPackage(json: Json): PackageManifest {
  const dependencies = DEPENDENCY_FIELDS.flatMap((field) => Object.entries(asObject(json[field])));
  return {
    name: asText(json.name),
    entries: asTexts([json.source, json.module, json.main, json.types, json.typings]),
    exports: json.exports,
    imports: json.imports,
    workspaces: asTexts(Array.isArray(json.workspaces) ? json.workspaces : asObject(json.workspaces).packages),
    installed: dependencies
      .filter(([, range]) => !/^(workspace:|file:|link:|portal:|\*$)/.test(`${range}`))
      .map(([name]) => name),
  };
}

function readTsconfig(json: Json): Tsconfig {
  const options = asObject(json.compilerOptions);
  return {
    extends: asTexts(json.extends),
    references: asTexts([json.references].flat().map((reference) => asObject(reference).path)),
    include: json.include || json.files ? asTexts([json.include, json.files].flat()) : undefined,
    baseUrl: asText(options.baseUrl),
    outDir: asText(options.outDir),
    rootDir: asText(options.rootDir),
    paths: options.paths
      ? Object.entries(asObject(options.paths)).map(([pattern, targets]) => [pattern, asTexts(targets)])
      : undefined,
  };
}
