/** The `holdfast.toml` that `init` writes. It sets nothing but the rules that it converts, so it starts green. */
import { join } from "node:path";
import type { Revision } from "../../graph/workspace.ts";
import { ANANKE_FILE, convertQuality } from "./ananke.ts";
import { type Layering, layeringOf } from "./layers.ts";
import { commentedOut, convert, OPENINVAR_FILES } from "./openinvar.ts";
import { readText } from "./plan.ts";

const OPENING = `# Holdfast's settings. All are optional, and a change that loosens them needs a person's approval.

# The branch that gates compare with.
# default_base = "origin/main"

# Files to leave out of reports.
# exclude = ["vendor", "**/*.generated.*"]`;

const CLOSING = `# The level of a finding: error, review, warning, info or off. \`holdfast explain\` lists the codes.
# [severity]
# "audit/dead-on-arrival" = "info"
`;

export function starterConfig(revision: Revision, notes: string[]): string {
  const { project } = revision;
  const [converted] = OPENINVAR_FILES.flatMap((name) => {
    const text = readText(project.requireRepository(), join(project.root, name));
    return text === undefined ? [] : [[name, text] as const];
  })
    .slice(0, 1)
    .map(([name, text]) => convert(name, text, revision, notes));
  const layering = /^kind\s*=\s*["']layers/m.test(converted ?? "") ? undefined : layeringOf(revision);
  if (layering)
    notes.push("holdfast.toml proposes layers that the code already obeys. Uncomment them to enforce them.");
  const ananke = readText(project.requireRepository(), join(project.root, ANANKE_FILE));
  return [OPENING, converted, ananke && convertQuality(ananke, notes), layering && proposalOf(layering), CLOSING]
    .filter(Boolean)
    .join("\n\n");
}

function proposalOf({ layers, except }: Layering): string {
  const list = (globs: readonly string[]): string => `[${globs.map((glob) => JSON.stringify(glob)).join(", ")}]`;
  const rule = [
    "[[rule]]",
    'name = "proposed layers"',
    'kind = "layers"',
    "layers = [",
    ...layers.map((layer) => `  ${layer.length === 1 ? JSON.stringify(layer[0]) : list(layer)},`),
    "]",
    ...(except.length > 0 ? [`except = ${list(except)}`] : []),
  ];
  return `# The code obeys these layers today, top first. Uncomment the rule to forbid new upward imports.\n${commentedOut(rule.join("\n"))}`;
}
