/** Runs chosen tests in a throwaway checkout, with the original's installed packages and the copy's own code. */
import { cpSync, existsSync, mkdirSync, readdirSync, realpathSync, symlinkSync } from "node:fs";
import { join, posix, relative, sep } from "node:path";
import type { Project } from "../config/project.ts";
import type { Throwaway } from "../repo/throwaway.ts";
import { HoldfastError } from "../report/error.ts";
import { KINDS, type TestKind, type TestResult, type Wanted } from "./model.ts";
import { adaptersOf, discover, ofKinds, selected } from "./plan.ts";
import { profileNamed } from "./profiles.ts";
import { openGround } from "./project.ts";
import { Session } from "./session.ts";

const NOT_CASES = new Set<TestKind>(["mutation", "fuzz", "formal", "api_schema"]);
const PACKAGE_FOLDERS = new Set([".bin", ".pnpm", ".prisma"]);

/** A workspace link leads back into the repository, so its twin must lead into the copy. */
function linkPackages(copy: Throwaway, folder: string): void {
  const { original, root } = copy;
  const source = join(original.root, folder);
  if (!existsSync(source) || existsSync(join(root, folder))) return;
  mkdirSync(join(root, folder), { recursive: true });
  for (const name of readdirSync(source)) {
    if ((name.startsWith(".") && !PACKAGE_FOLDERS.has(name)) || !existsSync(join(source, name))) continue;
    const real = realpathSync(join(source, name));
    const inside = relative(original.root, real);
    const isOwn = !inside.startsWith("..") && !inside.split(sep).includes("node_modules");
    if (name.startsWith("@")) linkPackages(copy, join(folder, name));
    else symlinkSync(isOwn ? join(root, inside) : real, join(root, folder, name), "junction");
  }
}

async function shareDependencies(copy: Throwaway): Promise<void> {
  const manifests = (
    await copy.git(["ls-files", "-z", "-co", "--exclude-standard", "*package.json", "*mix.exs"])
  ).split("\0");
  linkPackages(copy, "node_modules");
  for (const manifest of manifests.filter(Boolean)) {
    const folder = posix.dirname(manifest);
    const [from, to] = [join(copy.original.root, folder, "deps"), join(copy.root, folder, "deps")];
    if (manifest.endsWith(".json")) linkPackages(copy, join(folder, "node_modules"));
    // Mix builds some dependencies in place, so a link would let it write to the original.
    else if (existsSync(from) && !existsSync(to)) cpSync(from, to, { recursive: true });
  }
}

/** Without `wanted`, every test runs. An interrupt is thrown, so that callers clean up and stop. */
export async function runInCopy(
  copy: Throwaway,
  { prefix }: Project,
  wanted: readonly Wanted[] | undefined,
  signal?: AbortSignal,
): Promise<TestResult[]> {
  if (wanted?.length === 0 || !existsSync(join(copy.root, prefix))) return [];
  const ground = await openGround(join(copy.root, prefix), { from: copy.original.root, to: copy.root });
  await shareDependencies(copy);
  const kinds = KINDS.filter((kind) => !NOT_CASES.has(kind));
  const units = ofKinds(await discover(ground, adaptersOf(ground), "standard"), kinds);
  const session = new Session(ground, { kinds, signal, maxSeconds: profileNamed(ground.settings.profiles).maxSeconds });
  try {
    session.claim(units);
    for (const unit of wanted ? selected(units, wanted, false) : units) await session.run(unit);
  } finally {
    session.close();
  }
  if (signal?.aborted) throw new HoldfastError("The run was interrupted.");
  return session.results;
}
