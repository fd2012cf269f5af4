/** Reads one `*.spec.md`. */
import { isMap, parseYaml } from "../../config/yaml.ts";
import { isId, type Meta, type Problem, type SpecFile } from "../model.ts";
import { EXPECTED, type Field, fits, isAbsent, isBlank, isExactPath } from "./fields.ts";
import { type Fence, readMarkdown } from "./markdown.ts";

interface Shape {
  required: Record<string, Field>;
  optional: Record<string, Field>;
  retired?: string[];
}

/** An item of a block, before it is checked. */
interface Entry {
  value: unknown;
  line: number;
}

const META: Shape = {
  required: { id: "text", kind: "text", status: "text" },
  optional: { summary: "text", surface: "texts", decisions: "texts" },
  retired: ["realized_by"],
};

const LISTS = {
  requirements: {
    required: { id: "text", statement: "text" },
    optional: { priority: "text", stability: "text", polarity: "text", refines: "text", supersedes: "text" },
    retired: ["realized_by"],
  },
  scenarios: {
    // oxlint-disable-next-line unicorn/no-thenable -- the format's own key
    required: { id: "text", covers: "texts", given: "texts", when: "texts", then: "texts" },
    optional: { reason: "text", execute: "flag" },
    retired: ["execute"],
  },
  verification: { required: { kind: "text" }, optional: { covers: "texts", target: "text" }, retired: ["execute"] },
  exceptions: { required: { id: "text", covers: "texts", reason: "text" }, optional: {} },
} satisfies Record<string, Shape>;

type List = keyof typeof LISTS;

const TAGS = ["meta", ...Object.keys(LISTS)].map((name) => `spec-${name}`);
const RETIRED_KINDS =
  "command file source_file test_file guide_file readme_file workflow_file test doc workflow contract".split(" ");

export function parseSpec(text: string): SpecFile {
  return new SpecReader().read(text);
}

class SpecReader {
  private readonly problems: Problem[] = [];
  /** The first line of each retired construct. */
  private readonly retired = new Map<string, number>();

  read(text: string): SpecFile {
    const { title, fences } = readMarkdown(text);
    const blocks = this.blocksAmong(fences);
    const meta = this.meta(blocks.get("spec-meta"));
    const list = <K extends List>(name: K): SpecFile[K] => this.list(name, blocks.get(`spec-${name}`)) as never;
    const lists = {
      requirements: list("requirements"),
      scenarios: list("scenarios"),
      verification: list("verification"),
      exceptions: list("exceptions"),
    };
    if (this.retired.size > 0) {
      const message = `This spec uses what is retired: ${[...this.retired.keys()].join(", ")}.`;
      this.report("format/retired_construct", Math.min(...this.retired.values()), message);
    }
    return { title, meta, ...lists, problems: this.problems };
  }

  private report(code: Problem["code"], line: number, message: string): undefined {
    this.problems.push({ code, line, message });
  }

  private blocksAmong(fences: readonly Fence[]): Map<string, Fence> {
    const blocks = new Map<string, Fence>();
    for (const fence of fences) {
      const tag = fence.words.find((word) => TAGS.includes(word));
      if (tag && blocks.has(tag)) this.report("spec/parse_error", fence.line, `The ${tag} block is repeated.`);
      else if (tag) blocks.set(tag, fence);
    }
    return blocks;
  }

  private contentOf(tag: string, { lines, line, closed }: Fence): (Entry & { items?: Entry[] }) | undefined {
    if (!closed) return this.report("spec/parse_error", line, `The ${tag} block is never closed.`);
    const yaml = parseYaml(`${lines.join("\n")}\n`, line + 1);
    if (yaml.problem !== undefined)
      return this.report("spec/parse_error", yaml.line, `The ${tag} block is not YAML: ${yaml.problem}.`);
    const { value, lineOf } = yaml;
    const items = Array.isArray(value) ? value.map((item, at) => ({ value: item, line: lineOf([at]) })) : undefined;
    return { value, line: line + 1, items };
  }

  private meta(fence: Fence | undefined): Meta | undefined {
    if (!fence) return this.report("spec/missing_field", 1, "This spec has no spec-meta block.");
    const entry = this.contentOf("spec-meta", fence);
    if (!entry) return undefined;
    const fault = shapeFault(entry.value, META) ?? metaFault(entry.value as Record<string, unknown>);
    if (fault) return this.report("spec/parse_error", entry.line, `In spec-meta, ${fault}.`);
    return this.fieldsOf(entry, META) as unknown as Meta;
  }

  private list(name: List, fence: Fence | undefined): object[] {
    const content = fence && this.contentOf(`spec-${name}`, fence);
    if (content && !content.items && !isAbsent(content.value))
      this.report("spec/parse_error", content.line, `The spec-${name} block must be a list.`);
    return (content?.items ?? []).flatMap((entry) => this.item(name, entry) ?? []);
  }

  private item(name: List, entry: Entry): object | undefined {
    const shape: Shape = LISTS[name];
    const value = entry.value as Record<string, unknown>;
    const fault = shapeFault(value, shape) ?? choiceFault(name, value);
    const label = `${typeof value?.id === "string" ? value.id : "an entry"} of spec-${name}`;
    if (fault) return this.report("spec/parse_error", entry.line, `In ${label}, ${fault}.`);
    const missing = Object.keys(shape.required).filter((key) => isBlank(value[key]));
    if (name === "verification" && isAbsent(value.covers)) missing.push("covers");
    for (const key of missing)
      this.report("spec/missing_field", entry.line, `In ${label}, ${key} is missing or empty.`);
    if (missing.includes("id") || missing.includes("kind")) return undefined;
    if (name !== "verification") return this.fieldsOf(entry, shape);
    if (value.kind !== "tagged_tests") this.retire(`kind: ${value.kind}`, entry.line);
    return { covers: [], ...this.fieldsOf(entry, shape) };
  }

  /** The known fields, in a fixed order. A required one that is missing is empty. */
  private fieldsOf({ value, line }: Entry, { required, optional, retired = [] }: Shape): object {
    const given = value as Record<string, unknown>;
    for (const key of retired) if (key in given) this.retire(key, line);
    const fields: Record<string, unknown> = {};
    for (const [key, field] of Object.entries(required)) fields[key] = given[key] ?? (field === "texts" ? [] : "");
    for (const key of Object.keys(optional))
      if (!isAbsent(given[key]) && !retired.includes(key)) fields[key] = given[key];
    return { ...fields, line };
  }

  private retire(construct: string, line: number): void {
    if (!this.retired.has(construct)) this.retired.set(construct, line);
  }
}

function shapeFault(value: unknown, { required, optional }: Shape): string | undefined {
  if (!isMap(value)) return "there must be keys with values";
  const wrong = Object.entries({ ...required, ...optional }).find(
    ([key, field]) => !isAbsent(value[key]) && !fits(value[key], field),
  );
  return wrong && `${wrong[0]} must be ${EXPECTED[wrong[1]]}`;
}

function metaFault(meta: Record<string, unknown>): string | undefined {
  const missing = Object.keys(META.required).find((key) => isBlank(meta[key]));
  if (missing) return `${missing} is missing or empty`;
  if (!isId(meta.id as string)) return `the id "${meta.id}" may hold only a-z, 0-9, dots, hyphens and underscores`;
  const surface = meta.surface as string[] | null | undefined;
  if (surface?.length === 0) return "surface is empty, which would make all drift transitive; list files or remove it";
  const inexact = surface?.find((path) => !isExactPath(path));
  return inexact === undefined ? undefined : `surface must list exact files within the project, not "${inexact}"`;
}

function choiceFault(name: List, { kind, polarity }: Record<string, unknown>): string | undefined {
  if (name === "verification" && !isBlank(kind) && kind !== "tagged_tests" && !RETIRED_KINDS.includes(kind as string))
    return `kind must be tagged_tests, not "${kind}"`;
  if (name === "requirements" && !isAbsent(polarity) && polarity !== "positive" && polarity !== "negative")
    return `polarity must be positive or negative, not "${polarity}"`;
  return undefined;
}
