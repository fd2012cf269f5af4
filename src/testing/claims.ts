/** Splits what an assertion says into its smallest claims, whichever framework or operator said it. */
import { itemsOf } from "./terms/built-ins.ts";
import { asWritten, memberOf } from "./terms/operate.ts";
import {
  Has,
  hashOf,
  isConstant,
  isOperation,
  list,
  literal,
  NOTHING,
  numberOf,
  opaque,
  type Term,
  textOf,
} from "./terms/term.ts";
import { isVariant, payloadOf } from "./terms/variants.ts";

export type Relation =
  | "equals"
  /** A record's exact keys, or a list's exact length, as part of a deep equality. */
  | "shape"
  | "near"
  | "members"
  | "contains"
  | "starts"
  | "ends"
  | "matches"
  | "one of"
  | "at least"
  | "at most"
  | "type"
  | "has"
  | "truthy"
  | "completes"
  /** A matcher whose meaning is not known. `expected` holds its name and arguments. */
  | "custom";

export interface Claim {
  subject: Term;
  relation: Relation;
  negated: boolean;
  expected: Term;
  /** For `near`, the distance allowed. For a bound, 0 if the bound itself is allowed and -1 if not. */
  slack: number;
  /** The same for the same claim about any subject. */
  check: number;
  key: number;
}

const DIRECT = new Set(["members", "contains", "starts", "ends", "has"]);
const BOUNDS: Record<string, [Relation, number]> = {
  ">": ["at least", -1],
  ">=": ["at least", 0],
  "<": ["at most", -1],
  "<=": ["at most", 0],
};
const OPPOSITE: Record<string, string> = { ">": "<=", ">=": "<", "<": ">=", "<=": ">" };
const MIRRORED: Record<string, string> = { ">": "<", ">=": "<=", "<": ">", "<=": ">=" };
const CONDITIONS = new Set(["!", "truthy", "&&", "==", "instanceof", "matches", ...DIRECT, ...Object.keys(BOUNDS)]);
const TYPE_NAMES: Record<string, string> = { str: "string", list: "array", bool: "boolean" };

const cache = new WeakMap<Term, Claim[]>();

export function claimsOf(predicate: Term): Claim[] {
  if (!cache.has(predicate)) cache.set(predicate, split(predicate, false));
  return cache.get(predicate)!;
}

export function claim(
  subject: Term,
  relation: Relation,
  expected: Term = NOTHING,
  negated: boolean = false,
  slack: number = 0,
): Claim {
  const written = asWritten(expected);
  const check = hashOf(`${relation} ${negated} ${slack}`, [written]);
  return { subject, relation, negated, expected: written, slack, check, key: hashOf("", [subject, { key: check }]) };
}

function split(term: Term, negated: boolean): Claim[] {
  const [left = NOTHING, right = NOTHING] = term.parts;
  const operator = term.kind === "operation" ? term.name : "";
  if (operator === "!" || operator === "truthy") return split(left, negated !== (operator === "!"));
  if (operator === (negated ? "||" : "&&"))
    return term.parts.flatMap((part) => (part.kind === "literal" ? [] : split(part, negated)));
  if (operator === "==") return equality(left, right, negated);
  if (operator === "subset" && !negated) return deepEquality(left, asWritten(right), false);
  if (operator === "instanceof") return [claim(left, "type", typeNamed(right), negated)];
  if (operator === "=~")
    return [isOperation(right, "regex") ? pattern(left, right, negated) : claim(left, "contains", right, negated)];
  if (operator === "matches") return [pattern(left, right, negated)];
  if (operator === "contains" && isConstant(asWritten(left)) && !isConstant(right))
    return [claim(right, "one of", left, negated)];
  if (DIRECT.has(operator)) return [claim(left, operator as Relation, right, negated)];
  if (BOUNDS[operator]) return bound(negated ? OPPOSITE[operator]! : operator, left, right);
  if (operator === "completes" && !negated) return [claim(left, "completes")];
  if (operator === "thrown" && negated) return [claim(left, "completes")];
  if (operator === "custom") return [claim(left, "custom", list(term.parts.slice(1)), negated)];
  return [claim(term, "truthy", NOTHING, negated)];
}

/** How likely a side is to be the one under test. */
function interest(term: Term): number {
  if (isOperation(term, "matcher")) return -1;
  const written = asWritten(term);
  const isValue =
    written.kind === "external" ||
    (written.kind === "call" && written.parts[0]!.kind === "external" && written.parts.slice(1).every(isConstant));
  return isConstant(written) ? 0 : isValue || written.kind === "list" || written.kind === "record" ? 1 : 2;
}

function equality(left: Term, right: Term, negated: boolean): Claim[] {
  const [subject, expected] =
    interest(right) > interest(left) && !(left.has & Has.Touched) ? [right, asWritten(left)] : [left, asWritten(right)];
  if (typeof expected.value === "boolean" && subject.kind === "operation" && CONDITIONS.has(subject.name))
    return split(subject, negated === expected.value);
  if (isOperation(subject, "difference") && expected.value === "")
    return equality(subject.parts[1]!, subject.parts[0]!, negated);
  if (isOperation(subject, "typeof") || isOperation(subject, "class of"))
    return [claim(subject.parts[0]!, "type", typeNamed(expected), negated)];
  if (isOperation(expected, "matcher")) return matched(subject, expected, negated);
  if (negated && expected.value === 0 && subject.name === "length") return bound(">", subject, expected);
  return negated ? [claim(subject, "equals", expected, true)] : deepEquality(subject, expected, true);
}

function deepEquality(subject: Term, expected: Term, exact: boolean): Claim[] {
  if (isOperation(expected, "matcher")) return matched(subject, expected, false);
  if (expected.kind === "external" && /mock[.:]ANY$/.test(expected.name)) return [claim(subject, "completes")];
  if (isOperation(expected, "variant")) {
    const name = `${expected.parts[0]!.value}`;
    return [
      ...split(isVariant(subject, name), false),
      ...expected.parts.slice(1).flatMap((part, index) => deepEquality(payloadOf(subject, name, index), part, exact)),
    ];
  }
  const [type, ...args] = expected.kind === "call" ? expected.parts : [];
  if (
    type?.kind === "symbol" &&
    /^(class|namespace)$/.test(type.symbol!.kind) &&
    (type.symbol!.kind === "class" || args.every(({ kind }) => kind === "pair"))
  ) {
    const fields = args.flatMap((arg, index) =>
      arg.kind === "pair"
        ? deepEquality(memberOf(subject, arg.name), arg.parts[0]!, exact)
        : deepEquality(memberOf(subject, `#${index}`), arg, exact),
    );
    return [claim(subject, "shape", type), ...fields];
  }
  const items = expected.kind === "list" ? itemsOf(expected) : undefined;
  if (items) {
    const length = claim(memberOf(subject, "length"), items.length === 0 ? "equals" : "shape", literal(items.length));
    return [length, ...items.flatMap((item, index) => deepEquality(memberOf(subject, `${index}`), item, exact))];
  }
  const keys = expected.kind === "record" ? itemsOf(expected) : undefined;
  if (!keys || (exact && keys.length === 0)) return [claim(subject, "equals", expected)];
  const fields = expected.parts.flatMap(({ name, parts }) => deepEquality(memberOf(subject, name), parts[0]!, exact));
  return exact ? [claim(subject, "shape", list(keys)), ...fields] : fields;
}

/** A value that stands for a check, such as `approx(1.5)` or `expect.any(Number)`: a relation's name, then its operands. */
function matched(subject: Term, matcher: Term, negated: boolean): Claim[] {
  const [kind, operand = NOTHING, tolerance] = matcher.parts;
  switch (textOf(kind)) {
    case "anything":
      return [claim(subject, "equals", NOTHING, !negated)];
    case "near": {
      const expected = asWritten(operand);
      const parts =
        expected.kind === "list"
          ? expected.parts.map((part, index) => [`${index}`, part] as const)
          : expected.kind === "record"
            ? expected.parts.map(({ name, parts: [value] }) => [name, value!] as const)
            : undefined;
      if (parts)
        return parts.flatMap(([name, part]) =>
          matched(memberOf(subject, name), opaque("matcher", kind!, part, tolerance!), negated),
        );
      return [claim(subject, "near", expected, negated, toleranceOf(tolerance!, expected))];
    }
    case "contains each":
      return (itemsOf(operand) ?? [operand]).map((item) => claim(subject, "contains", item, negated));
    default:
      return split(opaque(textOf(kind)!, subject, operand), negated);
  }
}

/** A tolerance is an absolute and a relative distance, of which the wider holds. NaN where it is not known. */
function toleranceOf({ parts: [absolute, relative] }: Term, expected: Term): number {
  return Math.max(numberOf(absolute) ?? NaN, (numberOf(relative) ?? NaN) * Math.abs(numberOf(expected) ?? 1));
}

function bound(operator: string, left: Term, right: Term): Claim[] {
  if (interest(right) > interest(left) && !(left.has & Has.Touched)) return bound(MIRRORED[operator]!, right, left);
  const [relation, slack] = BOUNDS[operator]!;
  const [callee, difference] = left.parts;
  const isDistance = left.kind === "call" && /^:(Math\.)?abs$/.test(callee!.name) && isOperation(difference, "-");
  if (isDistance && relation === "at most" && numberOf(right) !== undefined) {
    const [subject, expected] = difference!.parts.toSorted((a, b) => interest(b) - interest(a));
    return [claim(subject!, "near", expected, false, numberOf(right))];
  }
  // A count above zero is a count of at least one.
  const whole = left.name === "length" && slack < 0 && numberOf(right) !== undefined;
  return [
    whole
      ? claim(left, relation, literal(numberOf(right)! + (relation === "at least" ? 1 : -1)))
      : claim(left, relation, right, false, slack),
  ];
}

/** A pattern without special characters is a plain search. */
function pattern(subject: Term, written: Term, negated: boolean): Claim {
  const [source, flags] = isOperation(written, "regex") ? written.parts : [written];
  if (isOperation(source, "verbatim")) return claim(subject, "contains", source!.parts[0], negated);
  const [, start, body, end] = /^(\^?)((?:[^\\^$.*+?()[\]{}|]|\\[^\w])*)(\$?)$/.exec(textOf(source) ?? "(") ?? [];
  if (body === undefined || /[im]/.test(textOf(flags) ?? ""))
    return claim(subject, "matches", list([source!, flags ?? literal("")]), negated);
  return claim(
    subject,
    start && end ? "equals" : start ? "starts" : end ? "ends" : "contains",
    literal(body.replace(/\\(.)/g, "$1")),
    negated,
  );
}

/** `"string"`, `String` and `str` are one type. */
function typeNamed(type: Term): Term {
  const name =
    textOf(type) ??
    /^:(String|Number|Boolean|Array|Function|Object|str|list|bool)$/.exec(
      type.kind === "external" ? type.name : "",
    )?.[1];
  return name === undefined
    ? type
    : literal(TYPE_NAMES[name] ?? name.replace(/^\w/, (initial) => initial.toLowerCase()));
}
