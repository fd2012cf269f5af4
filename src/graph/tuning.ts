import { setFlagsFromString } from "node:v8";

/**
 * A cold index runs for seconds, on threads that each compile the same code. Inlining then costs more to compile than
 * it saves, and one large file teaches the engine to keep the short-lived trees of all others in the old generation.
 */
const FLAGS: [tuned: string, usual: string][] = [
  ["--no-turbo-inlining", "--turbo-inlining"],
  ["--no-allocation-site-pretenuring", "--allocation-site-pretenuring"],
];
// Node 20 has no middle tier, and optimises code that is barely warm.
if (process.versions.v8.startsWith("11.")) FLAGS.push(["--interrupt-budget=500000", "--interrupt-budget=67584"]);

let running = 0;

/** Runs `index` with the engine set for it, and puts the defaults back for the program around it. */
export async function tunedForIndexing<T>(index: () => Promise<T>): Promise<T> {
  if (running++ === 0) for (const [tuned] of FLAGS) setFlagsFromString(tuned);
  try {
    return await index();
  } finally {
    if (--running === 0) for (const [, usual] of FLAGS) setFlagsFromString(usual);
  }
}
