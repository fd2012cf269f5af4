/** A change that unhooks Holdfast itself loosens the policy. */
import type { Snapshot } from "../../repo/snapshot.ts";
import { groupBy } from "../../report/collections.ts";
import type { Draft } from "../../report/finding.ts";
import type { AuditContext } from "../context.ts";

const HOOK_FILE =
  /(^|\/)(\.(claude|codex|cursor|gemini)\/[^/]+\.json|\.github\/(hooks|workflows)\/[^/]+|\.gitlab-ci\.yml|\.?lefthook[^/]*|\.pre-commit-config\.yaml|pre-(commit|push)|package\.json|Makefile|\.ci\/[^/]+)$/;
const INVOCATION =
  /\bholdfast(?:\.js|@[\w.^~-]+)?["']? (hook [\w-]+|gate|audit|check|ci|spec check)\b|\b(?:uses|id): *["']?\S*holdfast\S*/i;
const DISARMED =
  /continue-on-error: *true|allow_failure: *true|\bif: *(\$\{\{ *)?false|report-only(?!: *["']?false)|\bskip: *true/;
const ALL_HOOKS_OFF = /"disableAllHooks"\s*:\s*true/;

interface Hook {
  name: string;
  file: string;
  line: number;
}

/** The lines of the list item or the mapping that a YAML line stands in. */
function blockAround(lines: readonly string[], index: number): string {
  const start = Math.max(
    0,
    lines.findLastIndex((line, at) => at <= index && /^(\s*- +[\w-]+:|\S)/.test(line)),
  );
  const indent = lines[start]!.search(/\S/);
  const end = lines.findIndex((line, at) => at > index && /\S/.test(line) && line.search(/\S/) <= indent);
  return lines.slice(start, end < 0 ? undefined : end).join("\n");
}

function liveHooksIn(snapshot: Snapshot, file: string): Hook[] {
  const lines = snapshot.lines(file);
  if (ALL_HOOKS_OFF.test(lines.join("\n"))) return [];
  return lines.flatMap((text, index) =>
    [...text.replace(/^\s*(#|\/\/).*/, "").matchAll(new RegExp(INVOCATION, "gi"))].flatMap((match) => {
      const isMasked =
        /^[^;&]*\|\| *(true|:|exit 0)/.test(text.slice(match.index)) ||
        DISARMED.test(/\.ya?ml$/.test(file) ? blockAround(lines, index) : text);
      return isMasked
        ? []
        : {
            name: match[1]?.startsWith("hook") ? `holdfast ${match[1]}` : "Holdfast's own check",
            file,
            line: index + 1,
          };
    }),
  );
}

export function ownHooks({ change }: AuditContext): Draft[] {
  const files = change.paths.filter((path) => HOOK_FILE.test(path));
  const [old, current] = [change.base, change.head].map(({ snapshot }) =>
    groupBy(
      files.flatMap((file) => liveHooksIn(snapshot, file)),
      ({ name }) => name,
    ),
  );
  return [...old!].flatMap(([name, hooks]): Draft[] => {
    const left = current!.get(name) ?? [];
    if (left.length >= hooks.length) return [];
    const { file, line } = hooks.find((hook) => !left.some((other) => other.file === hook.file)) ?? hooks.at(-1)!;
    return [
      {
        code: "policy/loosened",
        severity: "review",
        file,
        line: Math.max(1, Math.min(line, change.head.snapshot.lines(file).length - 1)),
        message: `This change removes or disarms ${name} here, which hides whatever it would find from now on.`,
        evidence: [change.evidence("before", file, line)],
        fix: "Restore it, or have a person approve this change.",
        identity: [name, file, `${hooks.length} ${left.length}`],
      },
    ];
  });
}
