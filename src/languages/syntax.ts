import type { Span } from "./code.ts";
import type { Syntax } from "./tree-sitter.ts";

/** The text that a tree was parsed from. */
export class Source {
  constructor(readonly source: string) {}

  text({ start, end }: Span): string {
    return this.source.slice(start, end);
  }
}

export function field(node: Syntax, name: string): Syntax | undefined {
  return node.children.find((child) => child.field === name);
}

export function fields(node: Syntax, name: string): Syntax[] {
  return node.children.filter((child) => child.field === name);
}

export function childOfType(node: Syntax, type: string): Syntax | undefined {
  return node.children.find((child) => child.type === type);
}
