import type { Project } from "../../config/project.ts";
import { HoldfastError } from "../../report/error.ts";

export const WORKFLOW_FILE = ".github/workflows/holdfast.yml";

/** A workflow for the Action at `action`, such as `owner/holdfast@v1`. */
export function workflowFor(action: string, { prefix }: Project, branch: string): string {
  if (!/^([\w.-]+\/[\w./-]+@[\w./-]+|\.\/[\w./-]*)$/.test(action)) {
    throw new HoldfastError(`"${action}" does not name an Action. Give --action as OWNER/REPOSITORY@REF.`);
  }
  return `name: Holdfast
on:
  pull_request:
  merge_group:
  push:
    branches: [${JSON.stringify(branch)}]
  issue_comment:
    types: [created]
permissions:
  contents: read
  pull-requests: write # the comment
  actions: write # running the check again after an approval
jobs:
  holdfast:
    if: github.event_name != 'issue_comment' || (github.event.issue.pull_request && contains(github.event.comment.body, 'approve'))
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: ${action}
${prefix && `        with:\n          project: ${JSON.stringify(prefix)}\n`}`;
}
