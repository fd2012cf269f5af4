import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { Content } from "../repo/snapshot.ts";

export interface Job {
  path: string;
  content: Content;
}

const MAX_WORKERS = 8;
/** Each worker always has its next batch waiting. */
const BATCHES_IN_HAND = 3;
// The stack is only reserved, and lets the native parser survive any nesting that a readable file can hold.
const RESOURCE_LIMITS = { stackSizeMb: 1024, maxYoungGenerationSizeMb: 96 };

/** Extracts batches on worker threads. `done` gets each batch with its facts, packed. */
export async function extractInWorkers<T extends Job>(
  batches: Iterator<T[]>,
  most: number,
  done: (batch: T[], results: Uint8Array[]) => void,
): Promise<void> {
  const script = createRequire(import.meta.url).resolve("#dist/worker.js");
  const count = Math.min(most, availableParallelism(), MAX_WORKERS);
  const workers = Array.from(
    { length: count },
    () => new Worker(script, { resourceLimits: RESOURCE_LIMITS, execArgv: [] }),
  );
  try {
    await Promise.all(workers.map((worker) => keepBusy(worker, batches, done)));
  } finally {
    for (const worker of workers) void worker.terminate();
  }
}

function keepBusy<T extends Job>(
  worker: Worker,
  batches: Iterator<T[]>,
  done: (batch: T[], results: Uint8Array[]) => void,
): Promise<void> {
  return new Promise((resolve, reject) => {
    const sent: T[][] = [];
    const step = (results?: Uint8Array[]): void => {
      try {
        const finished = results && sent.shift()!;
        for (let next; sent.length < (results ? BATCHES_IN_HAND : 1) && !(next = batches.next()).done;) {
          sent.push(next.value);
          // A copy, because posting a view would clone the whole buffer behind it.
          worker.postMessage(
            next.value.map(({ path, content }) => ({
              path,
              content: content instanceof Uint8Array ? new Uint8Array(content) : content,
            })),
          );
        }
        if (finished) done(finished, results);
        if (sent.length === 0) resolve();
      } catch (error) {
        reject(error);
      }
    };
    worker.on("message", step).on("error", reject);
    step();
  });
}
