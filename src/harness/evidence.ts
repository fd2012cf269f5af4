/** The record of a run, with the sums that show whether it was altered. */
import { createHash } from "node:crypto";
import {
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { HoldfastError } from "../report/error.ts";
import { renderMarkdown } from "../report/render/markdown.ts";
import { seal } from "../report/report.ts";
import { describeRun, junitOf } from "./describe.ts";
import type { TestRun } from "./model.ts";

export const EVIDENCE = ".holdfast/evidence";
const MANIFEST = "manifest.json";
const FILES = ["results.json", "reports/summary.md", "reports/junit.xml"] as const;

const json = (value: unknown): string => `${JSON.stringify(value, undefined, 2)}\n`;
const sumOf = (content: string | Buffer): string => createHash("sha256").update(content).digest("hex");

/** A repository could bring a link that leads the write elsewhere. */
export function evidenceFolder(root: string): string {
  const link = [".holdfast", EVIDENCE].find(
    (path) => lstatSync(join(root, path), { throwIfNoEntry: false })?.isDirectory() === false,
  );
  if (link) throw new HoldfastError(`${link} is not a plain folder, so no evidence can be kept. Remove it.`);
  return join(root, EVIDENCE);
}

function manifestOf(
  { runId, finishedAt, commit, tree, adapterVersions, verdict }: TestRun,
  sums: readonly string[],
): string {
  const files = FILES.map((path, index) => ({ path, sha256: sums[index] }));
  return json({
    schema: "holdfast/evidence@1",
    runId,
    createdAt: finishedAt,
    commit,
    tree,
    adapterVersions,
    verdict,
    files,
  });
}

/** The run's folder appears whole, or not at all. */
export async function saveEvidence(root: string, run: TestRun): Promise<void> {
  const folder = evidenceFolder(root);
  const contents = [json(run), renderMarkdown(describeRun(run)), await junitOf(run)];
  let draft: string | undefined;
  try {
    mkdirSync(folder, { recursive: true });
    const ignore = join(root, ".holdfast/.gitignore");
    if (!lstatSync(ignore, { throwIfNoEntry: false })) writeFileSync(ignore, "*\n");
    draft = mkdtempSync(join(folder, ".draft-"));
    mkdirSync(join(draft, "quality/reports"), { recursive: true });
    for (const [index, path] of FILES.entries()) writeFileSync(join(draft, "quality", path), contents[index]!);
    writeFileSync(join(draft, "quality", MANIFEST), manifestOf(run, contents.map(sumOf)));
    renameSync(draft, join(folder, run.runId));
  } catch (error) {
    if (draft) rmSync(draft, { recursive: true, force: true });
    throw new HoldfastError(
      `${EVIDENCE} could not be written (${(error as NodeJS.ErrnoException).code}). Use --no-evidence to go without.`,
    );
  }
}

/** Oldest first. */
export function runIds(root: string): string[] {
  const folder = evidenceFolder(root);
  const timeOf = (id: string): number => lstatSync(join(folder, id)).mtimeMs;
  const ids = existsSync(folder) ? readdirSync(folder).filter((id) => !id.startsWith(".")) : [];
  return ids.sort((a, b) => parseInt(a.replace("T", "")) - parseInt(b.replace("T", "")) || timeOf(a) - timeOf(b));
}

/** `name` is an id, or `latest`. */
export function findRun(root: string, name: string): string {
  const ids = runIds(root);
  const id = name === "latest" ? ids.at(-1) : ids.find((known) => known === name);
  if (id === undefined)
    throw new HoldfastError(`There is no run "${name}" in ${EVIDENCE}. \`holdfast test list\` names the runs.`);
  return id;
}

/** The run, unless `problems` says how its evidence was altered. */
export function inspectRun(root: string, id: string): { run?: TestRun; problems: string[] } {
  const folder = join(root, EVIDENCE, id, "quality");
  const expected: string[] = [...FILES, MANIFEST];
  const missing = expected.filter((path) => !lstatSync(join(folder, path), { throwIfNoEntry: false })?.isFile());
  if (missing.length > 0) return { problems: missing.map((path) => `${path} is missing`) };
  const present = (readdirSync(folder, { recursive: true }) as string[]).map((path) => path.replaceAll("\\", "/"));
  const problems = present
    .filter((path) => path !== "reports" && !expected.includes(path))
    .map((path) => `${path} was added`);
  const contents = FILES.map((path) => readFileSync(join(folder, path)));
  const [sums, manifest] = [contents.map(sumOf), readFileSync(join(folder, MANIFEST), "utf8")];
  problems.push(
    ...FILES.filter((_, index) => !manifest.includes(sums[index]!)).map((path) => `${path} does not match its sum`),
  );
  if (problems.length > 0) return { problems };
  try {
    const run: TestRun = JSON.parse(contents[0]!.toString());
    const { digest, ...body } = run;
    if (seal(body).digest !== digest) problems.push("results.json does not match its digest");
    if (run.runId !== id) problems.push(`it is the evidence of another run, ${run.runId}`);
    if (manifestOf(run, sums) !== manifest) problems.push(`${MANIFEST} does not match results.json`);
    return problems.length > 0 ? { problems } : { run, problems };
  } catch {
    return { problems: ["results.json is not a run"] };
  }
}

export function readRun(root: string, name: string): TestRun {
  const id = findRun(root, name);
  const { run, problems } = inspectRun(root, id);
  if (!run) throw new HoldfastError(`The evidence of ${id} was altered: ${problems.join("; ")}.`);
  return run;
}
