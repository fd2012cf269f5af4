import { printable } from "../text.ts";

/** HTML that is safe to insert. Anything else that goes into a template is escaped. */
export class Markup {
  constructor(readonly source: string) {}
}

type Part = Markup | string | number | undefined | false | readonly Part[];

export function markup(strings: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(strings.reduce((source, text, index) => source + sourceOf(parts[index - 1]) + text));
}

function sourceOf(part: Part): string {
  if (part instanceof Markup) return part.source;
  if (Array.isArray(part)) return part.map(sourceOf).join("");
  if (part === undefined || part === false) return "";
  return printable(`${part}`).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
