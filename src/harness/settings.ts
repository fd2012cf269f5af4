/** `[quality]` and `[test]` of `holdfast.toml`. */
import * as v from "valibot";
import { loadConfig } from "../config/config.ts";
import { type Document, errorAt, readValue, table } from "../config/document.ts";
import { Glob } from "../config/globs.ts";
import type { Project } from "../config/project.ts";
import type { Snapshot } from "../repo/snapshot.ts";
import { HoldfastError } from "../report/error.ts";
import { didYouMean } from "../report/words.ts";
import { KINDS, type QualityConfig, type TestKind } from "./model.ts";
import { BUILT_IN_PROFILES, type Profile } from "./profiles.ts";
import { QualityConfigError } from "./quality.ts";

export const ENGINES = [
  "vitest",
  "jest",
  "node-test",
  "playwright",
  "pytest",
  "go",
  "cargo",
  "nextest",
  "mix",
  "maven",
  "stryker",
  "mutmut",
  "go-fuzz",
  "cargo-fuzz",
  "schemathesis",
  "kani",
] as const;

const RANGE = "it must be from 0 to 100.";
const Percent = v.optional(v.pipe(v.number(), v.minValue(0, RANGE), v.maxValue(100, RANGE)));
const Seconds = v.pipe(v.number(), v.integer("it must be a whole number."), v.minValue(1, "it must be above 0."));
const Text = v.pipe(v.string(), v.nonEmpty("it must not be empty."));
const Kind = v.picklist(KINDS);

function keyedBy<K extends string, S extends v.GenericSchema>(
  keys: readonly K[],
  schema: S,
): v.GenericSchema<unknown, Partial<Record<K, v.InferOutput<S>>>> {
  return table(Object.fromEntries(keys.map((key) => [key, v.optional(schema)]))) as never;
}

export const QualityTable = table({
  block_on_required_failure: v.optional(v.boolean(), true),
  block_on_error: v.optional(v.boolean(), true),
  block_on_unavailable: v.optional(v.boolean(), false),
  warn_on_skipped: v.optional(v.boolean(), false),
  coverage_threshold: Percent,
  changed_coverage_threshold: Percent,
  mutation_score_threshold: Percent,
  max_duration_seconds: v.optional(Seconds),
  extra: v.optional(v.record(v.string(), v.unknown()), {}),
});

const CommandTable = table({
  name: Text,
  run: v.pipe(v.array(v.string()), v.minLength(1, "it must name a program.")),
  kind: v.optional(Kind, "unit"),
  folder: v.optional(Text),
  junit: v.optional(Glob),
  coverage: v.optional(Text),
});
export type CommandSettings = v.InferOutput<typeof CommandTable>;

const ProfileTable = table({
  extends: v.optional(Text),
  kinds: v.optional(v.array(Kind), []),
  max_seconds: v.optional(Seconds),
});

export const TestTable = table({
  engines: v.optional(v.array(v.picklist(ENGINES))),
  python: v.optional(Text),
  fuzz_seconds: v.optional(Seconds, 30),
  kinds: v.optional(keyedBy(KINDS, v.array(Glob)), {}),
  args: v.optional(keyedBy(ENGINES, v.array(v.string())), {}),
  profile: v.optional(v.record(v.string(), ProfileTable), {}),
  command: v.optional(v.array(CommandTable), []),
});

export interface Settings {
  quality: QualityConfig;
  test: v.InferOutput<typeof TestTable>;
  profiles: Map<string, Profile>;
  excludes(path: string): boolean;
}

const EMPTY: Document = { name: "", text: "", data: {}, lineOf: () => 1 };

export async function loadSettings(project: Project, snapshot: Snapshot): Promise<Settings> {
  try {
    const { document = EMPTY, excludes } = await loadConfig(project, snapshot);
    const test = readValue(document, ["test"], v.optional(TestTable, {}));
    const taken = new Set<string>(ENGINES);
    test.command.forEach(({ name }, index) => {
      if (taken.has(name)) throw errorAt(document, ["test", "command", index, "name"], `the name "${name}" is taken.`);
      taken.add(name);
    });
    const quality = readValue(document, ["quality"], v.optional(QualityTable, {}));
    return { quality, test, profiles: profilesOf(document, test.profile), excludes };
  } catch (error) {
    throw error instanceof HoldfastError ? new QualityConfigError(error.message) : error;
  }
}

/** A profile with a built-in name extends the built-in one, unless it lists kinds or names another. */
function profilesOf(document: Document, tables: Settings["test"]["profile"]): Map<string, Profile> {
  const names = [...new Set([...BUILT_IN_PROFILES.keys(), ...Object.keys(tables)])];
  const resolve = (name: string, seen: string[]): Profile => {
    const builtIn = BUILT_IN_PROFILES.get(name);
    if (!Object.hasOwn(tables, name)) return builtIn!;
    const { extends: parent, kinds, max_seconds: maxSeconds } = tables[name]!;
    const problem = (message: string): Error => errorAt(document, ["test", "profile", name], message);
    if (seen.includes(name)) throw problem(`the profile "${name}" extends itself.`);
    if (parent && !names.includes(parent))
      throw problem(`there is no profile "${parent}".${didYouMean(parent, names)}`);
    const base = parent ? resolve(parent, [...seen, name]) : undefined;
    const all: TestKind[] = base || kinds.length > 0 ? [...(base?.kinds ?? []), ...kinds] : (builtIn?.kinds ?? []);
    if (all.length === 0) throw problem(`the profile "${name}" needs "kinds" or "extends".`);
    const usual = base ?? builtIn ?? BUILT_IN_PROFILES.get("standard")!;
    return { name, kinds: [...new Set(all)], maxSeconds: maxSeconds ?? usual.maxSeconds };
  };
  return new Map(names.map((name) => [name, resolve(name, [])]));
}
