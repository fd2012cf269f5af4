import type { Change } from "../change/change.ts";
import type { Draft } from "../report/finding.ts";
import type { Production } from "./production.ts";
import type { Runners } from "./runners.ts";
import type { Tests } from "./tests.ts";

/** What detectors share. Each part does its work when first asked. */
export interface AuditContext {
  change: Change;
  production: Production;
  tests: Tests;
  runners: Runners;
}

export type Detector = (context: AuditContext) => Draft[] | Promise<Draft[]>;
