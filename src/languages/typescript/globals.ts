import globals from "globals";

const PLATFORMS = [
  globals.builtin,
  globals.browser,
  globals.node,
  globals.worker,
  globals.vitest,
  globals.jest,
  globals.mocha,
];
/** TypeScript's own types, and those of the DOM, which have no value for the list above to hold. */
const GLOBAL_TYPE =
  /^(Partial|Required|Readonly\w*|Record|Pick|Omit|Exclude|Extract|NonNullable|NoInfer|Awaited|Parameters|PropertyKey|(Array|Promise)Like|(Async)?(Itera|Genera)\w+|BufferSource|\w+(Init|Options))$/;

export function isGlobal(name: string): boolean {
  return PLATFORMS.some((names) => Object.hasOwn(names, name)) || GLOBAL_TYPE.test(name);
}
