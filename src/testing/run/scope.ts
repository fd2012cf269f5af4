import type { Func, Node, TypeDeclaration } from "../../languages/code.ts";
import type { SourceFile } from "../../languages/extract.ts";
import type { LookupRules } from "../../languages/language.ts";
import type { Site } from "../model.ts";
import type { Term } from "../terms/term.ts";

export interface TestFile {
  path: string;
  source: SourceFile;
  rules: LookupRules;
}

/** A function or class of the test's own, with the names that it can see. */
export interface Closure {
  node: Func | TypeDeclaration;
  scope: Scope;
  /** What a method is called on. */
  self?: Term;
  /** A class's bases and members, and each decorator's value. */
  bases?: Term[];
  members?: Scope;
  decorators: Term[];
}

/** Names and their values. */
export class Scope {
  readonly values = new Map<string, Term>();
  /** Names that a function declares as belonging to an outer scope. */
  outer: Set<string> | undefined = undefined;
  /** For a class's body: the scope that its methods see. That is the one around it, unless bare names can be members. */
  visibleToMethods: Scope | undefined = undefined;

  constructor(
    readonly file: TestFile,
    readonly parent: Scope | undefined,
    /** How many conditions, callbacks and loops of unknown length were open when it was made. */
    readonly doubt: number,
  ) {}

  holderOf(name: string): Scope | undefined {
    return this.values.has(name) ? this : this.parent?.holderOf(name);
  }

  /** The class body around this scope that declares a name. */
  memberHolder(name: string): Scope | undefined {
    return this.visibleToMethods && this.values.has(name) ? this : this.parent?.memberHolder(name);
  }

  get(name: string): Term | undefined {
    return this.holderOf(name)?.values.get(name);
  }

  siteOf(node: Pick<Node, "start">): Site {
    return { file: this.file.path, line: this.file.source.lines.at(node.start) };
  }
}

/** The name under which a scope holds the receiver. */
export const SELF = "(self)";
