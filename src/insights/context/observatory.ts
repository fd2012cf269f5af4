/** The log of recorded runs of `context observe`, one JSON object a line. */
import { appendFileSync, existsSync, lstatSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { HoldfastError } from "../../report/error.ts";

export const OBSERVATORY = ".holdfast/context/observatory.jsonl";
const SCHEMA = "holdfast/observatory@1";
const COST_LIMIT = 1.2;

const ANSWER = v.object({ question: v.string(), budget: v.number(), recall: v.number(), tokens: v.number() });
const RUN = v.object({ schema: v.literal(SCHEMA), answers: v.array(ANSWER) });
export type Answer = v.InferOutput<typeof ANSWER>;

export interface Regression {
  question: string;
  budget: number;
  what: "recall" | "tokens";
  before: number;
  after: number;
}

/** Appends a run, and compares each answer with the last one recorded for the same question and budget. */
export function record(root: string, head: string, answers: readonly Answer[]): Regression[] {
  const file = join(root, OBSERVATORY);
  // A repository could bring a link that leads the write elsewhere.
  const link = [".holdfast", ".holdfast/context", OBSERVATORY].find((path) =>
    lstatSync(join(root, path), { throwIfNoEntry: false })?.isSymbolicLink(),
  );
  if (link) throw new HoldfastError(`${link} is a symbolic link, so nothing was recorded. Remove it.`);
  try {
    const log = existsSync(file) ? readFileSync(file, "utf8") : "";
    mkdirSync(join(file, ".."), { recursive: true });
    const ignore = join(root, ".holdfast/.gitignore");
    if (!lstatSync(ignore, { throwIfNoEntry: false })) writeFileSync(ignore, "*\n");
    const line = JSON.stringify({ schema: SCHEMA, time: new Date().toISOString(), head, answers });
    appendFileSync(file, `${log === "" || log.endsWith("\n") ? "" : "\n"}${line}\n`);
    return regressions(log.split("\n").flatMap(answersIn), answers);
  } catch (error) {
    throw new HoldfastError(`${OBSERVATORY} could not be written (${(error as NodeJS.ErrnoException).code}).`);
  }
}

/** A line that was cut short, or is of another version, holds none. */
function answersIn(line: string): Answer[] {
  try {
    return v.parse(RUN, JSON.parse(line)).answers;
  } catch {
    return [];
  }
}

function regressions(earlier: readonly Answer[], answers: readonly Answer[]): Regression[] {
  const last = new Map(earlier.map((answer) => [`${answer.budget} ${answer.question}`, answer]));
  return answers.flatMap((answer) => {
    const { question, budget, recall, tokens } = answer;
    const before = last.get(`${budget} ${question}`);
    if (!before) return [];
    const worse = [
      recall < before.recall && ("recall" as const),
      tokens > COST_LIMIT * before.tokens && ("tokens" as const),
    ];
    return worse.flatMap((what) => (what ? { question, budget, what, before: before[what], after: answer[what] } : []));
  });
}
