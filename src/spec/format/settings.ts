/** Reads `config.yml`. A bad entry is reported and ignored. */
import { posix } from "node:path";
import type { KeyPath } from "../../config/document.ts";
import { isMap, parseYaml } from "../../config/yaml.ts";
import { groupBy } from "../../report/collections.ts";
import { didYouMean } from "../../report/words.ts";
import { isSpecCode, isTunable, type Level, LEVELS, SPEC_CODES } from "../codes.ts";
import { selectorOf } from "../levels.ts";
import type { Override, Settings } from "../model.ts";
import { isAbsent, isBlank, isExactPath, isTexts, linesOf } from "./fields.ts";

const KEYS = ["default_base", "test_paths", "lib_paths", "severities", "overrides"];
const OVERRIDE_KEYS = ["subject", "requirement", "file", "code", "severity", "reason"];
const LEVEL_NAMES = LEVELS.join(", ");

export function parseSettings(text: string): Settings {
  const settings: Settings = { severities: {}, overrides: [], lines: {}, problems: [] };
  const yaml = parseYaml(linesOf(text).join("\n"));
  if (yaml.problem !== undefined) return { ...settings, broken: { line: yaml.line, why: yaml.problem } };
  if (isAbsent(yaml.value)) return settings;
  if (!isMap(yaml.value)) return { ...settings, broken: { line: 1, why: "it must have keys with values" } };
  new SettingsReader(settings, yaml.lineOf).read(yaml.value);
  return settings;
}

class SettingsReader {
  constructor(
    private readonly settings: Settings,
    private readonly lineOf: (path: KeyPath) => number,
  ) {}

  read(data: Record<string, unknown>): void {
    const { settings } = this;
    this.hasOnly(KEYS, data, []);
    for (const key of KEYS) settings.lines[key] = this.lineOf([key]);
    const { default_base: base, severities, overrides } = data;
    if (typeof base === "string" && !isBlank(base)) settings.defaultBase = base;
    else if (!isAbsent(base)) this.invalid(["default_base"], "default_base must name a revision");
    settings.testPaths = this.paths("test_paths", data.test_paths);
    settings.libPaths = this.paths("lib_paths", data.lib_paths);
    if (isMap(severities)) this.severities(severities);
    else if (!isAbsent(severities)) this.invalid(["severities"], "severities must give each code its level");
    if (Array.isArray(overrides)) this.overrides(overrides);
    else if (!isAbsent(overrides)) this.invalid(["overrides"], "overrides must be a list");
  }

  private invalid(path: KeyPath, why: string): undefined {
    this.settings.problems.push({ code: "config/invalid_value", line: this.lineOf(path), message: `${why}.` });
  }

  private hasOnly(known: readonly string[], data: Record<string, unknown>, path: KeyPath): boolean {
    const unknown = Object.keys(data).filter((key) => !known.includes(key));
    for (const key of unknown) {
      const message = `"${key}" is not a key of ${path[0] ?? "the config"}.${didYouMean(key, known)}`;
      this.settings.problems.push({ code: "config/unknown_key", line: this.lineOf([...path, key]), message });
    }
    return unknown.length === 0;
  }

  private paths(key: string, value: unknown): string[] | undefined {
    if (isAbsent(value)) return undefined;
    const paths = isTexts(value) ? value.map((path) => posix.normalize(path).replace(/(?<=.)\/$/, "")) : undefined;
    if (paths?.every((path) => path === "." || isExactPath(path))) return paths.map((path) => path.normalize());
    return this.invalid([key], `${key} must be a list of folders within the project`);
  }

  private severities(given: Record<string, unknown>): void {
    this.hasOnly(Object.keys(SPEC_CODES), given, ["severities"]);
    for (const code of Object.keys(given).filter(isSpecCode)) {
      const level = levelOf(given[code]);
      if (!isTunable(code)) this.invalid(["severities", code], `The level of ${code} cannot be set`);
      else if (level) this.settings.severities[code] = level;
      else this.invalid(["severities", code], `The level of ${code} must be one of ${LEVEL_NAMES}`);
    }
  }

  private overrides(entries: readonly unknown[]): void {
    const valid = entries.flatMap((entry, index) => this.override(entry, ["overrides", index]) ?? []);
    for (const [selector, [first, ...others]] of groupBy(valid, selectorOf)) {
      const message = `${others.length + 1} overrides select ${selector}, so none of them applies.`;
      if (others.length === 0) this.settings.overrides.push(first!);
      else this.settings.problems.push({ code: "config/invalid_value", line: first!.line, message });
    }
  }

  private override(entry: unknown, path: KeyPath): Override | undefined {
    if (!isMap(entry)) return this.invalid(path, "An override must have keys with values");
    if (!this.hasOnly(OVERRIDE_KEYS, entry, path)) return undefined;
    const fault = overrideFault(entry);
    if (fault) return this.invalid(path, `This override is ignored: ${fault}`);
    const given = Object.fromEntries(Object.entries(entry).filter(([, value]) => !isAbsent(value)));
    return { ...given, severity: levelOf(entry.severity), line: this.lineOf(path) } as Override;
  }
}

function levelOf(value: unknown): Level | undefined {
  return value === false ? "off" : LEVELS.find((level) => level === value);
}

function overrideFault(entry: Record<string, unknown>): string | undefined {
  const { subject, requirement, file, code, severity, reason } = entry;
  if (!isSpecCode(code)) return `"${code}" is not a finding code`;
  if (!isTunable(code)) return `the level of ${code} cannot be set`;
  if (!levelOf(severity)) return `its severity must be one of ${LEVEL_NAMES}`;
  if (typeof reason !== "string" || isBlank(reason)) return "it needs a reason";
  if (isAbsent(file)) {
    if (typeof subject !== "string") return "it needs a subject or a file";
    return isAbsent(requirement) || typeof requirement === "string" ? undefined : "its requirement must be an id";
  }
  if (!isAbsent(subject) || !isAbsent(requirement)) return "a file cannot go with a subject or a requirement";
  if (typeof file !== "string" || !isExactPath(file)) return "its file must be one exact path within the project";
  return code === "change/uncovered_file" && severity === "info"
    ? undefined
    : "a file can only set change/uncovered_file to info";
}
