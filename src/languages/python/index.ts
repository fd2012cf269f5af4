import type { Language } from "../language.ts";
import { PRELUDE } from "./prelude.ts";
import { PythonResolver } from "./resolver.ts";
import { BUILT_IN_NAMES } from "./standard-library.ts";

const PRELUDE_MODULES = new Set(
  "abc collections collections.abc contextlib contextvars copy itertools typing typing_extensions".split(" "),
);
const TEST_FILE = /(^|\/)(tests?|test_[^/]*|[\w-]+_tests?)\/|(^|\/)(test_[^/]*|[^/]*_tests?|tests?|conftest)\.pyi?$/;
const CLASS_AND_PROPERTY_MEMBERS = new Set(["mro", "getter", "setter", "deleter", "fget", "fset"]);
const isSpecial = (name: string): boolean => name.startsWith("__") && name.endsWith("__");

export const python: Language = {
  name: "Python",
  tier: 1,
  extensions: [".py", ".pyi"],
  load: async () => (await import("./parse.ts")).loadPython(),
  resolver: (files) => new PythonResolver(files),
  prelude: { path: "prelude.py", text: PRELUDE },
  rules: {
    blockScopes: false,
    oneNamespace: true,
    exportsEverything: true,
    namedArguments: true,
    hidesUnderscored: true,
    isAmbient: (name) => BUILT_IN_NAMES.has(name) || isSpecial(name) || name === "_",
    builtins: { list: "list", set: "list", map: "dict", promise: "Awaitable", generator: "Iterator" },
    protocols: {
      call: ["__call__"],
      index: ["__getitem__"],
      element: ["__iter__", "__next__"],
      await: ["__await__"],
      enter: ["__enter__"],
    },
    constructorName: "__init__",
    isUniversalMember: (name) => isSpecial(name) || CLASS_AND_PROPERTY_MEMBERS.has(name),
    isPreludeModule: (specifier) => PRELUDE_MODULES.has(specifier),
  },
  isTestFile: (path) => TEST_FILE.test(path),
};
