/** cargo-fuzz and Kani. */
import { posix } from "node:path";
import type { TestAdapter } from "../model.ts";
import { workspaceOf } from "./cargo.ts";
import { inProject, program, Tally } from "./tools.ts";

export const cargoFuzz: TestAdapter = {
  id: "cargo-fuzz",
  ...program("cargo-fuzz", ["cargo", "fuzz", "--version"], "Install cargo-fuzz, which needs a nightly toolchain."),
  capabilities: () => ({ kinds: ["fuzz"], languages: ["rust"] }),
  discover: ({ files }) =>
    files
      .filter((file) => /(^|\/)fuzz\/fuzz_targets\/[^/]+\.rs$/.test(file))
      .map((file) => ({ testId: file, kind: "fuzz", folder: posix.join(file, "../../.."), files: [file] })),
  async run(tests, context) {
    const { target, fuzzSeconds } = context;
    for (const { testId } of tests) {
      const name = posix.basename(testId, ".rs");
      if (target && target !== name && posix.normalize(target) !== testId) continue;
      let [seed, input]: (string | undefined)[] = [];
      const onLine = (line: string): void => {
        seed ??= /^INFO: Seed: (\d+)/.exec(line)?.[1];
        input ??= /Test unit written to (.+)/.exec(line)?.[1];
      };
      const { code, output, seconds } = await context.exec(
        ["cargo", "fuzz", "run", ...context.args, name, "--", `-max_total_time=${fuzzSeconds}`],
        { onLine },
      );
      if (context.signal.aborted) return;
      const status = code === 0 ? "pass" : input ? "fail" : "error";
      context.report({
        testId,
        file: testId,
        status,
        seed,
        duration: seconds,
        artifacts: input ? [inProject(context, input)] : [],
        message: code === 0 ? "" : output,
      });
    }
  },
};

export const kani: TestAdapter = {
  id: "kani",
  ...program("cargo-kani", ["cargo", "kani", "--version"], "Install kani-verifier, and run `cargo kani setup`."),
  capabilities: () => ({ kinds: ["formal"], languages: ["rust"] }),
  discover(project) {
    const proofs = project.files.filter((file) => file.endsWith(".rs") && project.read(file).includes("kani::proof"));
    return [...new Set(proofs.flatMap((file) => workspaceOf(project, file) ?? []))].map((folder) => ({
      testId: `kani in ${folder}`,
      kind: "formal",
      folder,
    }));
  },
  async run(_, context) {
    const tally = new Tally(context);
    let [harness, failed] = ["", [] as string[]];
    const onLine = (line: string): void => {
      const started = /^Checking harness (\S+?)\.\.\.$/.exec(line)?.[1];
      if (started) [harness, failed] = [started, []];
      if (/^(Failed Checks:| File:)/.test(line)) failed.push(line.trim());
      const verdict = /^VERIFICATION:- (\w+)/.exec(line)?.[1];
      if (verdict)
        tally.add({ testId: harness, status: verdict === "SUCCESSFUL" ? "pass" : "fail", message: failed.join("\n") });
    };
    const only = context.target ? [`--harness=${context.target}`] : [];
    tally.close(await context.exec(["cargo", "kani", "--workspace", ...only, ...context.args], { onLine }));
  },
};
