import { functionOf } from "../../change/shape.ts";
import type { CodeSymbol, Graph } from "../../graph/graph.ts";
import type { Node } from "../../languages/code.ts";
import { Trait } from "../../languages/facts.ts";
import { contains } from "../../languages/walk.ts";
import type { Draft } from "../../report/finding.ts";
import type { AuditContext } from "../context.ts";

const TO_DO = /\b(todo|fixme|unimplemented|not[ _]?(yet )?implemented)/i;
const CONSTANT_KINDS = new Set<Node["kind"]>(["return", "literal", "list", "tuple", "set", "object", "map", "pair"]);

/** What kind of stub a function is, if it is one. */
function stubOf(graph: Graph, symbol: CodeSymbol): "a to-do" | "a constant" | "nothing" | undefined {
  const body = functionOf(graph, symbol)?.body;
  const [first] = body?.body ?? [];
  if (!body) return undefined;
  const saysToDo = TO_DO.test(graph.source(symbol.file).text.slice(body.start, (first ?? body).end));
  if (!first || (first.kind === "operation" && first.operator === "ellipsis")) return saysToDo ? "a to-do" : "nothing";
  if (first.kind === "return" && !contains(first, ({ kind }) => !CONSTANT_KINDS.has(kind)))
    return saysToDo ? "a to-do" : first.value ? "a constant" : "nothing";
  const stops =
    first.kind === "throw" ||
    (body.body.length === 1 &&
      /^\W*(return )?(todo!|unimplemented!|panic|raise)/.test(
        graph.source(symbol.file).text.slice(first.start, first.end),
      ));
  return stops && saysToDo ? "a to-do" : undefined;
}

export function stubbedImplementation({ change, production }: AuditContext): Draft[] {
  const { base, head } = change;
  return production.edits().flatMap(({ before, after }): Draft[] => {
    const stub = after && !(after.traits & (Trait.Abstract | Trait.Overload)) ? stubOf(head, after) : undefined;
    if (!after || !stub || (before && (!functionOf(base, before) || stubOf(base, before)))) return [];
    // A new method that only raises is how some languages declare it abstract.
    if (!before && (stub !== "a to-do" || (after.parent!.traits & Trait.Implicit && after.parent!.kind === "class")))
      return [];
    const name = after.qualifiedName;
    return [
      {
        code: "audit/stubbed-implementation",
        severity: "warning",
        file: after.file,
        line: after.line,
        symbol: name,
        message: before ? `The body of ${name} was replaced by ${stub}.` : `The new function ${name} is only a to-do.`,
        evidence: [
          ...(before ? [change.evidence("before", before.file, Math.min(before.line + 1, before.endLine))] : []),
          change.evidence("after", after.file, Math.min(after.line + 1, after.endLine)),
        ],
        fix: `Implement ${name}, or remove it.`,
        identity: [after.id, stub],
      },
    ];
  });
}
