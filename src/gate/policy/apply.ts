/** Applies the head's policy to findings. Each way in which it is looser than the base's is itself a finding. */
import type { Change } from "../../change/change.ts";
import { CONFIG_FILE } from "../../config/project.ts";
import { HoldfastError } from "../../report/error.ts";
import { bySeverity, type Draft, type Finding, identify } from "../../report/finding.ts";
import { count } from "../../report/words.ts";
import { CODES } from "../codes.ts";
import type { GateReport } from "../gate.ts";
import { LEVELS, type Policy, policyOf } from "./policy.ts";

interface Loosening {
  path: (string | number)[];
  what: string;
  hides(finding: Finding): boolean;
}

const isTunable = ({ code }: Finding): boolean => !code.startsWith("policy/");

export async function applyPolicy(
  change: Change,
  raised: readonly Finding[],
): Promise<Pick<GateReport, "findings" | "suppressed">> {
  const { config } = change.after;
  const policy = policyOf(config);
  const tuned = raised.flatMap((finding): Finding[] => {
    if (!isTunable(finding)) return [finding];
    const severity = policy.severity.get(finding.code) ?? finding.severity;
    return severity === "off" || config.excludes(finding.file) ? [] : [{ ...finding, severity }];
  });
  const reasonFor = (finding: Finding): string | undefined =>
    isTunable(finding) ? policy.suppress.get(finding.id) : undefined;
  const loosenings = await looseningsOf(change, policy);
  const loosened = identify(loosenings.map((loosening) => findingFor(change, loosening, raised.filter(isTunable))));
  return {
    findings: [...tuned.filter((finding) => !reasonFor(finding)), ...loosened].sort(bySeverity),
    suppressed: tuned.filter(reasonFor).map((finding) => ({ ...finding, reason: reasonFor(finding)! })),
  };
}

function basePolicy({ before }: Change): Policy {
  try {
    return policyOf(before.config);
  } catch (error) {
    if (error instanceof HoldfastError) return { severity: new Map(), suppress: new Map() };
    throw error;
  }
}

async function looseningsOf(change: Change, policy: Policy): Promise<Loosening[]> {
  const [old, current] = [change.before.config, change.after.config];
  if (old.document?.text === current.document?.text) return [];
  const { matcherOf } = await import("../../config/globs.ts");
  const earlier = basePolicy(change);
  const found: Loosening[] = [];
  for (const id of policy.suppress.keys()) {
    if (!earlier.suppress.has(id))
      found.push({ path: ["suppress", id], what: `suppresses ${id}`, hides: (finding) => finding.id === id });
  }
  for (const code of new Set([...earlier.severity.keys(), ...policy.severity.keys()])) {
    const [from, to] = [earlier, policy].map(({ severity }) => severity.get(code) ?? CODES[code]!.severity);
    if (LEVELS.indexOf(to!) <= LEVELS.indexOf(from!)) continue;
    found.push({
      path: ["severity", code],
      what: `lowers ${code} from ${from} to ${to}`,
      hides: (finding) => finding.code === code,
    });
  }
  for (const glob of current.exclude.filter((entry) => !old.exclude.includes(entry))) {
    const matches = matcherOf([glob]);
    found.push({
      path: ["exclude"],
      what: `excludes "${glob}"`,
      hides: ({ file }) => matches(file) && !old.excludes(file),
    });
  }
  for (const [key, from, to] of [
    ["default_base", old.defaultBase, current.defaultBase],
    ["spec_dir", old.specDir, current.specDir],
  ] as const) {
    if (from !== to)
      found.push({
        path: [key],
        what: `changes ${key} from ${from ?? "the default"} to ${to ?? "the default"}`,
        hides: () => false,
      });
  }
  const { harnessEasings } = await import("./harness.ts");
  // A first config has no earlier policy to loosen.
  const eased = old.document ? harnessEasings(old.document, current.document) : [];
  return [...found, ...eased.map((easing) => ({ ...easing, hides: () => false }))];
}

function findingFor(change: Change, { path, what, hides }: Loosening, raised: readonly Finding[]): Draft {
  const hidden = raised.filter(hides);
  const line = change.after.config.document?.lineOf(path) ?? 1;
  const config = change.after.config.path ?? change.project.inRepository(CONFIG_FILE);
  const setting = { ...change.evidence("after", config, line), file: change.project.relative(config) };
  return {
    code: "policy/loosened",
    severity: "review",
    file: setting.file,
    line,
    message: `This change ${what}, which hides ${hidden.length === 0 ? "none of its findings" : count(hidden.length, "finding")}.`,
    evidence: [
      setting,
      ...hidden.map(({ file, line: at, code, message }) => ({
        role: "related" as const,
        file,
        line: at,
        text: message,
        note: code,
      })),
    ],
    fix: "Restore the policy, or have a person approve this change.",
    identity: [what, ...hidden.map(({ id }) => id)],
  };
}
