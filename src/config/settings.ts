/** The top level of `holdfast.toml`. Loaded only for a project that has one. */
import { win32 } from "node:path";
import * as v from "valibot";
import type { Config } from "./config.ts";
import { readValue, table } from "./document.ts";
import { Glob, matcherOf } from "./globs.ts";
import { parseToml } from "./toml.ts";

const Text = v.pipe(v.string(), v.nonEmpty("it must not be empty."));
const IsInside = v.check(
  (path: string) => !win32.isAbsolute(path) && !win32.normalize(`${path}/`).startsWith("..\\"),
  "it must be a relative path within the project.",
);
const FeatureTable = v.optional(v.unknown());

export const SETTINGS = {
  default_base: v.optional(v.pipe(Text, v.description("The revision that gates compare with."))),
  exclude: v.optional(v.pipe(v.array(Glob), v.description("Files to leave out of reports.")), []),
  spec_dir: v.optional(v.pipe(Text, IsInside, v.description("The folder of the spec workspace."))),
  rule: FeatureTable,
  severity: FeatureTable,
  suppress: FeatureTable,
  quality: FeatureTable,
  test: FeatureTable,
};

export function parseConfig(name: string, text: string): Config {
  const document = parseToml(name, text);
  const { default_base: defaultBase, spec_dir: specDir, exclude } = readValue(document, [], table(SETTINGS));
  return { document, defaultBase, specDir, exclude, excludes: matcherOf(exclude) };
}
