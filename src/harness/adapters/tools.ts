/** Finds the project's own tools, and reads how they ended. */
import { execFile } from "node:child_process";
import { existsSync, statSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, posix, relative, resolve } from "node:path";
import {
  type Exit,
  isFailure,
  type Outcome,
  type Place,
  type ProjectFiles,
  type RunContext,
  type TestAdapter,
  type TestDefinition,
  type TestKind,
} from "../model.ts";
import { NO_DOWNLOADS } from "../process.ts";
import { textOf } from "../project.ts";

type Presence = Pick<TestAdapter, "available" | "version" | "doctor">;

/** A path's folders, nearest first, down to `.`. */
export function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === "." ? ["."] : [folder, ...foldersAbove(folder)];
}

/** The folders above a path that hold one of these files, nearest first. */
export function foldersWith(project: ProjectFiles, path: string, ...names: string[]): string[] {
  return foldersAbove(path).filter((folder) => names.some((name) => project.has(posix.join(folder, name))));
}

export function fileTest(project: ProjectFiles, file: string, folder: string, usual?: TestKind): TestDefinition {
  return { testId: file, kind: project.kindOf(file, usual), folder, files: [file] };
}

/** The project's path for one that is absolute, or relative to the engine's folder. */
export function inProject({ project, cwd }: Place, path: string): string {
  return relative(project.root, resolve(cwd, path)).replaceAll("\\", "/");
}

export function absoluteFiles({ project }: Place, tests: readonly TestDefinition[]): string[] {
  return tests.flatMap(({ files = [] }) => files.map((file) => join(project.root, file)));
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}

/** Looks in a folder and those above it, from the original as well when this is a copy. */
export function findUpward({ cwd, copy }: Place, path: string): string | undefined {
  for (const start of copy ? [cwd, join(copy.from, relative(copy.to, cwd))] : [cwd]) {
    for (let folder = start; ; folder = dirname(folder)) {
      if (existsSync(join(folder, path))) return join(folder, path);
      if (folder === dirname(folder)) break;
    }
  }
  return undefined;
}

export function onPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  const candidates = folders.flatMap((folder) => [join(folder, name), join(folder, `${name}.exe`)]);
  return candidates.find((path) => existsSync(path) && statSync(path).isFile());
}

/** What a short command prints, or nothing if it fails. */
export function ask([program, ...args]: readonly string[], cwd: string): Promise<string | undefined> {
  const options = { cwd, env: { ...process.env, ...NO_DOWNLOADS }, timeout: 30_000 };
  return new Promise((done) =>
    execFile(program!, args, options, (error, stdout) => done(error ? undefined : stdout.trim())),
  );
}

/** An engine that is a program on PATH. `command` prints its version, and `pattern` finds it there. */
export function program(
  name: string,
  command: readonly string[],
  install: string,
  pattern: RegExp = /\d+\.\d+[\w.-]*/,
): Presence {
  return {
    available: () => onPath(name) !== undefined,
    version: async ({ cwd }) => pattern.exec((await ask(command, cwd)) ?? "")?.[0],
    doctor: () => ({ install }),
  };
}

/** An engine that is an npm package. `command` starts its program with this Node. */
export function npmPackage(name: string): Presence & { command(place: Place): string[] } {
  const manifestOf = (place: Place): string | undefined => findUpward(place, `node_modules/${name}/package.json`);
  return {
    available: (place) => manifestOf(place) !== undefined,
    version: (place) => JSON.parse(textOf(manifestOf(place)!)).version,
    doctor: () => ({ install: `Install the project's packages, with ${name} among them.` }),
    command(place) {
      const manifest = manifestOf(place)!;
      const { bin } = JSON.parse(textOf(manifest));
      return [
        process.execPath,
        join(dirname(manifest), typeof bin === "string" ? bin : Object.values<string>(bin)[0]!),
      ];
    },
  };
}

export function scratchFile({ scratch }: RunContext, name: string, text: string): string {
  writeFileSync(join(scratch, name), text);
  return join(scratch, name);
}

/** Passes results on, and makes an error of an exit status that none of them explains. */
export class Tally {
  private failed = false;

  constructor(private readonly context: RunContext) {}

  add(outcome: Outcome): void {
    this.failed ||= isFailure(outcome);
    this.context.report(outcome);
  }

  close({ code, output, seconds }: Exit, harmless: readonly number[] = []): void {
    const { signal, folder } = this.context;
    if (code === 0 || harmless.includes(code!) || this.failed || signal.aborted) return;
    const message = `The engine ${code === null ? "was ended" : `exited with ${code}`}.\n${output}`;
    this.add({ testId: `${folder}::(engine)`, status: "error", duration: seconds, message });
  }
}
