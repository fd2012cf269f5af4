import type { Program } from "./code.ts";
import type { Protocol, Space } from "./facts.ts";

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
  /** Whether a file is the root above another, whose references to it therefore start no cycle. */
  encloses?(path: string, other: string): boolean;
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
  /** Whether a type's static members are apart from its instances', and namespaces merge with types. */
  staticsApart?: boolean;
  /** Whether a top-level name is private just when it starts with an underscore. */
  hidesUnderscored?: boolean;
  /** Whether a local is visible only after its declaration, which may shadow an earlier one in the same block. */
  declaresInOrder?: boolean;
  /** Whether bases are written as types, and a type inherits from what it implements. */
  inheritsInterfaces?: boolean;
  /** Whether a type implements every interface whose methods it has. */
  impliesInterfaces?: boolean;
  /** Whether methods of one name are separate symbols, apart from fields, among which a call's arguments choose. */
  overloads?: boolean;
  /** Whether a bare name can be a member of the type or namespace around it. A bare call then never names a local. */
  seesMembers?: boolean;
  /** Whether what is taken out of an external value, such as one of several results, is external too. */
  opaqueExternals?: boolean;
  /** What ends a macro's name where it is called, but not where it is imported. */
  macroSuffix?: string;
  /** How far apart two built-in or external types are: `Infinity` if one cannot be passed as the other. */
  conversionCost?(from: string, to: string): number | undefined;
  /** The simple name of the type of an external member or result, where that is well known. */
  typeOfExternal?(path: string): string | undefined;
  /** Whether a name that nothing declares may still exist when the program runs. */
  isAmbient(name: string): boolean;
  /** The prelude's types for literals and special functions. */
  builtins: Record<"list" | "set" | "map" | "promise" | "generator", string>;
  /** The methods to call, one after the other, for each protocol. `deref` leads to where missing members are. */
  protocols: Partial<Record<Protocol | "call" | "new" | "deref", readonly string[]>>;
  constructorName: string;
  /** Members that every object has. */
  isUniversalMember(name: string): boolean;
  /** Those of them that only a value which can be called has. */
  functionMembers?: ReadonlySet<string>;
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
  /** The files that declare a key, in order. With a folder, the key is one that holds within that folder. */
  declaring(key: string, folder?: string): readonly string[];
  manifest<T>(path: string): T | undefined;
  /** Computes once for each key. */
  remember<T>(key: string, compute: () => T): T;
}

export type ModuleTarget =
  | { is: "file"; path: string }
  /** A package that is no single file. `path` is the resolver's own name for it, and `entry` the file that stands for it. */
  | { is: "folder"; path: string; entry?: string }
  /** What these files export under a name. There are several only if each build takes one of them. */
  | { is: "export"; paths: readonly string[]; name: string }
  /** A third-party or built-in package, an asset, or generated code. */
  | { is: "external"; name: string }
  /** Something that the language or a dependency provides, from a package that cannot be told. */
  | { is: "ambient" }
  /** It would be in the project, and is not. */
  | { is: "missing" }
  | { is: "unknown" };

export interface Resolver {
  resolve(specifier: string, from: string): ModuleTarget;
  /** What a package, given as its file or folder, holds under a name that no one file's exports give. */
  submodule?(parent: string, name: string, from: string, space: Space): ModuleTarget | undefined;
  /** The files that may add members to a type of this name, which `path` declares. */
  extenders?(path: string, name: string): readonly string[];

  /** The files to search for an injected parameter's provider after the file itself, nearest first. */
  providers?(from: string): string[];
}
