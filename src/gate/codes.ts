import { AUDIT_CODES } from "../audit/codes.ts";
import type { CodeInfo } from "../report/code.ts";
import { RULE_CODES } from "../rules/codes.ts";
import { SPEC_CODES } from "../spec/codes.ts";

/** Every finding code. */
export const CODES: Readonly<Record<string, CodeInfo>> = {
  ...AUDIT_CODES,
  ...RULE_CODES,
  ...SPEC_CODES,
  "rule/unmatched-glob": {
    severity: "warning",
    meaning:
      "A glob in a rule matches nothing, so the rule is undecided. It is only a note where the verdict stands: the " +
      "glob is an exception, or forbids a package that nothing imports.",
    example: ['+from = "src/domian/**"'],
    blindSpots: "A glob that matches some files, but not the ones that were meant.",
  },
  "policy/loosened": {
    severity: "review",
    meaning:
      "The change makes Holdfast's own policy looser: it adds a suppression or an exclusion, lowers a level or a " +
      "threshold, removes or relaxes a rule, changes the default base, removes Holdfast's hook or CI step, or adds a " +
      "spec override or a Spec-Ack trailer. " +
      "The finding lists what that hides. No setting switches it off; a person accepts it with `--approve`.",
    example: [" [severity]", '+"audit/test-tampering" = "off"'],
    blindSpots: "Settings outside the repository, such as which checks a branch requires.",
  },
};
