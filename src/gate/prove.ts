/** `test prove`, and the audit with what running the tests showed. */
import { audit } from "../audit/audit.ts";
import type { Change } from "../change/change.ts";
import { type ChangeOptions, loadChange } from "../change/load.ts";
import type { Workspace } from "../graph/workspace.ts";
import { type Proof, prove, type Trial } from "../harness/prove.ts";
import { type Block, uncheckedBlocks, type View } from "../report/blocks.ts";
import type { Draft, Verdict } from "../report/finding.ts";
import { type Report, seal } from "../report/report.ts";
import { count } from "../report/words.ts";
import { type Check, CHECKS } from "./checks.ts";

export interface ProveReport extends Report {
  /** `review` if an edited or deleted test fails on the new code. */
  verdict: Verdict;
  base: string;
  head: string;
  proofs: Proof[];
}

function describeProofs(proofs: readonly Proof[]): Block[] {
  return proofs.map(({ outcome, change, name, file, line, message }) => ({
    is: "chain",
    title: `${outcome}: the ${change} test "${name}" (${file}:${line})`,
    steps: [message],
  }));
}

export async function proveTests(
  workspace: Workspace,
  options: ChangeOptions,
  signal?: AbortSignal,
): Promise<View<ProveReport>> {
  const change = await loadChange(workspace, options);
  const { trials, unchecked } = await prove(change, signal);
  const proofs = trials.map(({ proof }) => proof);
  const amount = (outcome: Proof["outcome"]): number => proofs.filter((proof) => proof.outcome === outcome).length;
  const verdict: Verdict = amount("behaviour-changed") > 0 ? "review" : unchecked.length > 0 ? "undecided" : "pass";
  const report = seal({
    schema: "holdfast/test-prove@1",
    verdict,
    base: change.base.snapshot.label,
    head: change.head.snapshot.label,
    proofs,
    unchecked,
  });
  const text = `${count(proofs.length, "test")} tried. Old tests that fail now: ${amount("behaviour-changed")}. New tests that pass without the change: ${amount("proves-nothing")}.`;
  return { report, blocks: [...describeProofs(proofs), ...uncheckedBlocks(report), { is: "verdict", verdict, text }] };
}

function isAbout({ identity, file, line, evidence }: Draft, { test, successor, proof }: Trial): boolean {
  const isOldLine = (item: Draft["evidence"][number]): boolean =>
    item.role === "before" && item.file === test.file && test.line <= item.line && item.line <= test.endLine;
  const isNewLine = successor?.file === file && successor.line <= line && line <= successor.endLine;
  const isNamed =
    identity.includes(proof.name) &&
    [test.file, successor?.file, ...test.spans.map((span) => span.file)].includes(file);
  return proof.change !== "added" && (isNamed || isNewLine || evidence.some(isOldLine));
}

function withProof(change: Change, draft: Draft, trials: readonly Trial[]): Draft {
  const own = trials.filter((item) => isAbout(draft, item) && item.proof.outcome !== "inconclusive");
  const shown = own.find(({ proof }) => proof.outcome === "behaviour-changed") ?? own[0];
  if (!shown) return draft;
  const { test, proof } = shown;
  const fails = proof.outcome === "behaviour-changed";
  return {
    ...draft,
    severity:
      fails && draft.code === "audit/expectation-changed" && draft.severity !== "error" ? "review" : draft.severity,
    message: `${draft.message} The old test ${fails ? "fails" : "still passes"} on the new code.`,
    evidence: [...draft.evidence, change.evidence("before", test.file, test.line, proof.message)],
  };
}

/** Every check of the gate, with the audit's findings put to the test. */
export function provingChecks(signal?: AbortSignal): Check[] {
  const proving: Check = async (change) => {
    const { drafts, unchecked = [] } = await audit(change);
    const proved = await prove(change, signal);
    const proofs = proved.trials.map(({ proof }) => proof);
    return {
      drafts: drafts.map((draft) => withProof(change, draft, proved.trials)),
      unchecked: [...unchecked, ...proved.unchecked.filter((gap) => !unchecked.some(({ what }) => what === gap.what))],
      fields: { proofs },
      blocks: describeProofs(proofs),
    };
  };
  return Object.values({ ...CHECKS, audit: proving });
}
