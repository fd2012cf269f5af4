/** Which built-in types can be passed as which, for choosing among overloads. */
import { oneOf } from "../rules.ts";

const WIDENING = ["byte", "short", "char", "int", "long", "float", "double"];
const BOXES: Record<string, string> = {
  boolean: "Boolean",
  byte: "Byte",
  short: "Short",
  char: "Character",
  int: "Integer",
  long: "Long",
  float: "Float",
  double: "Double",
};
const UNBOXED = new Map(Object.entries(BOXES).map(([primitive, box]) => [box, primitive]));
/** The ancestors of the types that are passed most, nearest first. Each list is complete but for `Object`. */
const ANCESTORS: Record<string, string> = {
  String: "CharSequence Comparable Serializable",
  Class: "Type AnnotatedElement GenericDeclaration Serializable",
  Boolean: "Comparable Serializable",
  Character: "Comparable Serializable",
  Number: "Serializable",
  StringBuilder: "CharSequence Appendable",
  StringReader: "Reader Readable Closeable AutoCloseable",
  StringWriter: "Writer Appendable Closeable AutoCloseable",
  ArrayList: "List Collection Iterable",
  List: "Collection Iterable",
  Set: "Collection Iterable",
  Collection: "Iterable",
  Map: "",
  Type: "",
  Object: "",
  array: "",
};
const isFinal = oneOf("String Class StringBuilder array");
const isNumber = oneOf("Byte Short Integer Long Float Double BigDecimal BigInteger");
/** Boxing is tried only when nothing fits without it. */
const BOXING = 60;
const TO_OBJECT = 50;

function isPrimitive(type: string): boolean {
  return Object.hasOwn(BOXES, type);
}

function widening(from: string, to: string): number {
  const [start, end] = [WIDENING.indexOf(from), WIDENING.indexOf(to)];
  return from === to ? 0 : start >= 0 && end > start && to !== "char" ? end - start : Infinity;
}

/** The types of the built-in members that are passed most. */
const RESULTS: [path: RegExp, type: string][] = [
  [
    /[.:](toString|getName|getMessage|substring|trim|to(Lower|Upper)Case|name|repeat)\(\)$|:String\.(valueOf|format|join)\(\)$/,
    "String",
  ],
  [/\.(size|length|hashCode|ordinal|intValue|parseInt|indexOf)\(\)$|\.length$|:Integer\.M(IN|AX)_VALUE$/, "int"],
  [/\.(longValue|parseLong|currentTimeMillis|nanoTime|getTime)\(\)$|:Long\.M(IN|AX)_VALUE$/, "long"],
  [/\.(doubleValue|parseDouble)\(\)$|:Double\.(NaN|[A-Z_]+)$/, "double"],
  [/\.(floatValue|parseFloat)\(\)$|:Float\.(NaN|[A-Z_]+)$/, "float"],
  [/\.(equals|isEmpty|contains|booleanValue)\(\)$/, "boolean"],
  [/\.charAt\(\)$/, "char"],
  [/\.getClass\(\)$/, "Class"],
];

export function typeOfExternal(path: string): string | undefined {
  const boxed =
    /:(Boolean|Byte|Short|Character|Integer|Long|Float|Double|Big\w+)\.(valueOf\(\)|TRUE|FALSE|ZERO|ONE|TEN)$/.exec(
      path,
    );
  return boxed?.[1] ?? RESULTS.find(([pattern]) => pattern.test(path))?.[1];
}

/** `from` is empty if it is unknown, `none` for `null`, `function` for a lambda and `object` for a type of the project. */
export function conversionCost(from: string, to: string): number | undefined {
  if (from === "") return undefined;
  if (from === to) return 0;
  if (from === "none") return isPrimitive(to) ? Infinity : to === "Object" ? TO_OBJECT : undefined;
  if (isPrimitive(from)) return isPrimitive(to) ? widening(from, to) : BOXING + conversionCost(BOXES[from]!, to)!;
  if (isPrimitive(to)) return BOXING + widening(UNBOXED.get(from) ?? "", to);
  if (to === "Object") return from === "function" ? Infinity : TO_OBJECT;
  const ancestors = isNumber(from)
    ? "Number Comparable Serializable"
    : Object.hasOwn(ANCESTORS, from)
      ? ANCESTORS[from]
      : undefined;
  if (ancestors !== undefined) return ancestors.split(" ").indexOf(to) + 1 || Infinity;
  return from === "object" || isFinal(to) || UNBOXED.has(to) ? Infinity : undefined;
}
