/** Reads the file of questions that `context observe` asks. */
import { readFileSync } from "node:fs";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import * as v from "valibot";
import { Lines } from "../../languages/lines.ts";
import { HoldfastError } from "../../report/error.ts";

const text = (what: string): v.GenericSchema<string> =>
  v.pipe(v.string(`must be ${what}`), v.trim(), v.nonEmpty("is empty"));
const QUESTIONS = v.pipe(
  v.array(
    v.object(
      {
        question: text("a string"),
        expect: v.pipe(v.array(text("a symbol's name"), "must be a list of symbol names"), v.nonEmpty("is empty")),
      },
      'is missing: each entry needs "question" and "expect"',
    ),
    'must be a list such as [{"question": "How is tax added?", "expect": ["total"]}]',
  ),
  v.nonEmpty("holds no question"),
);

export type Question = v.InferOutput<typeof QUESTIONS>[number];

export function readQuestions(file: string): Question[] {
  const content = contentOf(file);
  const errors: ParseError[] = [];
  const data: unknown = parse(content, errors, { allowTrailingComma: true });
  if (errors[0])
    throw new HoldfastError(
      `${file}:${new Lines(content).at(errors[0].offset)}: not valid JSON (${printParseErrorCode(errors[0].error)}).`,
    );
  const result = v.safeParse(QUESTIONS, data);
  if (result.success) return result.output;
  const [entry, ...keys] = result.issues[0].path?.map(({ key }) => key) ?? [];
  const place =
    entry === undefined
      ? ""
      : `: question ${Number(entry) + 1}${keys[0] === undefined ? "" : `: "${keys[0] as string}"`}`;
  throw new HoldfastError(`${file}${place} ${result.issues[0].message}.`);
}

function contentOf(file: string): string {
  try {
    const bytes = readFileSync(file);
    // PowerShell redirects to UTF-16.
    return new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes);
  } catch (error) {
    throw new HoldfastError(`${file} could not be read (${(error as NodeJS.ErrnoException).code}).`);
  }
}
