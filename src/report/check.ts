import type { Block } from "./blocks.ts";
import type { Draft } from "./finding.ts";
import type { Unchecked } from "./report.ts";

/** What one part of the gate found. Its paths are the repository's; the gate scopes them and applies the policy. */
export interface CheckResult {
  drafts: Draft[];
  /** Any of these makes the verdict `undecided`. */
  unchecked?: Unchecked[];
  /** Further fields for the JSON report, and blocks to show after the findings. */
  fields?: Record<string, unknown>;
  blocks?: Block[];
}
