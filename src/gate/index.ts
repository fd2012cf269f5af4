export { CHECKS } from "./checks.ts";
export { runGate } from "./gate.ts";
export { fails } from "./verdict.ts";
