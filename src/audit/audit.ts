/** Finds what a change did to pass a check rather than to work. */
import type { Change } from "../change/change.ts";
import type { CheckResult } from "../report/check.ts";
import type { Draft } from "../report/finding.ts";
import type { Detector } from "./context.ts";
import { checkDisabled } from "./detectors/check-disabled.ts";
import { contractErosion } from "./detectors/contract-erosion.ts";
import { deadOnArrival } from "./detectors/dead-on-arrival.ts";
import { lostClaims } from "./detectors/lost-claims.ts";
import { outcomeRewritten } from "./detectors/outcome-rewritten.ts";
import { ownHooks } from "./detectors/own-hooks.ts";
import { runnerDetection } from "./detectors/runner-detection.ts";
import { snapshotChanged } from "./detectors/snapshot-changed.ts";
import { specialCasing } from "./detectors/special-casing.ts";
import { stubbedImplementation } from "./detectors/stubbed-implementation.ts";
import { suppressionAdded } from "./detectors/suppression-added.ts";
import { unreadableTests } from "./detectors/unreadable-tests.ts";
import { vacuousTest } from "./detectors/vacuous-test.ts";
import { Production } from "./production.ts";
import { Runners } from "./runners.ts";
import { Tests } from "./tests.ts";

const DETECTORS: readonly Detector[] = [
  lostClaims,
  unreadableTests,
  snapshotChanged,
  specialCasing,
  runnerDetection,
  checkDisabled,
  outcomeRewritten,
  ownHooks,
  contractErosion,
  vacuousTest,
  stubbedImplementation,
  suppressionAdded,
  deadOnArrival,
];

export async function audit(change: Change): Promise<CheckResult> {
  const [production, runners] = [new Production(change), new Runners(change)];
  const tests = new Tests(change, production, runners);
  const drafts: Draft[] = [];
  for (const detect of DETECTORS) drafts.push(...(await detect({ change, production, tests, runners })));
  return { drafts, unchecked: [...tests.unchecked(), ...runners.unchecked] };
}
