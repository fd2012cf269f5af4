import type { Language } from "../language.ts";
import { extensionOf } from "../paths.ts";
import { PRELUDE } from "./prelude.ts";
import { COMPONENT_EXTENSIONS, SCRIPT_EXTENSIONS, ScriptResolver } from "./resolver.ts";

const FUNCTION_MEMBERS = new Set(["call", "apply", "bind", "name", "length"]);
const OBJECT_MEMBERS = new Set(
  "constructor prototype __proto__ toString toLocaleString valueOf hasOwnProperty isPrototypeOf propertyIsEnumerable".split(
    " ",
  ),
);
const TEST_FILE =
  /(^|\/)(__tests?__|__mocks__|tests?|(?<!src\/(.*\/)?)specs?|e2e|[\w.-]+-tests?)\/|(^|[/._-])(test|spec|test-d|tst|e2e|cy)\.[cm]?[jt]sx?$|(^|\/)test-[^/]*$/;

/** The native parser recurses without a limit. Only deep brackets or a very long unbroken run can exhaust its stack. */
function needsDeepStack(text: string): boolean {
  let [depth, runStart] = [0, 0];
  for (const { 0: token, index } of text.matchAll(/[([{]|[)\]}]|\n\n|$/g)) {
    if (token === "\n\n") runStart = index;
    else depth = "([{".includes(token) ? depth + 1 : Math.max(0, depth - 1);
    if (depth > 500 || index - runStart > 8000) return true;
  }
  return false;
}

export const typescript: Language = {
  name: "TypeScript/JavaScript",
  tier: 1,
  extensions: [...SCRIPT_EXTENSIONS, ...COMPONENT_EXTENSIONS],
  async load(paths) {
    const { parseScript } = await import("./parse.ts");
    const isComponent = (path: string): boolean => COMPONENT_EXTENSIONS.includes(extensionOf(path));
    if (!paths.some(isComponent)) return parseScript;
    const { parseComponent } = await import("./components.ts");
    return (text, path) => (isComponent(path) ? parseComponent : parseScript)(text, path);
  },
  needsDeepStack,
  manifests: {
    matches: (path) =>
      /(^|\/)(package\.json|pnpm-workspace\.yaml)$|([tj]sconfig[^/]*|(tsconfig|typescript-config|config-typescript)s?\/[^/]+)\.json$/.test(
        path,
      ),
    load: async () => (await import("./manifests.ts")).readManifest,
  },
  resolver: (files) => new ScriptResolver(files),
  prelude: { path: "prelude.ts", text: PRELUDE },
  rules: {
    blockScopes: true,
    oneNamespace: false,
    exportsEverything: false,
    namedArguments: false,
    staticsApart: true,
    plainEnums: true,
    isAmbient: () => true,
    builtins: { list: "Array", set: "Set", map: "Map", promise: "Promise", generator: "Generator" },
    protocols: {
      call: ["(call)"],
      new: ["(new)"],
      index: ["(index)"],
      element: ["(element)"],
      await: ["(await)"],
    },
    constructorName: "constructor",
    isUniversalMember: (name) => OBJECT_MEMBERS.has(name) || FUNCTION_MEMBERS.has(name),
    functionMembers: FUNCTION_MEMBERS,
    isPreludeModule: () => false,
  },
  loadGlobals: async () => (await import("./globals.ts")).isGlobal,
  isTestFile: (path) => TEST_FILE.test(path),
};
