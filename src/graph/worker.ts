/** A thread that extracts facts. */
import { parentPort } from "node:worker_threads";
import { Extractor } from "../languages/extract.ts";
import { packFacts } from "./packed-facts.ts";
import type { Job } from "./pool.ts";

const extractor = new Extractor();
let queue = Promise.resolve();

parentPort!.on("message", (jobs: Job[]) => {
  queue = queue.then(async () => {
    await extractor.prepare(jobs.map(({ path }) => path));
    const results = jobs.map(({ path, content }) => packFacts(extractor.facts(path, content)));
    parentPort!.postMessage(
      results,
      results.map((bytes) => bytes.buffer),
    );
  });
});
