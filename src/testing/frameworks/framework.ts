import type { Node } from "../../languages/code.ts";
import type { Run } from "../run/run.ts";
import type { Closure, Scope } from "../run/scope.ts";
import type { Term } from "../terms/term.ts";
import type { Chain } from "./chain.ts";

/** What a family of test libraries means by its calls. Every part is optional. */
export interface Framework {
  /** Acts on a call, or on one of `properties`. Returns its value, or nothing if it is not this framework's. */
  link?(run: Run, chain: Chain): Term | undefined;
  /** Members that assert when they are only read. */
  properties?: ReadonlySet<string>;
  /** Sees the value of a statement that made no assertion. */
  statement?(run: Run, value: Term, node: Node, scope: Scope): void;
  /** Acts on a context manager, and says whether it read the body. `rebind` gives the `as` name a new value. */
  within?(run: Run, manager: Chain, body: () => void, rebind: (value: Term) => void): boolean;
  /** Whether a function is a test or fixture, whose decorators are for the runner. */
  isTest?(closure: Closure): boolean;
  /** Plans the tests that the runner finds by their declarations, once the file's top level has been read. */
  collect?(run: Run, module: Scope): void;
  /** Names that keep the framework's meaning when the project wraps them in a module of its own. */
  wrappers?: ReadonlySet<string>;
}
