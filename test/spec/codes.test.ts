import { expect, it } from "vitest";
import { SPEC_CODES } from "../../src/spec/codes.ts";
import type { Files, Repository } from "../support/repository.ts";
import {
  ADR,
  block,
  check,
  CONFIG,
  decision,
  drift,
  FEES,
  found,
  parking,
  SOURCE,
  SPEC,
  spec,
  TEST,
  withSurface,
} from "./support.ts";

const ELSEWHERE = { [SPEC]: withSurface("[src/other.ts]") };
const REFUND = "- id: fees.refund\n  statement: A refund shall be paid in full.\n  priority: must\n";
const grow = (repo: Repository) => repo.edit(TEST, "toBe(0);", "toBe(0);\n  fees.receipt(0);");
const shrink = (repo: Repository) => repo.edit(TEST, "fees.refund(3)", "-3");
const write = (files: Files) => (repo: Repository) => repo.write(files);
const edit = (path: string, from: string, to: string) => (repo: Repository) => repo.edit(path, from, to);
const stay = () => {};

/** For each code: its level, what raises it, the base's files, and the other findings that come with it. */
const CASES: Record<string, [string, (repo: Repository) => unknown, Files?, string[]?]> = {
  "derived/drift": ["error", drift],
  "derived/drift_transitive": ["info", drift, ELSEWHERE],
  "derived/drift_indirect": ["info", edit("src/money.ts", "Math.round", "Math.ceil")],
  "derived/growth": ["warning", grow],
  "derived/growth_transitive": ["info", grow, ELSEWHERE],
  "derived/shrink": ["warning", shrink],
  "derived/shrink_transitive": ["info", shrink, ELSEWHERE],
  "derived/unresolved_calls": ["info", edit(TEST, "toBe(0);", "toBe(0);\n  fees[process.env.NAME]();")],
  "derived/unparseable_source": ["error", edit("src/money.ts", "round(amount: number)", "round(amount: ")],
  "derived/unanchored_subject": [
    "warning",
    stay,
    { ".spec/specs/gates.spec.md": spec("gates", { "gates.open": "A gate shall open." }) },
    ["info tags/requirement_untagged"],
  ],
  "change/uncovered_file": ["warning", write({ "src/new.ts": "export const open = () => true;\n" })],
  "change/missing_decision": ["warning", write({ ".spec/README.md": "Specs.\n" })],
  "tags/new_requirement_untagged": [
    "warning",
    (repo) =>
      repo
        .edit(SPEC, REFUND, `${REFUND}- id: fees.cap\n  statement: A day shall cost 9.\n`)
        .edit(SPEC, "fees.refund]", "fees.refund, fees.cap]"),
    {},
    ["info tags/requirement_untagged"],
  ],
  "tags/tag_borrowed": ["info", edit(TEST, "// @spec fees.refund", "// @spec fees.refund, fees.grace")],
  "tags/parse_error": ["error", write({ "test/broken.test.ts": "it('is', () => {\n" })],
  "tags/dynamic_value": [
    "info",
    write({
      "test/test_fees.py":
        "import os, pytest\n\n@pytest.mark.spec(os.getenv('ID'))\ndef test_it():\n    assert os.sep\n",
    }),
  ],
  "tags/requirement_untagged": ["info", stay, { [TEST]: FEES[TEST].replace("// @spec fees.refund\n", "") }],
  "tags/unknown_requirement": ["warning", edit(TEST, 'it("prints', '// @spec fees.garce\nit("prints')],
  "append/requirement_deleted": [
    "error",
    (repo) => repo.edit(SPEC, REFUND, "").edit(SPEC, ", fees.refund]", "]").edit(TEST, "// @spec fees.refund\n", ""),
    {},
    ["info derived/shrink"],
  ],
  "append/must_downgraded": ["error", edit(SPEC, "priority: must", "priority: should")],
  "append/statement_changed": ["info", edit(SPEC, "ten minutes", "five minutes")],
  "format/retired_construct": [
    "warning",
    edit(SPEC, "- kind: tagged_tests", "- kind: command\n  execute: true\n  covers: [fees]\n- kind: tagged_tests"),
  ],
  "spec/parse_error": ["error", write({ [SPEC]: FEES[SPEC] + block("meta", "id: again") })],
  "spec/duplicate_id": ["error", write({ ".spec/decisions/copy.md": FEES[ADR] })],
  "spec/invalid_id": ["error", edit(SPEC, "fees.refund]", "fees.refund, Fees]")],
  "spec/missing_field": [
    "error",
    write({ [SPEC]: FEES[SPEC] + block("scenarios", "- {id: s, covers: [fees], given: [a], when: [b], then: []}") }),
  ],
  "spec/unknown_reference": ["error", edit(SPEC, "fees.refund]", "fees.refund, fees.garce]")],
  "spec/requirement_unverified": ["info", edit(SPEC, ", fees.refund]", "]")],
  "adr/parse_error": ["error", write({ ".spec/decisions/note.md": "# No frontmatter\n" })],
  "adr/missing_section": ["error", edit(ADR, "## Consequences", "## Results")],
  "adr/affects_empty": ["warning", write({ ".spec/decisions/idle.md": decision("idle", "affects: []") })],
  "adr/affects_unresolved": ["error", edit(ADR, "[fees]", "[fees, gates]")],
  "overlap/duplicate_covers": [
    "error",
    edit(
      SPEC,
      "- kind: tagged_tests",
      "- kind: tagged_tests\n  covers: [fees.grace, fees.refund]\n- kind: tagged_tests",
    ),
  ],
  "overlap/must_stem_collision": [
    "error",
    stay,
    { [SPEC]: FEES[SPEC].replace("A refund shall be paid in full.", "Nights SHALL be free!") },
  ],
  "config/unknown_key": ["warning", stay, { [CONFIG]: "test_path: [test]\n" }],
  "config/invalid_value": ["warning", stay, { [CONFIG]: "severities:\n  derived/drift: loud\n" }],
};

it("has a case for every code, and finds nothing in the project that they start from", async () => {
  expect(Object.keys(CASES).sort()).toEqual(Object.keys(SPEC_CODES).sort());
  expect(await found(parking().edit(SOURCE, '"Paid "', '"Got "'))).toEqual([]);
});

it.each(Object.entries(CASES))("raises %s", async (code, [severity, change, files = {}, others = []]) => {
  const repo = parking(files);
  change(repo);
  expect(await found(repo)).toEqual([`${severity} ${code}`, ...others].sort());
  expect((await check(repo)).fail).toBe(severity !== "info");
});
