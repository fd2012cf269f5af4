import { createHash } from "node:crypto";

/** How a claim is known. */
export type Basis = "observed" | "simulated" | "inferred" | "assumed" | "hypothesis";

/** Something relevant that could not be checked. */
export interface Unchecked {
  what: string;
  why: string;
}

export interface Report {
  schema: string;
  unchecked: Unchecked[];
  digest: string;
}

/** The SHA-256 of a value's JSON, in hex. */
export function digestOf(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex");
}

/** Completes a report with the digest of everything else in it. */
export function seal<T extends Omit<Report, "digest">>(body: T): T & Report {
  return { ...body, digest: `sha256:${digestOf(body)}` };
}
