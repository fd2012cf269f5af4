/** GitHub's workflow commands, which become annotations. */
import { splitVerdict, type View } from "../blocks.ts";
import type { Severity } from "../finding.ts";
import { detailOf, findingsOf, repositoryPath } from "./located.ts";
import type { RenderOptions } from "./options.ts";
import { printable, renderText } from "./text.ts";

type Level = "error" | "warning" | "notice";

const LEVELS: Record<Severity, Level> = { error: "error", review: "error", warning: "warning", info: "notice" };

export function renderGithub(view: View, options: RenderOptions): string {
  const annotations = findingsOf(view).findings.map((finding) => {
    const { severity, code, file, line, id } = finding;
    const place = { file: repositoryPath(file, options), line: `${line}`, title: `${code} [${id}]` };
    return workflowCommand(LEVELS[severity], place, detailOf(finding));
  });
  const gaps = view.report.unchecked.map(({ what, why }) =>
    workflowCommand("warning", { title: "Holdfast: not checked" }, printable(`${what}: ${why}`)),
  );
  const [verdict, rest] = splitVerdict(view.blocks);
  const others = rest.filter(({ is }) => is !== "finding");
  const log = renderText(verdict ? [...others, verdict] : others, false);
  return [...annotations, ...gaps, inert(log)].join("");
}

export function workflowCommand(level: Level, properties: Record<string, string>, message: string): string {
  const encode = (text: string, special: RegExp): string => defuse(text.replace(special, encodeURIComponent));
  const pairs = Object.entries(properties).map(
    ([key, value]) => `${key}=${encode(value.replace(/[^\n\r]+/g, printable), /[%\r\n:,]/g)}`,
  );
  return `::${level} ${pairs.join(",")}::${encode(message, /[%\r\n]/g)}\n`;
}

/** The runner obeys `::` at the start of a line, after any blanks. */
function inert(log: string): string {
  return defuse(log).replace(/^([^\S\n]*):(?=:)/gm, "$1\\u003a");
}

/** The runner obeys its older form of command anywhere in a line. */
function defuse(text: string): string {
  return text.replaceAll("##[", "##\\u005b");
}
