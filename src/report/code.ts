import type { Severity } from "./finding.ts";

/** What `holdfast explain` and the manual say about a finding code. */
export interface CodeInfo {
  /** The strongest level at which it is raised by default. */
  severity: Severity;
  meaning: string;
  /** A change that raises it, as the lines of a diff. */
  example: string[];
  /** What it is known to miss. */
  blindSpots: string;
}
