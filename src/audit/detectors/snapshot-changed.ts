import type { Draft } from "../../report/finding.ts";
import { count } from "../../report/words.ts";
import type { AuditContext } from "../context.ts";
import { SNAPSHOT_FILE } from "../production.ts";

const ENTRY_START = /^(?=exports\[|# name: )/m;

function entriesOf(text: string | undefined): Map<string, string> {
  return new Map(
    (text ?? "")
      .split(ENTRY_START)
      .map((entry) => [/^(exports\[.*?\] =|# name: .*)/.exec(entry)?.[0] ?? "", entry.trim()]),
  );
}

/** A stored snapshot is an expected value. Entries that come or go are accounted for with their tests. */
export async function snapshotChanged({ change, production, tests }: AuditContext): Promise<Draft[]> {
  const { base, head } = change;
  const drafts: Draft[] = [];
  for (const file of change.paths.filter((path) => SNAPSHOT_FILE.test(path))) {
    const [old, current] = [entriesOf(base.snapshot.text(file)), entriesOf(head.snapshot.text(file))];
    const edited = [...current].filter(
      ([name, text]) =>
        old.has(name) &&
        old.get(name) !== text &&
        (name !== "" || (old.size === 1 && current.size === 1 && text && old.get(name))),
    );
    if (edited.length === 0) continue;
    const suite = file
      .replace("__snapshots__/", "")
      .replace(/\.ambr$/, ".py")
      .replace(SNAPSHOT_FILE, "");
    await tests.head.prepare([suite]);
    const owners = head.has(suite) ? tests.head.testsIn(suite) : [];
    const explained =
      change.paths.includes(suite) ||
      production.surroundingsChanged() ||
      (owners.length > 0 ? owners.some((test) => production.changedFor(test)) : production.edits().length > 0);
    const [before, after] = [old.get(edited[0]![0])!.split("\n"), edited[0]![1].split("\n")];
    const offset = Math.max(
      0,
      after.findIndex((text, index) => text !== before[index]),
    );
    const lineIn = (lines: readonly string[], first: string): number =>
      lines.findIndex((text) => text.trim() === first.trim()) + 1 + offset;
    const line = lineIn(head.snapshot.lines(file), after[0]!);
    drafts.push({
      code: "audit/expectation-changed",
      severity: explained ? "warning" : "review",
      file,
      line,
      message: `${count(edited.length, "stored snapshot")} changed.${explained ? "" : " A person must judge this: nothing that the tests depend on changed, so one of the two versions fails."}`,
      evidence: [
        change.evidence("before", file, lineIn(base.snapshot.lines(file), before[0]!)),
        change.evidence("after", file, line),
      ],
      fix: "Make sure that the new snapshot is what is required, and not only what the code gives.",
      identity: [file, ...edited.flat()],
    });
  }
  return drafts;
}
