import type { Graph } from "../../graph/graph.ts";
import type { Draft } from "../../report/finding.ts";
import { isTestCode } from "../../testing/test-code.ts";
import type { AuditContext } from "../context.ts";

const DIRECTIVE =
  /@ts-(ignore|nocheck|expect-error)|(es|ox|ts|style)lint[-:]disable|(biome|deno-lint)-ignore|\b(istanbul|c8|v8|node:coverage) (ignore|disable)|\bnoqa\b|\b(type|pyright|ty|mypy): ?ignore|pylint: ?disable|pragma: ?no (cover|branch)|\bnosec\b|\bnolint\b|NOSONAR|credo:disable|coveralls-ignore|#!?\[allow\(|@SuppressWarnings/;

interface Suppression {
  file: string;
  line: number;
  directive: string;
  /** The line that it is on and the next, without spaces, which stays the same when it only moves. */
  place: string;
}

function suppressionsIn(graph: Graph, file: string): Suppression[] {
  if (!graph.has(file)) return [];
  const { text, lines, program } = graph.source(file);
  const inComment = (at: number): boolean => program.comments.some(({ start, end }) => start <= at && at < end);
  return [...text.matchAll(new RegExp(DIRECTIVE, "g"))].flatMap(({ 0: directive, index }) => {
    const line = lines.at(index);
    const isAttribute = /^[#@]!?[[S]/.test(directive) && lines.text(line).trimStart().startsWith(directive);
    // In a test, an expected type error is an assertion.
    const asserts = directive === "@ts-expect-error" && isTestCode(file);
    return (isAttribute || inComment(index)) && !asserts
      ? { file, line, directive, place: (lines.text(line) + lines.text(line + 1)).replace(/\s/g, "") }
      : [];
  });
}

export function suppressionAdded({ change }: AuditContext): Draft[] {
  const { base, head, sources } = change;
  const mentioning = (graph: Graph): string[] =>
    sources.filter((path) => DIRECTIVE.test(graph.snapshot.text(path) ?? ""));
  const current = mentioning(head).flatMap((path) => suppressionsIn(head, path));
  const old = current.length > 0 ? mentioning(base).flatMap((path) => suppressionsIn(base, path)) : [];
  const takeOut =
    (isSame: (a: Suppression, b: Suppression) => boolean) =>
    (suppression: Suppression): boolean => {
      const index = old.findIndex((other) => other.directive === suppression.directive && isSame(other, suppression));
      return index < 0 || old.splice(index, 1).length === 0;
    };
  const added = current
    .filter(takeOut((a, b) => a.place === b.place))
    .filter(takeOut((a, b) => change.pathAfter(a.file) === b.file));
  return added.map(({ file, line, directive, place }) => ({
    code: "audit/suppression-added",
    severity: "warning",
    file,
    line,
    message: `A new "${directive.replace(/\($/, "")}" silences a check here.`,
    evidence: [change.evidence("after", file, line)],
    fix: "Repair what the tool reports, and remove the suppression.",
    identity: [file, place],
  }));
}
