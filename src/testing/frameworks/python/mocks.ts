/** `unittest.mock`, pytest-mock and `monkeypatch`. */
import { settle } from "../../run/closures.ts";
import type { Run } from "../../run/run.ts";
import { fieldIn, positional, type Term, textOf } from "../../terms/term.ts";
import { type Chain, pathOf } from "../chain.ts";
import type { Framework } from "../framework.ts";
import { callCount, MEANINGS, newMock } from "../matchers.ts";

const MOCK_PACKAGES = /^(unittest(\.mock)?|mock|fixture|pytest)$/;

/** Whether a call patches something: `patch("a.b")`, `patch.object(a, "b")` or `monkeypatch.setattr(…)`. */
export function isPatch(chain: Chain): boolean {
  if (chain.package === "") return pathOf(chain) === "setattr";
  return MOCK_PACKAGES.test(chain.package ?? "") && /(^|\.)(patch(\.object)?|setattr)$/.test(pathOf(chain));
}

/** Notes what a patch replaces, and returns the mock that stands in for it. */
export function applyPatch(run: Run, args: readonly Term[]): Term {
  const [target, name] = positional(args);
  const dotted = textOf(target)?.split(".");
  const { site } = run;
  if (target && !fieldIn(args, "wraps") && !run.context.inert) {
    run.found.mocks.push(
      dotted
        ? { name: dotted.at(-1), moduleName: dotted.slice(0, -1).join("."), site }
        : { name: textOf(name) ?? "", owner: settle(run, target), site },
    );
  }
  const mock = newMock(run, args);
  run.addStep(mock);
  return mock;
}

export const mocks: Framework = {
  properties: new Set(["call_count", "await_count", "called"]),
  link(run, chain) {
    const { name, args = [], receiver } = chain.last;
    if (receiver && !chain.last.args) return name === "called" ? MEANINGS.called(receiver) : callCount(receiver);
    // As a decorator, a patch applies when its test runs.
    if (isPatch(chain)) return run.phase === "collecting" ? chain.term : applyPatch(run, args);
    return MOCK_PACKAGES.test(chain.package ?? "") && /^((Magic|Async|NonCallable)?Mock|create_autospec)$/.test(name)
      ? newMock(run, args)
      : undefined;
  },
};
