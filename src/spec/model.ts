/** A spec workspace's files as data. What a parser returns is plain JSON, and depends only on the text. */
import type { Evidence } from "../report/finding.ts";
import type { Basis } from "../report/report.ts";
import type { Level, SpecCode } from "./codes.ts";

/** Something wrong within one file. */
export interface Problem {
  code: SpecCode;
  line: number;
  message: string;
  requirement?: string;
}

export interface Meta {
  id: string;
  kind: string;
  status: string;
  summary?: string;
  /** Files relative to the project. */
  surface?: string[];
  decisions?: string[];
  line: number;
}

export interface Requirement {
  id: string;
  statement: string;
  priority?: string;
  stability?: string;
  polarity?: string;
  refines?: string;
  supersedes?: string;
  line: number;
}

export interface Scenario {
  id: string;
  covers: string[];
  given: string[];
  when: string[];
  then: string[];
  reason?: string;
  line: number;
}

export interface Verification {
  kind: string;
  covers: string[];
  target?: string;
  line: number;
}

export interface Exception {
  id: string;
  covers: string[];
  reason: string;
  line: number;
}

export interface SpecFile {
  title?: string;
  /** Absent when it is missing or invalid. The file is then no subject. */
  meta?: Meta;
  requirements: Requirement[];
  scenarios: Scenario[];
  verification: Verification[];
  exceptions: Exception[];
  problems: Problem[];
}

export interface DecisionFile {
  /** Absent when the frontmatter cannot be read. */
  id?: string;
  title?: string;
  status?: string;
  date?: string;
  affects: string[];
  retires: string[];
  /** The text under each `##` heading. */
  sections: Record<string, string>;
  problems: Problem[];
}

/** A level for one code in one subject, one of its requirements, or one file. */
export interface Override {
  code: SpecCode;
  severity: Level;
  reason: string;
  subject?: string;
  requirement?: string;
  file?: string;
  line: number;
}

export interface Settings {
  defaultBase?: string;
  testPaths?: string[];
  libPaths?: string[];
  severities: Partial<Record<SpecCode, Level>>;
  overrides: Override[];
  /** The line of each top-level key. */
  lines: Record<string, number>;
  problems: Problem[];
  /** Set when the file is not a YAML map. */
  broken?: { line: number; why: string };
}

/** Whom a finding concerns. Levels are set for each of these. */
export interface Stake {
  code: SpecCode;
  subject?: string;
  requirement?: string;
  /** The change edits the subject's requirements or scenarios. */
  acknowledged?: boolean;
}

/** A finding before it has a level. `file` is the repository's path. */
export interface Notice extends Problem, Stake {
  file: string;
  symbol?: string;
  basis?: Basis;
  evidence?: Evidence[];
  /** What its id is made from; by default its file and message. */
  identity?: string[];
  /** All the subjects and requirements at risk, where there can be several. */
  subjects?: string[];
  requirements?: string[];
  /** From a test to the changed code. */
  chains?: string[][];
}

export function isId(text: string): boolean {
  return /^[a-z0-9][a-z0-9._-]*$/.test(text);
}

export function isMust({ priority }: Requirement): boolean {
  return priority?.trim().toLowerCase() === "must";
}

export function collapsed(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** The first few, and how many more there are. */
export function listed(items: readonly string[], most: number = 10): string {
  return items.slice(0, most).join(", ") + (items.length > most ? ` +${items.length - most} more` : "");
}
