/** The answers that run no test: what there is to run, with what, and what has been run. */
import { findProject } from "../config/project.ts";
import type { Block, View } from "../report/blocks.ts";
import { seal } from "../report/report.ts";
import { count } from "../report/words.ts";
import { defaultAdapters } from "./adapters/index.ts";
import { findRun, inspectRun, runIds } from "./evidence.ts";
import { KINDS } from "./model.ts";
import { adaptersOf, discover, ofKinds } from "./plan.ts";
import { oneOf, profileNamed } from "./profiles.ts";
import { openGround, placeOf } from "./project.ts";
import { ENGINES } from "./settings.ts";

type Cell = string | number | boolean | null | readonly string[];

function viewOf(name: string, fields: object, blocks: Block[]): View {
  return { report: seal({ schema: `holdfast/test-${name}@1`, ...fields, unchecked: [] }), blocks };
}

function tableOf(items: readonly Record<string, Cell>[], otherwise: string): Block {
  if (!items[0]) return { is: "text", text: otherwise };
  const rows = items.map((item) => Object.values(item).map((cell) => [cell ?? ""].flat().join(", ")));
  return { is: "table", columns: Object.keys(items[0]), rows };
}

/** The tests of a profile or, without one, all tests and the stored runs. */
export async function listTests(project: string | undefined, profileName?: string): Promise<View> {
  const ground = await openGround(project);
  const profile = profileName === undefined ? undefined : profileNamed(ground.settings.profiles, profileName);
  const kinds = profile?.kinds ?? KINDS;
  const units = ofKinds(await discover(ground, adaptersOf(ground), profile?.name ?? "release"), kinds);
  const tests = units.flatMap(({ adapter, folder, tests: own }) =>
    own.map(({ testId, kind }) => ({ testId, kind, engine: adapter.id, folder })),
  );
  const table = tableOf(tests, "No tests were found. Declare a [[test.command]] for an engine that has no adapter.");
  if (profile) {
    const absent = kinds.filter((kind) => kind !== "coverage" && !tests.some((test) => test.kind === kind));
    const text = `${count(tests.length, "entry", "entries")} in the profile ${profile.name}. Absent: ${absent.join(", ") || "none"}.`;
    return viewOf("discover", { profile: profile.name, tests, absent }, [table, { is: "text", text }]);
  }
  const { root } = ground.project;
  const runs = runIds(root).map((runId) => {
    const { run } = inspectRun(root, runId);
    return { runId, profile: run?.profile ?? null, verdict: run?.verdict ?? "altered" };
  });
  return viewOf("list", { tests, runs }, [table, { is: "heading", text: "Runs" }, tableOf(runs, "None yet.")]);
}

export async function listProfiles(project: string | undefined, name?: string): Promise<View> {
  const { profiles } = (await openGround(project)).settings;
  const chosen = name === undefined ? [...profiles.values()] : [profileNamed(profiles, name)];
  const rows = chosen.map((profile) => ({ profile: profile.name, seconds: profile.maxSeconds, kinds: profile.kinds }));
  return viewOf("profile", name === undefined ? { profiles: chosen } : chosen[0]!, [tableOf(rows, "")]);
}

export async function listAdapters(project: string | undefined): Promise<View> {
  const all = adaptersOf(await openGround(project), defaultAdapters(ENGINES));
  const adapters = all.map((adapter) => ({ id: adapter.id, ...adapter.capabilities() }));
  return viewOf("adapters", { adapters }, [
    tableOf(
      adapters.map(({ id, languages, kinds }) => ({ id, languages, kinds })),
      "",
    ),
  ]);
}

/** `ready` is false if an engine that the project uses, or the one named, is missing. */
export async function examineAdapters(project: string | undefined, id?: string): Promise<View & { ready: boolean }> {
  const ground = await openGround(project);
  const all = adaptersOf(ground, defaultAdapters(ENGINES));
  if (id !== undefined)
    oneOf(
      "adapter",
      id,
      all.map((adapter) => adapter.id),
    );
  const units = await discover(ground, adaptersOf(ground), "release");
  const checks = all
    .filter((adapter) => id === undefined || adapter.id === id)
    .flatMap((adapter) => {
      const folders = units.filter((unit) => unit.adapter.id === adapter.id).map(({ folder }) => folder);
      return (folders.length > 0 ? folders : ["."]).map(async (folder) => {
        const place = placeOf(ground, folder);
        const available = await adapter.available(place);
        const version = available ? ((await adapter.version(place)) ?? null) : null;
        const advice = available ? "" : ((await adapter.doctor?.(place))?.install ?? "");
        return { id: adapter.id, folder, used: folders.length > 0, available, version, advice };
      });
    });
  const adapters = await Promise.all(checks);
  const ready = adapters.every(({ used, available }) => available || (!used && id === undefined));
  return { ...viewOf("doctor", { ready, adapters }, [tableOf(adapters, "")]), ready };
}

export async function verifyRun(project: string | undefined, name: string): Promise<View & { intact: boolean }> {
  const { root } = await findProject(project);
  const runId = findRun(root, name);
  const { problems } = inspectRun(root, runId);
  const intact = problems.length === 0;
  const text = `The evidence of ${runId} ${intact ? "is intact" : `was altered: ${problems.join("; ")}`}.`;
  return {
    ...viewOf("verify", { runId, intact, problems }, [{ is: "verdict", verdict: intact ? "pass" : "block", text }]),
    intact,
  };
}
