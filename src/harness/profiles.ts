import { HoldfastError } from "../report/error.ts";
import { didYouMean } from "../report/words.ts";
import type { TestKind } from "./model.ts";

export interface Profile {
  name: string;
  kinds: TestKind[];
  /** The time limit of a whole run. */
  maxSeconds: number;
}

/** Each adds kinds to those before it. */
const STEPS: [string, number, TestKind[]][] = [
  ["fast", 30, ["unit", "property", "snapshot"]],
  ["standard", 1800, ["integration", "bdd", "acceptance", "contract", "coverage", "api_schema"]],
  ["strict", 3600, ["mutation", "fuzz", "security", "stateful"]],
  ["verification", 7200, ["concurrency", "formal"]],
  ["release", 14_400, ["performance", "agent_eval"]],
];

export const BUILT_IN_PROFILES: ReadonlyMap<string, Profile> = new Map(
  STEPS.map(([name, maxSeconds], index) => [
    name,
    { name, kinds: STEPS.slice(0, index + 1).flatMap((step) => step[2]), maxSeconds },
  ]),
);

/** The name, if it is one of `names`. */
export function oneOf<T extends string>(what: string, name: string, names: readonly T[]): T {
  if (names.includes(name as T)) return name as T;
  throw new HoldfastError(
    `There is no ${what} "${name}".${didYouMean(name, names) || ` Use one of: ${names.join(", ")}.`}`,
  );
}

export function profileNamed(profiles: ReadonlyMap<string, Profile>, name: string = "standard"): Profile {
  return profiles.get(oneOf("profile", name, [...profiles.keys()]))!;
}
