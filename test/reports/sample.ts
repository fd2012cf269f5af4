import type { Block, View } from "../../src/report/blocks.ts";
import type { Finding } from "../../src/report/finding.ts";
import { seal } from "../../src/report/report.ts";

/** Text that means something in one format or another. */
export const AWKWARD = [
  '</script><img src=x onerror="document.title=1">',
  "``` | **bold** _slant_ [link](https://example.com) ~~gone~~ $x$ \\",
  "@someone #12 :tada: www.example.com &amp; <!-- -->",
  "# heading",
  "1. item",
  "/merge",
  "::error::100%0A, ##[error]",
  "two\nlines\r::stop-commands::x\u001b[31m\u202e",
];

export function findingWith(text: string, more: Partial<Finding> = {}): Finding {
  const evidence = (["before", "after", "related"] as const).map((role) => ({
    role,
    file: text,
    line: 2,
    text,
    note: text,
  }));
  const common = { id: "0123456789ab", code: "audit/test-tampering", severity: "error", basis: "observed" } as const;
  return { ...common, file: text, line: 2, message: text, evidence, fix: text, ...more };
}

/** A report with every kind of block, and `text` wherever a user's text can stand. */
export function viewWith(text: string, findings = [findingWith(text)]): View {
  const nodes = [
    { id: text, label: text, mark: "added" as const },
    { id: "b", label: "b" },
  ];
  const blocks: Block[] = [
    ...findings.map((finding): Block => ({ is: "finding", finding })),
    { is: "heading", text },
    { is: "text", text },
    { is: "list", items: [text] },
    { is: "table", columns: [text, "n"], rows: [[text, 1]] },
    { is: "chain", title: text, steps: [text, "b"] },
    {
      is: "diagram",
      diagram: {
        nodes,
        edges: [
          { from: text, to: "b", label: text, mark: "removed" },
          { from: "b", to: "b" },
        ],
      },
    },
    { is: "verdict", verdict: "block", text },
  ];
  const suppressed = [{ ...findingWith(text, { id: "ba9876543210" }), reason: text }];
  return {
    report: seal({ schema: "holdfast/gate@1", findings, suppressed, unchecked: [{ what: text, why: text }] }),
    blocks,
  };
}
