import type { Language } from "../language.ts";
import { COMMON_RULES, oneOf } from "../rules.ts";
import { isImplicit } from "./kernel.ts";
import { ElixirResolver } from "./resolver.ts";

export const elixir: Language = {
  name: "Elixir",
  tier: 1,
  extensions: [".ex", ".exs"],
  load: async () => (await import("./parse.ts")).loadElixir(),
  resolver: (files) => new ElixirResolver(files),
  prelude: { path: "prelude.ex", text: "" },
  rules: {
    ...COMMON_RULES,
    exportsEverything: false,
    overloads: true,
    seesMembers: true,
    isAmbient: isImplicit,
    isUniversalMember:
      oneOf(`__info__ __struct__ __exception__ __protocol__ __impl__ module_info behaviour_info child_spec
      exception message impl_for impl_for!`),
  },
  isTestFile: (path) => /_test\.exs$|(^|\/)(?<!(^|\/)lib\/(.*\/)?)test\//.test(path),
};
