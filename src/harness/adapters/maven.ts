import { join, posix } from "node:path";
import type { TestAdapter } from "../model.ts";
import { filesUnder, junitOutcomes, watchFiles } from "./reports.ts";
import { fileTest, foldersWith, program, Tally } from "./tools.ts";

/** The classes that Surefire runs by default. */
const TEST_CLASS = /(^|\/)src\/test\/\w+\/(.*\/)?(Test[^/]*|[^/]*(Tests?|TestCase))\.(java|kt|groovy|scala)$/;

const classOf = (file: string): string => file.replace(/^(.*\/)?src\/test\/\w+\/|\.\w+$/g, "").replaceAll("/", ".");

export const maven: TestAdapter = {
  id: "maven",
  ...program(
    "mvn",
    ["mvn", "--version"],
    "Install Maven, and put mvn on PATH. The wrapper is not used, as it downloads Maven.",
  ),
  capabilities: () => ({
    kinds: ["unit", "integration"],
    languages: ["java"],
    supportsJunit: true,
    supportsCoverage: true,
  }),
  discover: (project) =>
    project.files
      .filter((file) => TEST_CLASS.test(file))
      .flatMap((file) =>
        foldersWith(project, file, "pom.xml")
          .slice(-1)
          .map((folder) => fileTest(project, file, folder)),
      ),
  async run(tests, context) {
    const { project, folder, whole } = context;
    const poms = project.files.filter(
      (file) => posix.basename(file) === "pom.xml" && !posix.relative(folder, file).startsWith("../"),
    );
    const targets = poms.map((pom) => join(project.root, pom, "../target"));
    const reports = watchFiles(() =>
      targets
        .flatMap((target) => filesUnder(join(target, "surefire-reports")))
        .filter((file) => /TEST-[^/\\]*\.xml$/.test(file)),
    );
    const coverage = watchFiles(() => targets.map((target) => join(target, "site/jacoco/jacoco.xml")));
    const files = new Map(tests.map(({ testId }) => [classOf(testId), testId]));
    const only = whole ? [] : [`-Dtest=${[...files.keys()].join(",")}`, "-Dsurefire.failIfNoSpecifiedTests=false"];
    const measures = context.coverage && poms.some((pom) => project.read(pom).includes("jacoco-maven-plugin"));
    const goals = ["test", ...(measures ? ["jacoco:report"] : [])];
    const exit = await context.exec([
      "mvn",
      "--batch-mode",
      "--quiet",
      "-Dmaven.test.failure.ignore=true",
      ...only,
      ...context.args,
      ...goals,
    ]);
    for (const outcome of await junitOutcomes(context, reports()))
      context.report({ ...outcome, file: files.get(outcome.titles![0]!.split("$")[0]!) });
    // Failing tests do not fail this build, so a failure is always something else.
    new Tally(context).close(exit);
    for (const file of coverage()) await context.addCoverage(file);
  },
};
