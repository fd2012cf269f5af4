/** Matches a rule's globs with files, packages and names. Each answer is kept, for every rule and both revisions. */
import { matcherOf } from "../config/globs.ts";
import type { Project } from "../config/project.ts";
import type { Link, Links } from "../graph/links.ts";
import { isTestFile, languageOf } from "../languages/registry.ts";
import { typescript } from "../languages/typescript/index.ts";
import { remember } from "../report/collections.ts";

export type PathTest = (path: string) => boolean;

function kept(test: PathTest): PathTest {
  const answers = new Map<string, boolean>();
  return (text) => answers.get(text) ?? remember(answers, text, () => test(text));
}

/** A glob that starts with a wildcard folder is about files: it should not catch the insides of some package. */
export function mayNamePackage(glob: string): boolean {
  return !/^(\*\*?\/|\.{0,2}\/)/.test(glob);
}

/** A module's name as a path, so that a glob for a package covers its parts. */
function asPath(name: string, dotted: boolean): string {
  return name.replace(/^node:/, "").replace(dotted ? /[.:/]+/g : /[:/]+/g, "/");
}

/** Whether a file's language separates the parts of a module's name with dots. */
export function writesDots(path: string): boolean {
  return languageOf(path) !== typescript;
}

export class Matchers {
  readonly tests = kept(isTestFile);
  private readonly known = new Map<string, PathTest>();

  constructor(private readonly project: Project) {}

  /** A test for repository paths. */
  files(globs: readonly string[]): PathTest {
    if (globs.length === 0 || globs.includes("**")) return (path) => globs.length > 0 && this.project.contains(path);
    return this.test("files", globs, () => {
      const matches = matcherOf(globs);
      return (path) => matches(this.project.relative(path));
    });
  }

  names(globs: readonly string[]): PathTest {
    return this.test("names", globs, () => matcherOf(globs));
  }

  /** A test for the names of modules. */
  packages(globs: readonly string[], dotted: boolean): PathTest {
    return this.test(`packages ${dotted}`, globs, () => {
      const matches = matcherOf(globs.filter(mayNamePackage).map((glob) => asPath(glob, dotted)));
      return (name) => !name.startsWith(".") && matches(asPath(name, dotted));
    });
  }

  /** A test for what a link leads to. A package of the workspace answers to its name as well as to its path. */
  targets(globs: readonly string[], links: Links): (link: Link) => boolean {
    if (globs.length === 0) return () => false;
    const files = this.files(globs);
    const named = globs.filter((glob) => mayNamePackage(glob) && /^@|^[^/*]+$/.test(glob));
    const testsOf = (some: readonly string[]): PathTest[] => [this.packages(some, false), this.packages(some, true)];
    const [packages, workspaces] = [testsOf(globs), testsOf(named)];
    return (link) => {
      if (!link.isPackage && (files(link.to) || named.length === 0)) return files(link.to);
      const matches = (link.isPackage ? packages : workspaces)[+writesDots(link.from)]!;
      return (link.isPackage && matches(link.to)) || links.specifiersOf(link).some(matches);
    };
  }

  private test(what: string, globs: readonly string[], make: () => PathTest): PathTest {
    return remember(this.known, `${what}\0${globs.join("\0")}`, () => kept(make()));
  }
}
