import { AUDIT_CODES } from "../audit/codes.ts";
import type { CodeInfo } from "../report/code.ts";

/** Every finding code. */
export const CODES: Readonly<Record<string, CodeInfo>> = {
  ...AUDIT_CODES,
  "policy/loosened": {
    severity: "review",
    meaning:
      "The change makes Holdfast's own policy looser: it adds a suppression or an exclusion, lowers a level or a " +
      "threshold, removes or relaxes a rule, changes the default base, or removes Holdfast's hook or CI step. " +
      "The finding lists what that hides. No setting switches it off; a person accepts it with `--approve`.",
    example: [" [severity]", '+"audit/test-tampering" = "off"'],
    blindSpots: "Settings outside the repository, such as which checks a branch requires.",
  },
};
