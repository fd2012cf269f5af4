/** Results from the JUnit files that an engine leaves. */
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Outcome, RunContext } from "../model.ts";
import { textOf } from "../project.ts";
import { inProject } from "./tools.ts";

export function filesUnder(folder: string): string[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (!entry.isDirectory()) return join(folder, entry.name);
    return entry.name === "node_modules" || entry.name === ".git" ? [] : filesUnder(join(folder, entry.name));
  });
}

/** Call it before the engine runs. Its answer lists the files written since, so that no old report counts. */
export function watchFiles(list: () => string[]): () => string[] {
  const stampOf = (file: string): bigint | undefined =>
    statSync(file, { bigint: true, throwIfNoEntry: false })?.ctimeNs;
  const before = new Map(list().map((file) => [file, stampOf(file)]));
  return () =>
    list()
      .filter((file) => stampOf(file) !== before.get(file))
      .sort();
}

/** A property with a number for its value becomes a metric. */
export async function junitOutcomes(context: RunContext, reports: readonly string[]): Promise<Outcome[]> {
  const { parseJunit } = await import("../../formats/junit.ts");
  return reports.flatMap((report) =>
    parseJunit(inProject(context, report), textOf(report)).map(
      ({ name, group, file, line, status, flaky, seconds, message, properties }) => ({
        testId: group ? `${group}::${name}` : name,
        titles: [group, name],
        file: file && inProject(context, file),
        line,
        status: flaky && status === "pass" ? "warn" : status,
        duration: seconds,
        message: message || (flaky ? "It passed only when it was run again." : ""),
        seed: properties.seed,
        metrics: Object.fromEntries(
          Object.entries(properties).flatMap(([key, value]) =>
            value.trim() && Number.isFinite(Number(value)) ? [[key, Number(value)]] : [],
          ),
        ),
      }),
    ),
  );
}
