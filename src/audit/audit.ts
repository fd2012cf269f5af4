/** Finds what a change did to pass a check rather than to work. */
import type { Change } from "../change/change.ts";
import type { CheckResult } from "../report/check.ts";
import { contractErosion } from "./detectors/contract-erosion.ts";

export async function audit(change: Change): Promise<CheckResult> {
  return { drafts: await contractErosion(change) };
}
