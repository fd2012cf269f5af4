import { check, type CheckOptions } from "../../src/index.ts";
import { type Files, repository } from "../support/repository.ts";

/** A `[[rule]]` table. JSON's strings, numbers and lists are TOML's too. */
export function rule(kind: string, fields: Record<string, unknown> = {}) {
  const lines = Object.entries({ kind, ...fields }).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
  return `[[rule]]\n${lines.join("\n")}\n\n`;
}

/** Checks one revision whole. */
export function checked(config: string, files: Files, options: CheckOptions = {}) {
  return check({ project: repository({ "holdfast.toml": config, ...files }).root, ...options });
}

/** Checks what `edits` do to `files`. */
export function changed(config: string, files: Files, edits: Files) {
  return check({ project: repository({ "holdfast.toml": config, ...files }).write(edits).root, diffOnly: true });
}

export function places({ findings }: { findings: { file: string; line: number }[] }) {
  return findings.map(({ file, line }) => `${file}:${line}`);
}

export function symbols({ findings }: { findings: { symbol?: string; file: string }[] }) {
  return findings.map(({ symbol, file }) => symbol ?? file);
}
