/** Reads one decision record. */
import { isMap, parseYaml } from "../../config/yaml.ts";
import type { DecisionFile, Problem } from "../model.ts";
import { EXPECTED, isAbsent, isBlank, isTexts, linesOf } from "./fields.ts";

const SECTIONS = ["Context", "Decision", "Consequences"];

export function parseDecision(text: string): DecisionFile {
  const lines = linesOf(text);
  const end = lines.findIndex((line, index) => index > 0 && line.trimEnd() === "---");
  if (lines[0]!.trimEnd() !== "---" || end < 0) return unreadable("it must open with YAML between --- lines");
  const yaml = parseYaml(lines.slice(1, end).join("\n"), 2);
  if (yaml.problem !== undefined) return unreadable(yaml.problem, yaml.line);
  if (!isMap(yaml.value)) return unreadable("its frontmatter must have keys with values");
  const { id, status, date, affects, retires } = yaml.value;
  if (isBlank(id)) return unreadable("it has no id");
  if (typeof id !== "string") return unreadable(`id must be ${EXPECTED.text}`, yaml.lineOf(["id"]));
  for (const [key, value] of Object.entries({ affects, retires }))
    if (!isAbsent(value) && !isTexts(value)) return unreadable(`${key} must be ${EXPECTED.texts}`, yaml.lineOf([key]));
  const body = lines.slice(end + 1);
  const sections = sectionsOf(body);
  const problems = SECTIONS.filter((name) => !sections.has(name)).map((name): Problem => ({
    code: "adr/missing_section",
    line: 1,
    message: `${id} has no "## ${name}" heading.`,
  }));
  if (isBlank(affects))
    problems.push({ code: "adr/affects_empty", line: yaml.lineOf(["affects"]), message: `${id} affects nothing.` });
  return {
    id,
    title: body.find((line) => line.startsWith("# "))?.replace(/^#\s+/, ""),
    status: isAbsent(status) ? undefined : String(status),
    date: isAbsent(date) ? undefined : String(date),
    affects: (affects ?? []) as string[],
    retires: (retires ?? []) as string[],
    sections: Object.fromEntries([...sections].map(([name, content]) => [name, content.join("\n").trim()])),
    problems,
  };
}

function sectionsOf(body: readonly string[]): Map<string, string[]> {
  const sections = new Map<string, string[]>();
  let content: string[] = [];
  for (const line of body) {
    if (line.startsWith("## ")) sections.set(line.slice(3).trim(), (content = []));
    else content.push(line);
  }
  return sections;
}

function unreadable(why: string, line: number = 1): DecisionFile {
  const problem: Problem = { code: "adr/parse_error", line, message: `This decision cannot be read: ${why}.` };
  return { affects: [], retires: [], sections: {}, problems: [problem] };
}
