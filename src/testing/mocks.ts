import type { CodeSymbol } from "../graph/graph.ts";
import { claimsOf } from "./claims.ts";
import type { Mock } from "./model.ts";
import { spineOf, type Term } from "./terms/term.ts";

/** The mock that replaces the call whose result a predicate checks. A mock further in is a collaborator. */
export function mockBehind(predicate: Term, mocks: readonly Mock[]): Mock | undefined {
  const callees = claimsOf(predicate).map(({ subject }) =>
    spineOf(subject).find((part, index, spine) => part.symbol && spine[index - 1]?.kind === "call"),
  );
  return mocks.find((mock) => callees.every((callee) => callee && replaces(mock, callee, callee.symbol!)));
}

function replaces({ name, owner, moduleName }: Mock, callee: Term, symbol: CodeSymbol): boolean {
  let outermost = symbol;
  while (outermost.parent?.parent) outermost = outermost.parent;
  const module = owner?.symbol?.index === 0 ? owner.symbol : undefined;
  if (name === undefined) return module?.file === symbol.file;
  if (moduleName !== undefined) {
    const dotted = `.${symbol.file.replace(/(\/__init__)?\.\w+$/, "").replaceAll("/", ".")}.${symbol.qualifiedName}`;
    // A package may offer the name as well as the module that declares it.
    return dotted.endsWith(`.${name}`) && moduleName.split(".").every((part) => dotted.includes(`.${part}.`));
  }
  if (module) return name === outermost.name && (module.file === symbol.file || callee.kind === "symbol");
  const onClass =
    spineOf(owner!).some((part) => part.symbol === symbol.parent && part.kind === "symbol") && owner!.kind !== "call";
  return name === symbol.name && (onClass || callee.parts[0]?.key === owner!.key);
}
