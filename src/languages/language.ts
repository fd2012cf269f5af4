import type { Program } from "./code.ts";
import type { Protocol } from "./facts.ts";

/** All that the rest of Holdfast knows about a language. */
export interface Language {
  name: string;
  /** Tier 1 is linked across files. Tier 2 is read one file at a time, and no finding is raised in it. */
  tier: 1 | 2;
  extensions: readonly string[];
  /** Loads a parser for these files, only when one needs it. */
  load(paths: readonly string[]): Promise<Parse>;
  /** Whether parsing this text needs a thread with a larger stack than the main one's. */
  needsDeepStack?(text: string): boolean;
  /** Files that steer module resolution. `load` gives a reader of the fields that matter. */
  manifests?: { matches(path: string): boolean; load(): Promise<(text: string, path: string) => unknown> };
  resolver(files: ProjectFiles): Resolver;
  /** Declarations of the built-in types through which values flow, written in the language itself. */
  prelude: { path: string; text: string };
  rules: LookupRules;
  /** Where any undeclared name passes for a global: a test for the names that some platform really has. */
  loadGlobals?(): Promise<(name: string) => boolean>;
  isTestFile(path: string): boolean;
  /** Files with the same key are one module, so references among them form no cycle. By default each file is one. */
  moduleOf?(path: string): string;
}

/** Lowers a file's text, or throws `UnreadableSource`. The path gives only the dialect. */
export type Parse = (text: string, path: string) => Program;

export interface LookupRules {
  /** Whether a block has its own names. If not, assignment declares a name in the function. */
  blockScopes: boolean;
  /** Whether types and values share one set of names. */
  oneNamespace: boolean;
  /** Whether every top-level name, imports included, can be imported. */
  exportsEverything: boolean;
  /** Whether a caller can pass any parameter by its name, which makes the name part of the signature. */
  namedArguments: boolean;
  /** Whether an enum's variants are plain numbers or strings, with no members of their own. */
  plainEnums?: boolean;
  /** Whether a name that nothing declares may still exist when the program runs. */
  isAmbient(name: string): boolean;
  /** The prelude's types for literals and special functions. */
  builtins: Record<"list" | "set" | "map" | "promise" | "generator", string>;
  /** The methods to call, one after the other, for each protocol. */
  protocols: Record<Protocol | "call" | "new", readonly string[]>;
  constructorName: string;
  /** Members that every object has. */
  isUniversalMember(name: string): boolean;
  /** Whether an external module's names are looked up in the prelude first. */
  isPreludeModule(specifier: string): boolean;
}

/** The snapshot as module resolution sees it. Every question asked is recorded, to know when to ask again. */
export interface ProjectFiles {
  has(path: string): boolean;
  /** Whether the folder holds source files, at any depth. */
  hasFolder(path: string): boolean;
  /** The source files, manifests and folders whose last segment is `name`. */
  named(name: string): readonly string[];
  /** The source files directly in a folder. */
  list(folder: string): readonly string[];
  manifest<T>(path: string): T | undefined;
  /** Computes once for each key. */
  remember<T>(key: string, compute: () => T): T;
}

export type ModuleTarget =
  | { is: "file"; path: string }
  /** A package that is only a folder. */
  | { is: "folder"; path: string }
  /** A third-party or built-in package, an asset, or generated code. */
  | { is: "external"; name: string }
  /** It would be in the project, and is not. */
  | { is: "missing" }
  | { is: "unknown" };

export interface Resolver {
  resolve(specifier: string, from: string): ModuleTarget;
  /** The module that a package, given as its file or folder, holds under a name. */
  submodule?(parent: string, name: string): ModuleTarget | undefined;
  /** The files to search for an injected parameter's provider after the file itself, nearest first. */
  providers?(from: string): string[];
}
