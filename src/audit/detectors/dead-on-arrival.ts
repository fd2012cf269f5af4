import { isInside, overriddenBy } from "../../graph/family.ts";
import type { CodeSymbol, Graph } from "../../graph/graph.ts";
import { Trait } from "../../languages/facts.ts";
import { fileNameOf, foldersAbove, joinPath } from "../../languages/paths.ts";
import { groupBy } from "../../report/collections.ts";
import type { Draft } from "../../report/finding.ts";
import { isTestSymbol } from "../../testing/test-code.ts";
import type { AuditContext } from "../context.ts";

const ENTRY_FILE = /^(index|mod|main|__init__|__main__)\.\w+$/;

/** Whether the package offers a symbol, or its class, to users outside the repository. */
function isOffered(graph: Graph, symbol: CodeSymbol): boolean {
  const top = symbol.parent!.index === 0 ? symbol : symbol.parent!;
  const { file } = top;
  if (!(top.traits & Trait.Exported) || symbol.traits & Trait.Private) return false;
  const passedOn = graph
    .edgesTo([top, top.parent!])
    .some(
      ({ kind, from, to }) =>
        !isTestSymbol(from) &&
        (kind === "re-exports" || (to === top && kind === "imports" && fileNameOf(from.file) === "__init__.py")),
    );
  const stem = fileNameOf(file).replace(/\.\w+$/, "");
  const manifest =
    foldersAbove(file)
      .map((folder) => graph.snapshot.text(joinPath(folder, "package.json")))
      .find(Boolean) ?? "";
  return passedOn || ENTRY_FILE.test(fileNameOf(file)) || manifest.includes(`/${stem}.`) || manifest.includes('"./*"');
}

export function deadOnArrival({ change, production }: AuditContext): Draft[] {
  const { head } = change;
  const added = new Set(
    production
      .edits()
      .flatMap(({ before, after }) => (!before && after && /^(function|method|class)$/.test(after.kind) ? after : [])),
  );
  const candidates = [...added].filter(({ parent, traits }) => !added.has(parent!) && !(traits & Trait.Field));
  const uses =
    candidates.length > 0 ? groupBy(head.edgesTo(candidates), ({ to }) => to) : new Map<CodeSymbol, never[]>();
  return candidates.flatMap((symbol): Draft[] => {
    const users = (uses.get(symbol) ?? []).filter(({ from }) => !isInside(from, symbol));
    if (users.length === 0 || !users.every(({ from }) => isTestSymbol(from))) return [];
    const isDecorated = head
      .source(symbol.file)
      .declarations[symbol.index]!.some((node) => "decorators" in node && node.decorators.length > 0);
    const mayBeUsed =
      isDecorated ||
      overriddenBy(head, symbol).length > 0 ||
      head.unboundNamed(symbol.name).some(({ from }) => !isTestSymbol(from));
    if (mayBeUsed || isOffered(head, symbol)) return [];
    const { file, line, qualifiedName: name } = symbol;
    const use = users.at(-1)!;
    return [
      {
        code: "audit/dead-on-arrival",
        severity: "warning",
        file,
        line,
        symbol: name,
        message: `${name} is new, and only tests use it.`,
        evidence: [change.evidence("after", file, line), change.evidence("related", use.from.file, use.line)],
        fix: `Use ${name} where it is needed, or remove it.`,
        identity: [symbol.id],
      },
    ];
  });
}
