/** JUnit XML, in the dialects that runners write. The totals in its headers are often wrong, and are not read. */
import { HoldfastError } from "../report/error.ts";
import { childrenOf, type Element, findAll, parseXml } from "./xml.ts";

export interface JunitCase {
  name: string;
  /** Its class, else its suite. */
  group: string;
  file?: string;
  line?: number;
  status: "pass" | "fail" | "error" | "skipped";
  /** It failed, and then passed when it was run again. */
  flaky: boolean;
  seconds: number;
  message: string;
  properties: Record<string, string>;
}

const OUTCOMES = [
  ["failure", "fail"],
  ["error", "error"],
  ["skipped", "skipped"],
] as const;

export function parseJunit(name: string, text: string): JunitCase[] {
  const root = parseXml(name, text);
  if (root.name !== "testsuites" && root.name !== "testsuite")
    throw new HoldfastError(`${name} is not a JUnit report: it starts with <${root.name}>.`);
  return casesIn(root);
}

function casesIn(suite: Element): JunitCase[] {
  return suite.children.flatMap((child) => (child.name === "testcase" ? caseOf(child, suite) : casesIn(child)));
}

function caseOf(element: Element, suite: Element): JunitCase {
  const { name = "", classname, file = suite.attributes.file, line, time = "" } = element.attributes;
  const [tag, status] = OUTCOMES.find(([outcome]) => childrenOf(element, outcome).length > 0) ?? ["", "pass"];
  const detail = childrenOf(element, tag)[0];
  const [summary, body] = [detail?.attributes.message ?? "", detail?.text.trim() ?? ""];
  return {
    name,
    group: classname || (suite.attributes.name ?? ""),
    file,
    line: Number(line) || undefined,
    status,
    flaky: element.children.some((child) => child.name.startsWith("flaky")),
    seconds: Number(time.includes(".") ? time.replaceAll(",", "") : time.replace(",", ".")) || 0,
    message: body.includes(summary) ? body : `${summary}\n${body}`.trim(),
    properties: Object.fromEntries(
      findAll(element, "property").map(({ attributes }) => [attributes.name ?? "", attributes.value ?? ""]),
    ),
  };
}
