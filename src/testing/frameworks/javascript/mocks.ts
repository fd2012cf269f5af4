/** Mocks in Vitest, Jest, node:test and Sinon. A spy that lets the real function run replaces nothing. */
import { call } from "../../run/calls.ts";
import { settle } from "../../run/closures.ts";
import type { Run } from "../../run/run.ts";
import { memberOf } from "../../terms/operate.ts";
import { fieldIn, isOperation, NOTHING, opaque, symbolTerm, type Term, textOf } from "../../terms/term.ts";
import type { Framework } from "../framework.ts";
import { callCount, newMock } from "../matchers.ts";
import { testLinks } from "./packages.ts";

const SETS_RESULT =
  /^(mock(ReturnValue|ResolvedValue|RejectedValue|Implementation)(Once)?|returns|resolves|callsFake)$/;

function replace(run: Run, owner: Term | undefined, name: string | undefined): void {
  if (owner && !run.context.inert) run.found.mocks.push({ name, owner, site: run.site });
}

function mockModule(run: Run, [specifier = NOTHING, factory]: readonly Term[]): void {
  const { graph } = run.around;
  const edge = graph.edgesIn(run.site.file).find(({ name, to }) => name === textOf(specifier) && to?.index === 0);
  const module = edge ? symbolTerm(edge.to!.id, edge.to!) : specifier.symbol && specifier;
  if (fieldIn(factory?.parts, "spy")) return;
  const exports = factory?.closure ? call(run, factory, [opaque("original")]) : undefined;
  if (exports?.kind !== "record") return exports?.kind === "call" ? undefined : replace(run, module, undefined);
  // A mock that wraps the original still runs it.
  const replaced = exports.parts.filter(
    ({ kind, parts }) => kind === "pair" && !parts[0]!.parts.some((part) => part.kind === "member"),
  );
  if (exports.parts.every(({ kind }) => kind === "pair")) replace(run, module, undefined);
  else for (const { name } of replaced) replace(run, module, name);
}

export const mocks: Framework = {
  link(run, chain) {
    const { name, args = [], receiver } = chain.last;
    if (name === "callCount" && receiver?.name === "mock" && args.length === 0) return callCount(receiver.parts[0]!);
    if (receiver && SETS_RESULT.test(name) && !receiver.symbol?.parent?.parent) {
      const target = isOperation(receiver, "spy") ? receiver.parts[0]! : receiver;
      if (isOperation(receiver, "spy")) replace(run, receiver.parts[1], textOf(receiver.parts[2]));
      else if (target.symbol?.parent && name.startsWith("mock"))
        replace(run, symbolTerm("", target.symbol.parent), target.symbol.name);
      else if (!isOperation(receiver, "mock")) return undefined;
      run.addStep(opaque("answers", target, ...args.map((argument) => settle(run, argument))));
      return receiver;
    }
    const library = chain.package === "sinon" ? "sinon" : testLinks(chain)?.[0]?.name;
    if (!library || !/^(vi|vitest|jest|mock|sinon)$/.test(library)) return undefined;
    const [owner = NOTHING, key = NOTHING, implementation] = args;
    switch (name) {
      case "fn":
      case "fake":
        return newMock(run, args);
      case "mocked":
      case "hoisted":
        return name === "mocked" ? owner : call(run, owner, []);
      case "mock":
      case "doMock":
      case "unstable_mockModule":
        mockModule(run, args);
        return NOTHING;
      case "spyOn":
      case "spy":
      case "method":
      case "stub":
      case "replace":
        if (textOf(key) === undefined) return newMock(run, args);
        if (name === "stub" || implementation?.closure || name === "replace") replace(run, owner, textOf(key));
        return opaque("spy", memberOf(settle(run, owner), textOf(key)!), settle(run, owner), key);
      default:
        return undefined;
    }
  },
};
