import { parse } from "smol-toml";
import type { CargoManifest } from "./resolver.ts";

type Table = Record<string, unknown>;

const asTable = (value: unknown): Table => (typeof value === "object" && value !== null ? (value as Table) : {});
const asText = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
const crateName = (name: string): string => name.replaceAll("-", "_");

export function readManifest(text: string): CargoManifest {
  const cargo = parse(text);
  const [own, library] = [asText(asTable(cargo.package).name), asTable(cargo.lib)];
  const holders = [cargo, asTable(cargo.workspace), ...Object.values(asTable(cargo.target)).map(asTable)];
  const dependencies = holders
    .flatMap((holder) => [holder.dependencies, holder["dev-dependencies"], holder["build-dependencies"]])
    .flatMap((table) => Object.entries(asTable(table)))
    .flatMap(([name, how]): [string, string][] => {
      const path = asText(asTable(how).path);
      return path === undefined ? [] : [[crateName(name), path]];
    });
  const name = asText(library.name) ?? own;
  return { name: name && crateName(name), library: asText(library.path) ?? "src/lib.rs", dependencies };
}
