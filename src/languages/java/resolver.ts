/** Finds classes by the package that their file declares, whatever the folders around it. */
import { UNREADABLE_KEY } from "../facts.ts";
import type { ModuleTarget, ProjectFiles, Resolver } from "../language.ts";
import { folderOf, nearestTo } from "../paths.ts";

/** The specifier of the package without a name. */
export const DEFAULT_PACKAGE = "(default)";

export function packageKey(name: string): string {
  return `package ${name}`;
}

export function classKey(packageName: string, name: string): string {
  return `class ${packageName} ${name}`;
}

export class JavaResolver implements Resolver {
  constructor(private readonly files: ProjectFiles) {}

  resolve(specifier: string): ModuleTarget {
    const isOwn = this.files.declaring(packageKey(specifier)).length > 0;
    return isOwn ? { is: "folder", path: specifier } : { is: "external", name: specifier };
  }

  /** Several modules of a build may each have a class of one name. The nearest is meant. */
  submodule(parent: string, name: string, from: string): ModuleTarget {
    const { files } = this;
    const paths = nearestTo(from, files.declaring(classKey(parent, name)));
    if (paths.length > 0) return { is: "export", paths, name };
    const isUnreadable = (path: string): boolean => files.declaring(UNREADABLE_KEY, folderOf(path)).includes(path);
    const couldHave = [...files.named(`${name}.java`), ...files.declaring(UNREADABLE_KEY, folderOf(from))];
    return { is: couldHave.some((path) => path.endsWith(".java") && isUnreadable(path)) ? "unknown" : "missing" };
  }
}
