import type { Chain, Link } from "../chain.ts";

/** `context` is what a runner passes to a test, and `self` the `this` that it gives it. */
const TEST_PACKAGES =
  /^(|context|self|vitest|vite-plus\/test|@jest\/globals|expect|mocha|chai|assert(\/strict)?|power-assert|test|ava|tape?|uvu(\/assert)?|bun\/test|playwright\/test|@playwright\/test|@effect\/vitest|@storybook\/test|(jsr\/)?@std\/(assert|expect|testing.*))$/;
/** The name that a package's default export goes by. */
const DEFAULT_NAMES: Record<string, string> = {
  test: "test",
  ava: "test",
  tap: "test",
  tape: "test",
  "@playwright/test": "test",
  expect: "expect",
};
const OWN_NAMES = /^(test|it|describe|suite|before\w*|after\w*|mock|expect)$/;

/** The links of a chain that starts in a test library, the first being the library's own name for what is called. */
export function testLinks(chain: Chain): Link[] | undefined {
  const { package: owner, links } = chain;
  if (owner === undefined || !TEST_PACKAGES.test(owner)) return undefined;
  const [first, ...rest] = links;
  const name = owner.includes("assert") ? "assert" : DEFAULT_NAMES[owner];
  if (name === undefined) return first?.name === "Deno" || (first?.name === "chai" && owner === "") ? rest : links;
  if (first?.name === "()" || first?.name === "default") return [{ ...first, name }, ...rest];
  return first && OWN_NAMES.test(first.name) ? links : [{ name }, ...links];
}
