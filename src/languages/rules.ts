import type { LookupRules } from "./language.ts";

/** What most compiled languages have in common. Each states only where it differs. */
export const COMMON_RULES: LookupRules = {
  blockScopes: true,
  oneNamespace: true,
  exportsEverything: true,
  namedArguments: false,
  declaresInOrder: true,
  inheritsInterfaces: true,
  isAmbient: () => false,
  builtins: { list: "", set: "", map: "", promise: "", generator: "" },
  protocols: {},
  constructorName: "constructor",
  isUniversalMember: () => false,
  isPreludeModule: () => false,
};

/** A test for the words of a list, which is split only when it is first asked. */
export function oneOf(words: string): (word: string) => boolean {
  let set: Set<string> | undefined;
  return (word) => (set ??= new Set(words.split(/\s+/))).has(word);
}
