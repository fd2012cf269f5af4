import { type FileFacts, UNREADABLE_KEY } from "../../languages/facts.ts";
import type { ProjectFiles } from "../../languages/language.ts";
import { fileNameOf, folderOf } from "../../languages/paths.ts";
import { append, groupBy, once } from "../../report/collections.ts";
import type { LinkInput } from "./linker.ts";
import { type Entry, keyOf, type Memo } from "./memo.ts";

type Question = "file" | "folder" | "named" | "list" | "manifest" | "declares";

export function questionKey(question: Question, subject: string): number {
  return keyOf(subject, keyOf(question));
}

function fullKey(key: string, folder: string): string {
  return key.startsWith("./") ? `${folder}\0${key}` : key;
}

export function declaresOf({ declares, problem }: FileFacts): readonly string[] {
  return problem ? [UNREADABLE_KEY] : (declares ?? []);
}

/** The keys of the questions whose answers change when a file's `declares` do. */
export function keysOfDeclaresChange(path: string, before: readonly string[], after: readonly string[]): number[] {
  const [old, current] = [new Set(before), new Set(after)];
  return [...before, ...after]
    .filter((key) => old.has(key) !== current.has(key))
    .map((key) => questionKey("declares", fullKey(key, folderOf(path))));
}

export function foldersOf(paths: Iterable<string>): Set<string> {
  const folders = new Set<string>();
  for (const path of paths) {
    for (let folder = folderOf(path); folder && !folders.has(folder); folder = folderOf(folder)) folders.add(folder);
  }
  return folders;
}

/** The keys of the questions whose answers change when these files come or go. */
export function keysOfListingChange(
  toggled: readonly string[],
  before: Iterable<string>,
  after: Iterable<string>,
): number[] {
  if (toggled.length === 0) return [];
  const [old, current] = [foldersOf(before), foldersOf(after)];
  const folders = [...foldersOf(toggled)].filter((folder) => old.has(folder) !== current.has(folder));
  return [
    ...toggled.flatMap((path) => [
      questionKey("file", path),
      questionKey("manifest", path),
      questionKey("list", folderOf(path)),
    ]),
    ...folders.map((folder) => questionKey("folder", folder)),
    ...[...toggled, ...folders].map((path) => questionKey("named", fileNameOf(path))),
  ];
}

/** Answers module resolution from the list of indexed files, and records each question. */
export class TrackedFiles implements ProjectFiles {
  private readonly remembered = new Map<string, Entry>();
  private readonly folders = once(() => foldersOf(this.indexes.keys()));
  private readonly byFolder = once(() => groupBy(this.indexes.keys(), folderOf));
  private readonly byName = once(() => {
    const named = groupBy(this.indexes.keys(), fileNameOf);
    for (const folder of [...this.folders()].sort()) append(named, fileNameOf(folder), folder);
    return named;
  });

  private readonly byKey = once(() => {
    const files = new Map<string, string[]>();
    this.input.paths.forEach((path, file) => {
      for (const key of this.input.declares(file)) append(files, fullKey(key, folderOf(path)), path);
    });
    return files;
  });
  private readonly indexes: ReadonlyMap<string, number>;

  constructor(
    private readonly input: LinkInput,
    private readonly memo: Memo,
  ) {
    this.indexes = input.indexes;
  }

  declaring(key: string, folder?: string): readonly string[] {
    const full = folder === undefined ? key : fullKey(key.startsWith("./") ? key : `./${key}`, folder);
    this.memo.read(questionKey("declares", full));
    return this.byKey().get(full) ?? [];
  }

  has(path: string): boolean {
    this.memo.read(questionKey("file", path));
    return this.indexes.has(path);
  }

  hasFolder(path: string): boolean {
    this.memo.read(questionKey("folder", path));
    return this.folders().has(path);
  }

  named(name: string): readonly string[] {
    this.memo.read(questionKey("named", name));
    return this.byName().get(name) ?? [];
  }

  list(folder: string): readonly string[] {
    this.memo.read(questionKey("list", folder));
    return this.byFolder().get(folder) ?? [];
  }

  manifest<T>(path: string): T | undefined {
    this.memo.read(questionKey("manifest", path));
    const file = this.indexes.get(path);
    return file === undefined ? undefined : (this.input.facts(file).manifest as T);
  }

  remember<T>(key: string, compute: () => T): T {
    const result = this.memo.keep<string, { value: unknown }>(this.remembered, key, CUT, () => ({ value: compute() }));
    return result === CUT ? compute() : (result.value as T);
  }
}

const CUT = { value: undefined };
