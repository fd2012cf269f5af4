import { forbidding } from "./forbid-dependency.ts";

/** Also counts calls, types and members that arrive without an import. */
export const forbidReference = forbidding("symbols", "refer to");
