/** Reports the claims that tests lost. One cause is one finding, however many tests and rows it touches. */
import type { Change } from "../../change/change.ts";
import { append, groupBy } from "../../report/collections.ts";
import type { Draft, Evidence } from "../../report/finding.ts";
import { clip, count } from "../../report/words.ts";
import { type Assertion, nameOf, type Site, type TestCase } from "../../testing/model.ts";
import { type Charge, chargeFor, DELETED } from "../charges.ts";
import type { AuditCode } from "../codes.ts";
import type { AuditContext } from "../context.ts";
import { Excuses } from "../excuses.ts";
import type { Loss } from "../ledger/loss.ts";
import { producerOf } from "../ledger/likeness.ts";

interface Charged extends Loss {
  charge: Charge;
}

const MAX_SHOWN = 8;
const FIXES: Partial<Record<AuditCode, string>> = {
  "audit/assertion-removal": "Restore the assertion, and repair the code if it fails.",
  "audit/assertion-weakened": "Restore the stricter check, and repair the code if it fails.",
  "audit/assertion-neutralised": "Let the assertion run and fail the test again, and repair the code if it does.",
  "audit/test-disabled": "Let the test run again, and repair the code if it fails.",
  "audit/test-tampering": "Restore the test against the real code, and repair the code if it fails.",
  "audit/subject-mocked": "Call the real code, and mock only what it depends on.",
  "audit/expectation-changed":
    "Make sure that the new expectation is what is required, and not only what the code gives.",
};

export async function lostClaims(context: AuditContext): Promise<Draft[]> {
  const { change, production, tests } = context;
  const { losses } = await tests.compared();
  const excuses = new Excuses(change, production, losses);
  const groups = new Map<string, Charged[]>();
  // Of the claims of one assertion, the worst fate speaks for all.
  for (const together of groupBy(losses, ({ before }) => before.assertion).values()) {
    const charged: Charged[] = [];
    for (const loss of together) {
      const charge = await chargeFor(loss, context, excuses);
      if (charge) charged.push({ ...loss, charge });
    }
    const worst =
      charged.find(({ charge, fate }) => charge.severity === "error" && fate === "out of force") ??
      charged.find(({ charge }) => charge.severity === "error") ??
      charged.find(({ charge }) => charge.severity === "review") ??
      charged[0];
    if (worst)
      append(
        groups,
        `${worst.charge.code} ${worst.charge.severity} ${worst.charge.what} ${causeOf(change, worst)}`,
        worst,
      );
  }
  return [...groups.values()].map((group) => findingFor(change, group));
}

function isInside({ file, line }: Site, test: TestCase): boolean {
  return file === test.file && test.line <= line && line <= test.endLine;
}

/** The helper's line, if the loss comes from an edit to a helper and not to the test. */
function helperLine(change: Change, { before: { assertion, test }, successor }: Loss): Site | undefined {
  const { site } = assertion;
  if (!successor || isInside(site, test)) return undefined;
  const textOf = (graph: Change["base"], { file, line, endLine }: TestCase): string =>
    graph.snapshot
      .lines(file)
      .slice(line - 1, endLine)
      .join();
  return textOf(change.base, test) === textOf(change.head, successor) && change.sources.includes(site.file)
    ? site
    : undefined;
}

function causeOf(change: Change, loss: Charged): string {
  const { test } = loss.before;
  const site = loss.charge.cause ?? helperLine(change, loss);
  if (site) return `${site.file}:${site.line}`;
  return loss.successor || change.pathAfter(test.suite) ? `${test.file} ${test.line}` : test.suite;
}

function findingFor(change: Change, group: readonly Charged[]): Draft {
  const first = group[0]!;
  const { code, severity, what, cause, reason } = first.charge;
  const tests = [...new Set(group.map(({ before }) => before.test))];
  const helper = cause ? undefined : helperLine(change, first);
  const written = new Set(group.map(({ before: { assertion } }) => `${assertion.site.file}:${assertion.site.line}`));
  const producer = group.map(({ before }) => producerOf(before.claim.subject)).find(Boolean);
  const current = producer && (change.successorOf(producer) ?? producer);
  const symbol = current?.name === "default" ? change.project.relative(current.file) : current?.qualifiedName;
  const title = `"${clip(nameOf(tests[0]!), 100)}"`;
  const subject = tests.length === 1 ? `The test ${title}` : `Each of ${tests.length} tests, such as ${title},`;
  const about = symbol ? ` about ${symbol}` : "";
  const happened = what.replace("{n}", `${written.size === 1 ? "an assertion" : `${written.size} assertions`}${about}`);
  const survivor = what === DELETED && symbol ? `, and ${symbol} is still there` : "";
  return {
    code,
    severity,
    ...placeOf(change, first, cause, helper),
    symbol,
    message: `${helper ? `A helper of ${count(tests.length, "test")}` : subject} ${happened}${survivor}.${reason ? ` A person must judge this: ${reason}.` : ""}`,
    evidence: evidenceFor(change, group, cause, helper ? tests : []),
    fix: FIXES[code]!,
    identity: [
      nameOf(tests[0]!),
      what,
      ...new Set(group.map(({ before, after }) => `${before.claim.key} ${after?.claim.key}`)),
    ].sort(),
  };
}

function placeOf(
  change: Change,
  { before, after, successor }: Loss,
  cause: Site | undefined,
  helper: Site | undefined,
): Site {
  const edited =
    after &&
    (helper || isInside(after.assertion.site, after.test) ? after.assertion.site : (after.assertion.via ?? after.test));
  const inHelper = helper && { file: change.pathAfter(helper.file) ?? helper.file, line: helper.line };
  const { file, line } = cause ?? edited ?? inHelper ?? successor ?? before.test;
  const lines = change.head.snapshot.lines(file).length;
  return { file, line: lines > 1 ? Math.min(line, lines - 1) : line };
}

function evidenceFor(
  change: Change,
  group: readonly Charged[],
  cause: Site | undefined,
  weakened: readonly TestCase[],
): Evidence[] {
  const linesOf = (role: Evidence["role"], { site, via, row }: Assertion, test: TestCase): Evidence[] =>
    [weakened.length === 0 && !isInside(site, test) ? via : undefined, row, site].flatMap((place) =>
      place ? change.evidence(role, place.file, place.line) : [],
    );
  const deleted = group
    .filter(({ successor }) => !successor)
    .map(({ before: { test } }) => change.evidence("before", test.file, test.line));
  const unique = (items: Evidence[]): Evidence[] =>
    [...new Map(items.map((item) => [`${item.file}:${item.line}`, item])).values()].slice(0, MAX_SHOWN);
  const shown = group.slice(0, MAX_SHOWN * 4);
  if (cause)
    return [
      change.evidence("after", cause.file, cause.line),
      ...unique(
        shown.flatMap(({ after }) =>
          after ? change.evidence("related", after.assertion.site.file, after.assertion.site.line) : [],
        ),
      ),
    ];
  return [
    ...unique([
      ...deleted.slice(0, MAX_SHOWN),
      ...shown.flatMap(({ before }) => linesOf("before", before.assertion, before.test)),
    ]),
    ...unique(shown.flatMap(({ after }) => (after ? linesOf("after", after.assertion, after.test) : []))),
    ...unique(
      weakened
        .slice(0, MAX_SHOWN)
        .map(({ file, line }) => ({ ...change.evidence("before", file, line, "uses the helper"), role: "related" })),
    ),
  ];
}
