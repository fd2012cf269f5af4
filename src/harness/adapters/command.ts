/** Any program that `[[test.command]]` declares. */
import { existsSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import picomatch from "picomatch";
import type { Place, TestAdapter } from "../model.ts";
import type { CommandSettings } from "../settings.ts";
import { filesUnder, junitOutcomes, watchFiles } from "./reports.ts";
import { findUpward, onPath, Tally } from "./tools.ts";

const REPORT = "{junit}";

function locate(place: Place, name: string): string | undefined {
  if (/[/\\]/.test(name)) return [resolve(place.cwd, name)].find((path) => existsSync(path));
  return findUpward(place, `node_modules/.bin/${name}`) ?? findUpward(place, `.venv/bin/${name}`) ?? onPath(name);
}

function matching(cwd: string, pattern: string): string[] {
  const { base, glob } = picomatch.scan(pattern);
  if (!glob) return [resolve(cwd, pattern)];
  const [folder, matches] = [resolve(cwd, base), picomatch(glob, { dot: true })];
  return filesUnder(folder).filter((file) => matches(file.slice(folder.length + 1).replaceAll("\\", "/")));
}

export function commandAdapter({
  name,
  run: [program, ...args],
  kind,
  folder = ".",
  junit,
  coverage,
}: CommandSettings): TestAdapter {
  const writesJunit = junit !== undefined || args.some((arg) => arg.includes(REPORT));
  return {
    id: name,
    capabilities: () => ({
      kinds: [kind],
      languages: [],
      supportsJunit: writesJunit,
      supportsCoverage: coverage !== undefined,
    }),
    discover: () => [{ testId: name, kind, folder: posix.normalize(folder) }],
    available: (place) => locate(place, program!) !== undefined,
    version: () => undefined,
    doctor: () => ({ install: `Its program, ${program}, was not found.` }),
    async run(_, context) {
      const { cwd, scratch, signal } = context;
      const own = join(scratch, "junit.xml");
      const reports = watchFiles(() => [own, ...(junit ? matching(cwd, junit) : [])]);
      const measures = watchFiles(() => (coverage ? matching(cwd, coverage) : []));
      const exit = await context.exec([locate(context, program!)!, ...args.map((arg) => arg.replaceAll(REPORT, own))]);
      const [tally, written] = [new Tally(context), reports().filter((file) => existsSync(file))];
      for (const outcome of await junitOutcomes(context, written)) tally.add({ ...outcome, kind });
      for (const file of measures()) await context.addCoverage(file);
      if (signal.aborted) return;
      const whole = { testId: name, duration: exit.seconds };
      if (!writesJunit)
        tally.add({ ...whole, status: exit.code === 0 ? "pass" : "fail", message: exit.code === 0 ? "" : exit.output });
      else if (written.length === 0)
        tally.add({ ...whole, status: "error", message: `It wrote no JUnit report.\n${exit.output}` });
      tally.close(exit);
    },
  };
}
