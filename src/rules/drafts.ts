/** Turns what rules found into findings. */
import { CONFIG_FILE } from "../config/project.ts";
import type { Draft, Evidence } from "../report/finding.ts";
import { clip, count } from "../report/words.ts";
import type { DeadGlob } from "./dead-globs.ts";
import { type Rule, titleOf } from "./definition.ts";
import type { Place } from "./kind.ts";
import type { Loosening } from "./loosening.ts";
import { type Raised, textOf } from "./ratchet.ts";
import type { Scene } from "./scene.ts";

const MAX_PLACES = 50;

export function violationDrafts(rule: Rule, raised: readonly Raised[], scene: Scene): Draft[] {
  const described = raised.map(({ violation, isNew }) => ({ violation, ...violation.describe(isNew) }));
  const shown = described.flatMap(({ places }) => places.slice(0, MAX_PLACES));
  scene.graph.snapshot.prefetch(new Set(shown.map(({ file }) => file)));
  const { name, reason } = rule.settings;
  return described.map(({ violation, file = violation.file, line, symbol, members, message, places, fix }) => {
    const distinct = new Map(
      places.toReversed().map((place) => [`${place.role === "before"} ${place.file}:${place.line}`, place]),
    );
    const kept = new Set(distinct.values());
    return {
      code: `rule/${rule.kind}`,
      severity: rule.severity,
      file,
      line,
      ...(symbol && { symbol }),
      ...(members && { members }),
      message: `${message} Breaks ${titleOf(rule)}${reason ? `: ${reason.replace(/\s+/g, " ").trim()}` : "."}`,
      evidence: places
        .filter((place) => kept.has(place))
        .slice(0, MAX_PLACES)
        .map((place) => evidenceOf(place, file, scene)),
      fix,
      identity: [name ?? "", ...violation.parts.map(([key]) => textOf(key!)).sort()],
    };
  });
}

function evidenceOf({ role, file, line, note }: Place, home: string, { graph, history }: Scene): Evidence {
  const { snapshot } = role === "before" ? history!.base.graph : graph;
  const evidence: Evidence = {
    role: role ?? (history && file === home && history.change.paths.includes(file) ? "after" : "related"),
    file,
    line,
    text: clip(snapshot.lines(file)[line - 1] ?? ""),
  };
  return note ? { ...evidence, note } : evidence;
}

/** A line of the config. One that lies outside the project stands where the project's own would. */
function setting(
  { project, revision }: Scene,
  path: (string | number)[],
  role: "before" | "related",
  config = revision.config,
): Evidence {
  const file = config.path && project.contains(config.path) ? config.path : project.inRepository(CONFIG_FILE);
  const line = config.document!.lineOf(path);
  return { role, file, line, text: clip(config.document!.text.split("\n")[line - 1] ?? "") };
}

export function deadGlobDraft(rule: Rule, { field, glob, why, harmless }: DeadGlob, scene: Scene): Draft {
  const evidence = setting(scene, ["rule", rule.position, field], "related");
  return {
    code: "rule/unmatched-glob",
    severity: harmless ? "info" : "warning",
    file: evidence.file,
    line: evidence.line,
    message: `In ${titleOf(rule)}, ${why}`,
    evidence: [evidence],
    fix: 'Correct or remove the glob. If it is right and has no match yet, also list it in the rule\'s "planned".',
    identity: [rule.settings.name ?? rule.kind, field, glob],
  };
}

export function loosenedDraft({ before, after, what }: Loosening, hidden: readonly Draft[], scene: Scene): Draft {
  const old = setting(scene, ["rule", before.position], "before", scene.history!.change.before.config);
  const place = after ? setting(scene, ["rule", after.position], "related") : old;
  return {
    code: "policy/loosened",
    severity: "review",
    file: place.file,
    line: place.line,
    message: `This change ${what}, which hides ${hidden.length === 0 ? "none of its findings" : count(hidden.length, "finding")}.`,
    evidence: [
      place,
      ...hidden.map(({ file, line, code, message }): Evidence => ({
        role: "related",
        file,
        line,
        text: message,
        note: code,
      })),
    ],
    fix: "Restore the rule, or have a person approve this change.",
    identity: [what, JSON.stringify(after?.settings ?? before.settings), ...hidden.flatMap(({ identity }) => identity)],
  };
}
