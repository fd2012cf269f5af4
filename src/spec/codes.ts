import type { CodeInfo } from "../report/code.ts";

export type SpecSeverity = "error" | "warning" | "info";
export type Level = SpecSeverity | "off";
/** Strongest first. */
export const LEVELS: readonly Level[] = ["error", "warning", "info", "off"];

export interface SpecCodeInfo extends CodeInfo {
  severity: SpecSeverity;
  fix: string;
}

const CALLS = "Calls that cannot be resolved, and code that a framework calls for the test.";
const MEANING = "Whether a test really proves the statement.";
const NONE = "None known.";
const ACKNOWLEDGE = "Restore the behaviour, or bring the subject's requirements or scenarios up to date.";

function code(severity: SpecSeverity, meaning: string, fix: string, example: string, blindSpots = NONE): SpecCodeInfo {
  return { severity, meaning, fix, example: example.split("\n"), blindSpots };
}

const EDIT = "-  return minutes < 10 ? 0 : 3;\n+  return minutes < 5 ? 0 : 3;";
const GAIN = ' // @spec fees.grace\n it("is free", () => {\n+  refund(ticket);';
const LOSS = ' // @spec fees.grace\n it("is free", () => {\n-  refund(ticket);';

/** The codes that only a difference between two revisions can raise. */
export const CHANGE_CODES = {
  "derived/drift": code(
    "error",
    "A function that tagged tests call has changed, or a private helper, constant or delegate target behind it has.",
    ACKNOWLEDGE,
    EDIT,
    `${CALLS} Statements at a file's top level.`,
  ),
  "derived/drift_transitive": code("info", "Drift in a file outside the subject's surface.", ACKNOWLEDGE, EDIT, CALLS),
  "derived/drift_indirect": code(
    "info",
    "Code has changed that a watched function reaches through other public functions.",
    "Check that the requirements still hold.",
    EDIT,
    CALLS,
  ),
  "derived/growth": code("warning", "A subject's tests call functions that they did not.", ACKNOWLEDGE, GAIN, CALLS),
  "derived/growth_transitive": code("info", "Growth outside the subject's surface.", ACKNOWLEDGE, GAIN, CALLS),
  "derived/shrink": code("warning", "A subject's tests have stopped calling functions.", ACKNOWLEDGE, LOSS, CALLS),
  "derived/shrink_transitive": code("info", "Shrink outside the subject's surface.", ACKNOWLEDGE, LOSS, CALLS),
  "change/uncovered_file": code(
    "warning",
    "A production file has changed that no tagged test reaches.",
    "Tag a test that calls it with the requirement that it serves.",
    "+export function refund() {}",
    "A changed function that no test reaches, in a file where another is reached.",
  ),
  "change/missing_decision": code(
    "warning",
    "The spec workspace has changed, and no decision records why.",
    "Add a decision with `holdfast spec decision new`, or list an accepted one that affects the subject in `decisions`.",
    "+- id: fees.refund\n+  statement: A refund shall be paid in full.",
    "Whether the changed decision is about this change.",
  ),
  "tags/new_requirement_untagged": code(
    "warning",
    "A new requirement has no tagged test that runs.",
    "Put an `@spec ID` comment above a test that proves it.",
    "+- id: fees.refund",
    MEANING,
  ),
  "tags/tag_borrowed": code(
    "info",
    "A test is newly tagged with a requirement whose statement has not changed.",
    "Check that the test proves this statement, and not a new one.",
    '+// @spec fees.grace\n it("refunds", () => {',
    MEANING,
  ),
  "append/requirement_deleted": code(
    "error",
    "A requirement was removed, and no accepted decision allows it.",
    "Restore it, or name it in the `affects` and `retires` of an accepted decision.",
    "-- id: fees.grace",
    "A decision accepted long ago for another purpose also allows it.",
  ),
  "append/must_downgraded": code(
    "error",
    "A requirement's priority is no longer `must`, and no accepted decision allows it.",
    "Restore the priority, or name the requirement in the `affects` of an accepted decision.",
    "-  priority: must\n+  priority: may",
    "A statement that is weakened in words alone.",
  ),
  "append/statement_changed": code(
    "info",
    "A requirement's statement has changed beyond whitespace.",
    "Check that its tests prove the new statement.",
    "-  statement: Ten minutes shall be free.\n+  statement: Five minutes shall be free.",
  ),
};

export const SPEC_CODES = {
  ...CHANGE_CODES,
  "derived/unresolved_calls": code(
    "info",
    "A subject's tests make calls whose target cannot be found, so it is not watched.",
    "Call the function by its name, or give the receiver a type.",
    "+fees[name](ticket);",
  ),
  "derived/unparseable_source": code(
    "error",
    "A production file does not parse, so its functions cannot be compared.",
    "Mend the syntax.",
    "+export function fee( {",
  ),
  "derived/unanchored_subject": code(
    "warning",
    "No tagged test of the subject calls production code, so nothing is watched.",
    "Tag a test that calls the subject's code. `holdfast spec status` suggests some.",
    "-// @spec fees.grace",
    CALLS,
  ),
  "tags/parse_error": code("error", "A test file cannot be read for its tags.", "Mend the syntax.", '+it("is free", ('),
  "tags/dynamic_value": code(
    "info",
    "A tag attaches nothing: its value is not literal, or it stands above no test.",
    "Write the id itself, directly above a test or a group.",
    "+@pytest.mark.spec(current_id())",
  ),
  "tags/requirement_untagged": code(
    "info",
    "A requirement has no tagged test that runs.",
    "Tag a test that proves it. `holdfast spec status` suggests some.",
    '-it("is free", () => {\n+it.skip("is free", () => {',
    MEANING,
  ),
  "tags/unknown_requirement": code(
    "warning",
    "A tag names no id of the workspace.",
    "Correct the tag, or declare the requirement.",
    "+// @spec fees.garce",
  ),
  "format/retired_construct": code(
    "warning",
    "A spec uses a key or a verification kind that no longer has any effect.",
    "Remove it, and verify with `kind: tagged_tests`.",
    "+- kind: command",
  ),
  "spec/parse_error": code(
    "error",
    "A spec block is repeated, is not YAML, or has the wrong shape.",
    "Mend the block.",
    "+surface: []",
  ),
  "spec/duplicate_id": code("error", "An id is declared twice.", "Rename one.", " - id: fees.grace\n+- id: fees.grace"),
  "spec/invalid_id": code(
    "error",
    "An id is malformed.",
    "Use lower-case letters, digits, dots, hyphens and underscores.",
    "+- id: Fees Grace",
  ),
  "spec/missing_field": code(
    "error",
    "A required field, or the `spec-meta` block, is missing or empty.",
    "Add it.",
    " - id: fees.grace\n-  statement: Ten minutes shall be free.",
  ),
  "spec/unknown_reference": code(
    "error",
    "An entry of `covers` or `decisions` names nothing.",
    "Correct the id, or declare it.",
    "+  covers: [fees.garce]",
  ),
  "spec/requirement_unverified": code(
    "info",
    "No `tagged_tests` verification covers the requirement.",
    "Add its id to the `covers` of a `tagged_tests` entry.",
    " - kind: tagged_tests\n-  covers: [fees.grace]",
  ),
  "adr/parse_error": code(
    "error",
    "A decision's frontmatter is missing or malformed.",
    "Open the file with YAML between `---` lines, with a text `id`.",
    "+id: 12",
  ),
  "adr/missing_section": code(
    "error",
    "A decision lacks its Context, Decision or Consequences.",
    "Add the heading.",
    "-## Consequences",
  ),
  "adr/affects_empty": code("warning", "A decision affects nothing.", "List ids in `affects`.", "+affects: []"),
  "adr/affects_unresolved": code(
    "error",
    "A decision affects an id that does not exist, and that it does not retire.",
    "Correct the id, or list it in `retires` too.",
    "+affects: [fees.garce]",
  ),
  "overlap/duplicate_covers": code(
    "error",
    "Two verification entries cover the same list.",
    "Remove one.",
    "   covers: [fees.grace]\n+- kind: tagged_tests\n+  covers: [fees.grace]",
    "The same ids in another order.",
  ),
  "overlap/must_stem_collision": code(
    "error",
    "Two `must` requirements of a subject say the same from their first modal verb on.",
    "Merge them, or say what differs.",
    "   statement: A short stay shall be free.\n+  statement: A night stay shall be free.",
    "The same claim in other words.",
  ),
  "config/unknown_key": code(
    "warning",
    "The spec config has an unknown key, or sets the level of an unknown code.",
    "Correct or remove it.",
    "+test_path: [test]",
  ),
  "config/invalid_value": code(
    "warning",
    "A value or an override in the spec config is not valid, and is ignored.",
    "Correct or remove it.",
    " severities:\n+  derived/drift: loud",
  ),
};

export type SpecCode = keyof typeof SPEC_CODES;

export function isSpecCode(text: unknown): text is SpecCode {
  return typeof text === "string" && Object.hasOwn(SPEC_CODES, text);
}

/** A mistake in the config cannot be hidden by the config. */
export function isTunable(name: string): boolean {
  return !name.startsWith("config/");
}

export function isLower(level: Level, than: Level): boolean {
  return LEVELS.indexOf(level) > LEVELS.indexOf(than);
}
