/** What the formats for code hosts share. */
import { posix } from "node:path";
import type { View } from "../blocks.ts";
import type { Finding } from "../finding.ts";
import type { RenderOptions } from "./options.ts";
import { frameOf, printable } from "./text.ts";

interface Judged {
  findings?: Finding[];
  approved?: Finding[];
  suppressed?: (Finding & { reason: string })[];
}

/** The open, approved and suppressed findings. Most reports that are not a gate's have none. */
export function findingsOf({ report }: View): Required<Judged> {
  const { findings = [], approved = [], suppressed = [] } = report as Judged;
  return { findings, approved, suppressed };
}

export function repositoryPath(file: string, { folder = "" }: RenderOptions): string {
  return posix.join(folder, file);
}

/** A finding's message, evidence and fix, as lines of plain text. */
export function detailOf(finding: Finding): string {
  const frame = frameOf(finding).map(({ mark, place, text }) => `${place} │ ${mark} ${text}`);
  return [finding.message, ...frame, `Fix: ${finding.fix}`].map(printable).join("\n");
}
