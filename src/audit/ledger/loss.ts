import type { TestCase } from "../../testing/model.ts";
import type { Term } from "../../testing/terms/term.ts";
import type { Entry } from "./entries.ts";

export type Fate =
  | "removed"
  /** Still written, but it does not run, cannot fail, or checks a mock. */
  | "out of force"
  | "weakened"
  | "looser"
  | "changed"
  /** The same kind of check, on other inputs. */
  | "other input"
  /** The same check, on something that production code no longer gives. */
  | "detached"
  /** Replaced by something whose strength cannot be told. */
  | "unknown";

/** A claim of the base that the head no longer makes. */
export interface Loss {
  fate: Fate;
  before: Entry;
  /** What took its place, and the test that its test became. */
  after?: Entry;
  successor: TestCase | undefined;
  /** For `other input`, the inputs that are no longer tried. */
  inputs?: Term[];
}

export type Outcome = Pick<Loss, "after" | "inputs"> & { fate: Fate | "kept" };
