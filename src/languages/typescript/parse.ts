import { type ParserOptions, type ParseResult, parseSync, rawTransferSupported } from "oxc-parser";
import { type Program, UnreadableSource } from "../code.ts";
import { extensionOf } from "../paths.ts";
import { Lowering } from "./lowering.ts";
import { lowerProgram } from "./statements.ts";

// Raw transfer is three times as fast, but takes longer to start than a small run takes to finish.
const RAW_TRANSFER_AFTER_CHARACTERS = 400_000;
let parsedCharacters = 0;
let rawTransferWorks = rawTransferSupported();

function parseWith(text: string, options: ParserOptions): ParseResult {
  parsedCharacters += text.length;
  if (rawTransferWorks && parsedCharacters > RAW_TRANSFER_AFTER_CHARACTERS) {
    try {
      return parseSync("source", text, { ...options, rawTransfer: true });
    } catch (error) {
      // A RangeError is the tree's fault. Anything else is a limit on address space, which JSON transfer does not need.
      if (error instanceof RangeError && /call stack/.test(error.message)) throw error;
      rawTransferWorks = false;
    }
  }
  return parseSync("source", text, options);
}

function dialectOf(path: string): NonNullable<ParserOptions["lang"]> {
  if (/\.d\.[cm]?ts$/.test(path)) return "dts";
  const extension = extensionOf(path);
  if (extension === ".tsx") return "tsx";
  return extension.endsWith("ts") ? "ts" : "jsx";
}

export function parseScript(text: string, path: string): Program {
  const lang = dialectOf(path);
  const options = { lang, astType: "ts", preserveParens: false } as const;
  let result = parseWith(text, { ...options, sourceType: "unambiguous" });
  if (result.errors.length > 0) {
    // CommonJS allows a `return` at the top level, and a module an `await`.
    const others = (["commonjs", "module"] as const).map((sourceType) => parseWith(text, { ...options, sourceType }));
    const { message, labels } = result.errors[0]!;
    const sound = others.find((other) => other.errors.length === 0);
    if (!sound) throw new UnreadableSource(`syntax error: ${message}`, labels[0]?.start);
    result = sound;
  }
  const lowering = new Lowering(lang !== "jsx");
  const body = lowerProgram(lowering, result.program.body);
  return { body, comments: result.comments, open: lowering.open, ownDefault: lowering.commonJs };
}
