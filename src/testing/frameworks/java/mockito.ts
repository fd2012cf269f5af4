/** Mockito: stubs, and the verifications that are assertions. */
import { call } from "../../run/calls.ts";
import { settle } from "../../run/closures.ts";
import type { Run } from "../../run/run.ts";
import { memberOf } from "../../terms/operate.ts";
import { literal, NOTHING, opaque, type Term } from "../../terms/term.ts";
import { chainOf, type Link } from "../chain.ts";
import type { Framework } from "../framework.ts";
import { matcher, MEANINGS, newMock } from "../matchers.ts";

function stub(run: Run, owner: Term | undefined, name: string, answers: readonly Term[]): void {
  if (!owner || run.context.inert) return;
  run.found.mocks.push({ name, owner, site: run.site });
  run.addStep(opaque("answers", memberOf(settle(run, owner), name), ...answers.map((answer) => settle(run, answer))));
}

function verification(run: Run, [mock = NOTHING, mode]: readonly Term[], { name, args = [] }: Link): void {
  const method = memberOf(settle(run, mock), name);
  const { name: how, args: [times = literal(1)] = [] } = mode ? chainOf(mode).last : { name: "times", args: undefined };
  const given = args.map((argument) => settle(run, argument));
  if (how === "never") return run.assert(MEANINGS.notCalled(method), how);
  run.assert(MEANINGS.calledWith(method, given), "verify");
  if (how === "times") run.assert(MEANINGS.calledTimes(method, [times]), "verify");
}

export const mockito: Framework = {
  link(run, { package: owner, links, last, term }) {
    if (owner === undefined || !/^(\*|org\.mockito.*|)$/.test(owner)) return undefined;
    const calls = links.filter(({ args }) => args);
    const [first, second] = calls as [Link, Link?];
    const [given = NOTHING] = first.args!;
    if (calls.length === 1 && last.name === "mock") return newMock(run, [given]);
    if (calls.length === 1 && (last.name === "spy" || last.name === "eq")) return given;
    if (calls.length === 1 && /^any[A-Z]?\w*$/.test(last.name)) return matcher("anything");
    const when = calls.find(({ name }) => name === "when" || name === "given");
    if (when && /^(then|will)(?!CallReal)/.test(last.name)) {
      const [stubbed = NOTHING] = when.args!;
      const {
        parts: [callee],
      } = stubbed.closure ? call(run, stubbed, []) : stubbed;
      stub(run, callee?.parts[0], callee?.name ?? "", last.args!);
    } else if (/^do(?!CallReal)[A-Z]/.test(first.name) && when && calls.at(-2) === when)
      stub(run, when.args![0], last.name, first.args!);
    else if (first.name === "verify" && second === last) verification(run, first.args!, last);
    else if (!when && !/^(verify|do[A-Z]\w+)$/.test(first.name)) return undefined;
    return term;
  },
};
