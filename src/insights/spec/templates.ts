/** The files of a new workspace. */

export const LOOP = [
  "Read the subject's spec before you change the code that it watches.",
  "Put an `@spec ID` comment above each test that proves a requirement.",
  "When behaviour changes, edit the requirement or its scenarios in the same change.",
  "Never edit a requirement only to clear a finding. If the code was only refactored, say so to the user.",
  "To delete a requirement or lower it from `must`, record a decision: `holdfast spec decision new ID`.",
  "Finish with `holdfast spec check`. Its last line is the verdict.",
];

const STEPS = LOOP.map((step) => `- ${step}`).join("\n");
const FENCE = "```";

const CONFIG = `# Every key is optional.

# default_base: origin/main
# test_paths: [test]
# lib_paths: [src]

# severities:
#   change/missing_decision: info

# overrides:
#   - file: src/router.ts
#     code: change/uncovered_file
#     severity: info
#     reason: Tests reach it only through requests.
`;

const SEED = `# Core

Say here what the project promises. A draft without requirements watches nothing.

${FENCE}yaml spec-meta
id: project.core
kind: module
status: draft
decisions: [project.adopt_specs]
${FENCE}

Write a first requirement, put \`@spec project.core.example\` in a comment above the test that proves it, and set the
status to \`active\`.

${FENCE}yaml spec-requirements
# - id: project.core.example
#   statement: An empty order shall cost nothing.
#   priority: must
${FENCE}

${FENCE}yaml spec-verification
# - kind: tagged_tests
#   covers: [project.core.example]
${FENCE}
`;

const README = `# Specs

- \`specs/\` has one \`*.spec.md\` for each subject: its requirements and scenarios.
- \`decisions/\` records why they changed.
- \`config.yml\` sets paths and levels.

\`holdfast spec check\` fails when code that a tagged test calls has changed, and the subject's spec has not.
\`holdfast spec status\` shows what is watched, and \`holdfast explain CODE\` explains a finding.
`;

const DECISIONS_README = `# Decisions

\`holdfast spec decision new ID\` starts one. Only \`status: accepted\` allows anything.

- To lower a requirement from \`must\`, list its id in \`affects\`.
- To delete a requirement or a whole subject, list its id in both \`affects\` and \`retires\`.
- A spec that lists a decision in \`decisions\`, and is in that decision's \`affects\`, can change without a new one.
`;

const SKILL = `---
name: specs
description: Keeps requirements, tests and code in step. Use it when you change behaviour or a tagged test.
---

Start with \`holdfast spec prime\`. After an edit, \`holdfast spec next\` says what the specs need.

${STEPS}
`;

interface Draft {
  id: string;
  title: string;
  status: string;
  date: string;
  affects: string[];
  sections: [context: string, decision: string, consequences: string];
}

export function decisionText({ id, title, status, date, affects, sections }: Draft): string {
  const [context, decision, consequences] = sections;
  // Some ids would be read as a number, a date or a truth value.
  const written = /^(\d|(true|false|null)$)/.test(id) ? `"${id}"` : id;
  return `---
id: ${written}
status: ${status}
date: ${date}
affects: [${affects.join(", ")}]
---

# ${title}

## Context

${context}

## Decision

${decision}

## Consequences

${consequences}
`;
}

/** Content by path within the workspace. */
export function scaffold(date: string): Record<string, string> {
  return {
    "AGENTS.md": `# Working with the specs\n\nStart with \`holdfast spec prime\`.\n\n${STEPS}\n`,
    "agents/SKILL.md": SKILL,
    "README.md": README,
    "config.yml": CONFIG,
    "decisions/README.md": DECISIONS_README,
    [SEED_DECISION]: decisionText({
      id: "project.adopt_specs",
      title: "Tie requirements to tests",
      status: "accepted",
      date,
      affects: ["project.core"],
      sections: [
        "Code can change while the requirements that describe it stay as they were.",
        "Requirements live in this workspace, and tests are tagged with the ones that they prove.",
        "A change to code that a tagged test calls also updates the spec, or is accepted by a person.",
      ],
    }),
    [SEED_SPEC]: SEED,
  };
}

export const SEED_SPEC = "specs/project.core.spec.md";
export const SEED_DECISION = "decisions/project.adopt_specs.md";
