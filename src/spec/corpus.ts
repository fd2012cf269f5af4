/** The spec workspace of one revision. Paths are the repository's. */
import type { ParsedFiles } from "../config/parsed.ts";
import type { Project } from "../config/project.ts";
import type { Snapshot } from "../repo/snapshot.ts";
import { once } from "../report/collections.ts";
import { HoldfastError } from "../report/error.ts";
import type { DecisionFile, Meta, Override, Requirement, Settings, SpecFile } from "./model.ts";

export interface Subject extends SpecFile {
  id: string;
  file: string;
  meta: Meta;
}

export interface Decision extends DecisionFile {
  id: string;
  file: string;
}

const NO_SETTINGS: Settings = { severities: {}, overrides: [], lines: {}, problems: [] };

export class Corpus {
  /** Where an id is declared twice, these hold the first. */
  readonly subjects = new Map<string, Subject>();
  readonly requirements = new Map<string, Requirement & { subject: Subject }>();
  readonly scenarios = new Set<string>();
  readonly decisions = new Map<string, Decision>();
  /** The overrides whose subject and requirement exist. */
  readonly overrides = once((): Override[] => this.settings.overrides.filter((entry) => !this.danglingIn(entry)));

  constructor(
    readonly folder: string,
    readonly specFiles: ReadonlyMap<string, SpecFile>,
    readonly decisionFiles: ReadonlyMap<string, DecisionFile>,
    readonly settings: Settings,
  ) {
    for (const [file, spec] of specFiles) if (spec.meta) this.add({ ...spec, meta: spec.meta, id: spec.meta.id, file });
    for (const [file, { id, ...decision }] of decisionFiles)
      if (id !== undefined && !this.decisions.has(id)) this.decisions.set(id, { ...decision, id, file });
  }

  get settingsFile(): string {
    return `${this.folder}config.yml`;
  }

  /** Whether `covers` may name the id. */
  isCoverable(id: string): boolean {
    return this.subjects.has(id) || this.requirements.has(id) || this.scenarios.has(id);
  }

  knows(id: string): boolean {
    return this.isCoverable(id) || this.decisions.has(id);
  }

  /** The subject to which a tag attaches its test. */
  subjectOf(id: string): Subject | undefined {
    return this.requirements.get(id)?.subject ?? this.subjects.get(id);
  }

  accepted(): Decision[] {
    return [...this.decisions.values()].filter(({ status }) => status === "accepted");
  }

  /** What an override names that does not exist. */
  danglingIn({ subject, requirement }: Override): string | undefined {
    if (subject !== undefined && !this.subjects.has(subject)) return `there is no subject ${subject}`;
    const isOwn = requirement === undefined || this.requirements.get(requirement)?.subject.id === subject;
    return isOwn ? undefined : `${subject} has no requirement ${requirement}`;
  }

  private add(subject: Subject): void {
    if (!this.subjects.has(subject.id)) this.subjects.set(subject.id, subject);
    for (const requirement of subject.requirements)
      if (!this.requirements.has(requirement.id)) this.requirements.set(requirement.id, { ...requirement, subject });
    for (const { id } of subject.scenarios) this.scenarios.add(id);
  }
}

export function isDecisionFile(folder: string, path: string): boolean {
  return path.startsWith(`${folder}decisions/`) && path.endsWith(".md") && !path.endsWith("/README.md");
}

function isSpecFile(folder: string, path: string): boolean {
  return path.startsWith(`${folder}specs/`) && path.endsWith(".spec.md");
}

export async function loadCorpus(files: ParsedFiles, snapshot: Snapshot, folder: string): Promise<Corpus> {
  const paths = [...snapshot.files.keys()].filter((path) => path.startsWith(folder)).sort();
  const read = async <T>(
    kind: string,
    wanted: (path: string) => boolean,
    load: () => Promise<(text: string) => T>,
  ): Promise<Map<string, T>> => {
    const chosen = paths.filter(wanted);
    const parsed = await files.read(snapshot, chosen, kind, load);
    return new Map(chosen.map((path, index) => [path, parsed[index]!]));
  };
  const specs = await read(
    "spec",
    (path) => isSpecFile(folder, path),
    async () => (await import("./format/spec-file.ts")).parseSpec,
  );
  const decisions = await read(
    "decision",
    (path) => isDecisionFile(folder, path),
    async () => (await import("./format/decision-file.ts")).parseDecision,
  );
  const settings = await read(
    "spec config",
    (path) => path === `${folder}config.yml`,
    async () => (await import("./format/settings.ts")).parseSettings,
  );
  return new Corpus(folder, specs, decisions, [...settings.values()][0] ?? NO_SETTINGS);
}

/** Refuses a workspace that cannot be judged as its authors meant. */
export function requireSound(project: Project, snapshot: Snapshot, { folder, settings, settingsFile }: Corpus): void {
  const link = [...snapshot.links.keys()].find(
    (path) => path === settingsFile || isSpecFile(folder, path) || isDecisionFile(folder, path),
  );
  if (link)
    throw new HoldfastError(`${project.relative(link)} is a link, which is not followed. Make it a plain file.`);
  const { broken } = settings;
  if (broken)
    throw new HoldfastError(`${project.relative(settingsFile)}:${broken.line}: ${broken.why}. The file must be YAML.`);
}
