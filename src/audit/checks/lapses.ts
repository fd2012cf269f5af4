/** Every way in which CI, scripts and runners' settings became weaker. Loaded only when such a file changed. */
import { Suite } from "../../testing/suite.ts";
import { isTestCode } from "../../testing/test-code.ts";
import type { AuditContext } from "../context.ts";
import { commandLapses } from "./commands.ts";
import type { Lapse } from "./lapse.ts";
import { filterLapses, omissionLapses, thresholdLapses } from "./settings.ts";
import { switchLapses } from "./switches.ts";

export async function findLapses({ change, runners }: AuditContext): Promise<Lapse[]> {
  const { changed } = runners;
  const setups = await runners.setups();
  const [base, head] = setups;
  const checks = [await base.checks(), await head.checks()] as const;
  const loaded = change.base
    .files()
    .filter(
      (path) =>
        isTestCode(path) &&
        change.head.has(path) &&
        /test|spec/i.test(path.split("/").slice(-2).join()) &&
        !base.omissionOf(path),
    );
  const suite = new Suite(change.base);
  const holdingTests = async (paths: string[]): Promise<string[]> => {
    await suite.prepare(paths);
    return paths.filter((path) =>
      suite.testsIn(path).some(({ disabled }) => disabled.every(({ condition }) => condition)),
    );
  };
  const commands = checks[1].scripts.flatMap((script) => checks[1].of(script));
  const lapses = [
    ...omissionLapses(change, setups, await holdingTests(loaded.filter((path) => head.omissionOf(path))), changed),
    ...(await commandLapses(
      change,
      checks,
      loaded.filter((path) => !head.omissionOf(path)),
      holdingTests,
    )),
    ...filterLapses(setups, changed, commands),
    ...thresholdLapses(setups, changed),
    ...switchLapses(change, changed),
  ];
  for (const file of changed.filter((path) => change.after.reportsOn(path) && !change.head.problemOf(path))) {
    const why =
      head.problems.get(file) ??
      (checks[1].unparsed.has(file) && !checks[0].unparsed.has(file)
        ? "a shell command in it does not parse"
        : undefined);
    if (why) runners.unchecked.push({ what: change.project.relative(file), why });
  }
  return lapses.filter(({ file }) => change.paths.includes(file));
}
