/** GitLab's Code Quality report. */
import type { View } from "../blocks.ts";
import type { Severity } from "../finding.ts";
import { digestOf } from "../report.ts";
import { findingsOf, repositoryPath } from "./located.ts";
import type { RenderOptions } from "./options.ts";
import { printable } from "./text.ts";

const LEVELS: Record<Severity, string> = { error: "critical", review: "major", warning: "minor", info: "info" };

export function renderGitlab(view: View, options: RenderOptions): string {
  const locate = (file: string, begin: number): object => ({ path: repositoryPath(file, options), lines: { begin } });
  const found = findingsOf(view).findings.map(({ id, code, severity, file, line, message, fix }) => ({
    description: printable(`${message} Fix: ${fix}`),
    check_name: code,
    fingerprint: id,
    severity: LEVELS[severity],
    location: locate(file, line),
  }));
  // The format has no other place for what was not checked.
  const gaps = view.report.unchecked.map(({ what, why }) => ({
    description: printable(`Not checked: ${what}: ${why}`),
    check_name: "unchecked",
    fingerprint: digestOf([what, why]).slice(0, 12),
    severity: "info",
    location: locate(/^\S+\.\w+$/.test(what) ? what : "holdfast.toml", 1),
  }));
  return `${JSON.stringify([...found, ...gaps], undefined, 2)}\n`;
}
