/** The Tier 2 languages. Each is a grammar and a query for its declarations and calls. */
import type { Language } from "../language.ts";
import { COMMON_RULES } from "../rules.ts";
import type { TagsName } from "./queries.ts";

const TEST_FILE = /(^|\/)([\w.-]*[._-])?(tests?|specs?)\/|[._-](tests?|spec|unittest)\.\w+$|(^|\/)test_[^/]*$/i;

function tagged(name: string, grammar: TagsName, extensions: string[]): Language {
  return {
    name,
    tier: 2,
    extensions,
    load: async () => (await import("./parse.ts")).loadTags(grammar),
    resolver: () => ({ resolve: () => ({ is: "unknown" }) }),
    prelude: { path: `prelude${extensions[0]}`, text: "" },
    rules: { ...COMMON_RULES, seesMembers: true },
    isTestFile: (path) => TEST_FILE.test(path) || /[a-z]Tests?\.\w+$/.test(path),
  };
}

export const TAGGED: readonly Language[] = [
  tagged("C#", "c-sharp", [".cs"]),
  tagged("C/C++", "cpp", [".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx"]),
  tagged("Ruby", "ruby", [".rb", ".rake"]),
  tagged("PHP", "php", [".php"]),
];
