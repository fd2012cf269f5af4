import type { Name, Node, Span } from "../code.ts";
import * as make from "../nodes.ts";
import { Source } from "../syntax.ts";
import type { Syntax } from "../tree-sitter.ts";

/** A call as it is written: its arguments, and its `do`, `else` and like sections in either spelling. */
export interface Form extends Span {
  name: string;
  args: Syntax[];
  /** The keyword arguments that end it, without the sections. */
  options: Map<string, Syntax>;
  sections: Map<string, Syntax[]>;
}

const SECTIONS = new Set(["do", "else", "rescue", "catch", "after"]);

/** What lowering one file keeps track of. */
export class Lowering extends Source {
  readonly declares: string[] = [];
  /** The full name of the module being defined. */
  module = "";
  /** Set when the module may get functions that it does not list. */
  open = false;
  /** Inside `quote`, where a name means what it does in the module that the code ends up in. */
  quoted = false;
  /** Whether macros other than the language's own are in scope, and whether this may be an argument of one. */
  hasMacros = false;
  inArguments = false;
  /** What the module's `__using__` imports into those that use it. */
  offered: Node[] = [];
  /** The highest `&n` in the capture being lowered. */
  captured = 0;
  private aliases = new Map<string, string>();
  private ownsAliases = true;

  /** Runs `lower` in a block of its own, at whose end its aliases end. */
  scoped<T>(lower: () => T): T {
    const { aliases, ownsAliases } = this;
    this.ownsAliases = false;
    const result = lower();
    Object.assign(this, { aliases, ownsAliases });
    return result;
  }

  alias(short: string, full: string): void {
    if (!this.ownsAliases) this.aliases = new Map(this.aliases);
    this.ownsAliases = true;
    this.aliases.set(short, full);
  }

  /** The full name of the module that a node names, if it names one. Erlang's keep their colon. */
  moduleName(node: Syntax): string | undefined {
    const text = node.children.length === 0 ? this.text(node).replace(/\s/g, "") : "";
    if (node.type === "atom") return text;
    if (text === "__MODULE__") return this.quoted ? undefined : this.module || undefined;
    if (node.type === "alias") {
      const [head, ...rest] = text.replace(/^Elixir\./, "").split(".");
      return [this.aliases.get(head!) ?? head, ...rest].join(".");
    }
    const holder =
      node.type === "dot" && node.children[1]?.type === "alias" ? this.moduleName(node.children[0]!) : undefined;
    return holder && `${holder}.${this.text(node.children[1]!)}`;
  }

  /** A call of a bare name, taken apart; nothing for any other node. */
  formOf(node: Syntax): Form | undefined {
    if (node.type !== "call" || node.children[0]!.type !== "identifier") return undefined;
    const written = node.children.find(({ type }) => type === "arguments")?.children ?? [];
    const keywords = written.at(-1)?.type === "keywords" ? written.at(-1)!.children : undefined;
    const args = keywords ? written.slice(0, -1) : written;
    const form: Form = {
      start: node.start,
      end: node.end,
      name: this.text(node.children[0]!),
      args,
      options: new Map(),
      sections: new Map(),
    };
    for (const {
      children: [key, value],
    } of keywords ?? []) {
      const name = this.keyOf(key!);
      if (SECTIONS.has(name)) form.sections.set(name, value!.type === "block" ? value!.children : [value!]);
      else form.options.set(name, value!);
    }
    const block = node.children.at(-1)!;
    if (block.type !== "do_block") return form;
    const isSection = ({ type }: Syntax): boolean => type.endsWith("_block");
    form.sections.set(
      "do",
      block.children.filter((child) => !isSection(child)),
    );
    for (const { type, children } of block.children.filter(isSection))
      form.sections.set(type.slice(0, -"_block".length), children);
    return form;
  }

  keyOf(keyword: Syntax): string {
    return this.text(keyword)
      .trim()
      .replace(/^"?(.*?)"?:$/s, "$1");
  }
}

export function moduleNode(at: Span, name: string): Name {
  return { ...make.name(at, name), absolute: true };
}

/** The two sides of a node, if it is this binary operator. */
export function sidesOf(node: Syntax | undefined, operator: string): [Syntax, Syntax] | undefined {
  return node?.type === "binary_operator" && node.tokens[0] === operator
    ? (node.children as [Syntax, Syntax])
    : undefined;
}
