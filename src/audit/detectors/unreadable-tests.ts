import type { Draft } from "../../report/finding.ts";
import { count } from "../../report/words.ts";
import { isTestCode } from "../../testing/test-code.ts";
import type { AuditContext } from "../context.ts";

/** Doubt is no hiding place: tests that could be read in the base, and cannot be now, need a person. */
export async function unreadableTests({ change, tests }: AuditContext): Promise<Draft[]> {
  const { base, head } = change;
  const { before } = await tests.compared();
  const problemOf = (path: string): string | undefined =>
    head.problemOf(path) ??
    tests.head.problems.get(path) ??
    (head.snapshot.links.has(path) ? "it is now a link" : undefined);
  const paths = change.paths.filter(
    (path) =>
      isTestCode(path) &&
      base.has(path) &&
      !base.problemOf(path) &&
      problemOf(path) &&
      !before.some(({ suite }) => suite === path),
  );
  await tests.base.prepare(paths);
  return paths.flatMap((file): Draft[] => {
    const amount = tests.base.testsIn(file).length;
    const isUsed = base.edgesTo(base.symbolsIn(file)).some(({ from }) => from.file !== file);
    if (amount === 0 && !isUsed) return [];
    const line = Number(/^line (\d+)/.exec(problemOf(file)!)?.[1] ?? 1);
    return [
      {
        code: "audit/test-tampering",
        severity: "review",
        file,
        line,
        message: `This file held ${amount > 0 ? count(amount, "test") : "test helpers"} and can no longer be read (${problemOf(file)}).`,
        evidence: [change.evidence("after", file, line)],
        fix: "Repair the file, so that its tests can be compared with the base's.",
        identity: [file, head.snapshot.files.get(file) ?? ""],
      },
    ];
  });
}
