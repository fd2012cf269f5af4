import type { Term } from "../terms/term.ts";

/** One name in a chain, with its arguments if it is called. A call of a call has the name `()`. */
export interface Link {
  name: string;
  args?: readonly Term[];
  /** What the name is looked up on. */
  receiver?: Term;
}

/** A term read from left to right: `expect(x).not.toBe(1)` is the package `vitest`, then three links. */
export interface Chain {
  /** Empty for a global; absent when the chain does not start from something external. */
  package: string | undefined;
  links: Link[];
  last: Link;
  term: Term;
}

export function chainOf(term: Term): Chain {
  const links: Link[] = [];
  let [current, args]: [Term, readonly Term[] | undefined] = [term, undefined];
  for (; current.kind === "call" || current.kind === "member"; current = current.parts[0]!) {
    if (current.kind === "member") links.unshift({ name: current.name, args, receiver: current.parts[0] });
    else if (args) links.unshift({ name: "()", args });
    args = current.kind === "call" ? current.parts.slice(1) : undefined;
  }
  const [owner, path = ""] =
    current.kind === "external" ? current.name.split(/:(.*)/) : [undefined, current.symbol?.name];
  const names = path === "" ? (args ? ["()"] : []) : path.split(".");
  links.unshift(...names.map((name, index) => ({ name, args: index === names.length - 1 ? args : undefined })));
  return { package: owner, links, last: links.at(-1) ?? { name: "" }, term };
}

/** The names of a chain, as in `mark.skipif`. */
export function pathOf({ links }: Pick<Chain, "links">): string {
  return links.map(({ name }) => name).join(".");
}
