/** Compares two checks of the same subject. */
import type { CodeSymbol } from "../../graph/graph.ts";
import type { Claim, Relation } from "../../testing/claims.ts";
import { itemsOf } from "../../testing/terms/built-ins.ts";
import { operate, truthOf } from "../../testing/terms/operate.ts";
import {
  Has,
  isConstant,
  isNothing,
  isOperation,
  numberOf,
  spineOf,
  type Term,
  textOf,
} from "../../testing/terms/term.ts";
import { symbolsIn } from "./likeness.ts";

/** `looser` accepts more only in ways that seldom matter, such as any true value for `true`. */
export type Comparison = "kept" | "changed" | "looser" | "weakened" | "unknown";

/** What comparing needs to know about production code. */
export interface Knowledge {
  /** A named constant's value, or the term itself. */
  valueOf(term: Term): Term;
  /** Whether a class of the head is, or extends, a class of the base; and the reverse. */
  isSubtype(type: Term, of: Term): boolean;
  /** Whether a function of the base is, calls, or is called by any of these of the head. */
  areConnected(old: CodeSymbol, current: readonly CodeSymbol[]): boolean;
  /** Whether a snapshot file that the change writes holds this value. */
  isInSnapshot(value: Term): boolean;
}

const RANKS: Record<Relation, number> = {
  equals: 6,
  shape: 6,
  near: 5,
  members: 5,
  "one of": 4,
  contains: 3,
  starts: 3,
  ends: 3,
  matches: 3,
  "at least": 3,
  "at most": 3,
  custom: 3,
  type: 2,
  has: 2,
  truthy: 1,
  completes: 0,
};
const ANY_ERROR = /^:(Error|Exception|BaseException|Throwable|Warning)$/;
const BUILT_IN_PARENTS: Record<string, RegExp> = {
  ":RuntimeException":
    /^:(Illegal\w+|NullPointer|\w*OutOfBounds|UnsupportedOperation|Arithmetic|ClassCast|NumberFormat)Exception$/,
  ":LookupError": /^:(Key|Index)Error$/,
  ":ArithmeticError": /^:(ZeroDivision|Overflow)Error$/,
  ":OSError": /^:(FileNotFound|Permission|FileExists|Timeout|Connection\w*)Error$/,
};

export function rankOf({ relation, negated }: Claim): number {
  return negated && (relation === "equals" || relation === "near") ? 1 : RANKS[relation];
}

export function compare(before: Claim, after: Claim, knowledge: Knowledge): Comparison {
  if (before.check === after.check || before.relation === "completes") return "kept";
  const [old, current] = [knowledge.valueOf(before.expected), knowledge.valueOf(after.expected)];
  if (isSelfFulfilling(before, after)) return "weakened";
  if (
    isOperation(current, "snapshot") &&
    current.parts.length === 0 &&
    before.relation === "equals" &&
    isConstant(old)
  ) {
    return knowledge.isInSnapshot(old) ? "kept" : "weakened";
  }
  if ((after.relation === "equals" || (after.relation === "shape" && current.kind === "literal")) && !after.negated) {
    const holds = holdsFor(before, old, current);
    return (holds ?? before.relation !== "equals") || (before.negated && holds === undefined) ? "kept" : "changed";
  }
  if (before.relation === after.relation && before.negated === after.negated)
    return compareOperands(before, after, old, current, knowledge);
  if (before.relation === "custom" || after.relation === "custom")
    return rankOf(before) <= 2 && !before.negated ? "kept" : rankOf(after) <= 1 ? "weakened" : "unknown";
  if (before.relation === "equals" && !before.negated && after.relation === "truthy" && isYesOrNo(old))
    return truthOf(old) === !after.negated ? "looser" : "changed";
  if (isPresence(before))
    return isPresence(after) && before.relation === "truthy"
      ? "looser"
      : after.negated && !isPresence(after) && rankOf(after) === 1
        ? "changed"
        : "kept";
  if (after.relation === "matches" && !after.negated && offersAlternatives(current, old)) return "weakened";
  if (before.relation === "contains" && /^(starts|ends)$/.test(after.relation) && !after.negated)
    return compareOperands(before, after, old, current, knowledge);
  return rankOf(after) < rankOf(before) ? "weakened" : "changed";
}

function isYesOrNo(value: Term): boolean {
  return value.kind === "literal" && (typeof value.value === "boolean" || isNothing(value));
}

/** Only that there is a value. */
export function isPresence({ relation, negated, expected }: Claim): boolean {
  return relation === "truthy" ? !negated : relation === "equals" && negated && isNothing(expected);
}

/** The expected value is now the subject itself, or comes from the function under test. */
export function isSelfFulfilling(before: Claim, { subject, expected }: Claim): boolean {
  if (subject.key === expected.key) return before.subject.key !== before.expected.key;
  if (before.expected.has & Has.Product || !(expected.has & Has.Product)) return false;
  const called = (term: Term): Term[] => spineOf(term).filter((part) => part.kind === "call" && part.parts[0]!.symbol);
  const tested = new Set(called(subject).map(({ parts }) => parts[0]!.symbol));
  return (
    symbolsIn([expected]).some((symbol) => tested.has(symbol) && symbol.kind !== "class") ||
    called(subject).some((part) => called(expected).some(({ key }) => key === part.key))
  );
}

/** Whether a check passes for a known value; nothing where that cannot be told. */
function holdsFor({ relation, negated, slack }: Claim, expected: Term, value: Term): boolean | undefined {
  const result = ((): boolean | undefined => {
    const [actual, wanted] = [numberOf(value), numberOf(expected)];
    switch (relation) {
      case "equals":
      case "shape":
        if (value.key === expected.key || (isNothing(value) && isNothing(expected))) return true;
        if (isOperation(value, "snapshot") && isConstant(expected))
          return textOf(value.parts[0])?.includes(`${expected.value}`) || undefined;
        return isConstant(value) && isConstant(expected) ? false : undefined;
      case "truthy":
        return truthOf(value);
      case "contains":
        return truthOf(operate("contains", [value, expected]));
      case "one of":
        return truthOf(operate("contains", [expected, value]));
      case "starts":
      case "ends":
        return textOf(expected) === undefined
          ? undefined
          : textOf(value)?.[relation === "starts" ? "startsWith" : "endsWith"](textOf(expected)!);
      case "near":
        return actual === undefined || wanted === undefined ? undefined : !(Math.abs(actual - wanted) > slack);
      case "at least":
      case "at most":
        if (actual === undefined || wanted === undefined) return undefined;
        return actual === wanted ? slack === 0 : actual > wanted === (relation === "at least");
      default:
        return undefined;
    }
  })();
  return result === undefined ? undefined : result !== negated;
}

function compareOperands(before: Claim, after: Claim, old: Term, current: Term, knowledge: Knowledge): Comparison {
  const { relation, negated } = before;
  const oriented = (narrower: boolean, wider: boolean): Comparison =>
    (negated ? wider : narrower) ? "kept" : (negated ? narrower : wider) ? "weakened" : "changed";
  const [from, to] = [numberOf(old), numberOf(current)];
  if (relation === "near") {
    // Frameworks' default tolerances differ, and all are tiny.
    const isTiny = after.slack <= 1.001e-6 * Math.max(1, Math.abs(to ?? 1));
    if (after.slack > before.slack * (1 + 1e-9)) return isTiny ? "looser" : "weakened";
    return old.key === current.key || Math.abs(from! - to!) <= before.slack ? "kept" : "changed";
  }
  if (old.key === current.key) return after.slack > before.slack ? "weakened" : "kept";
  switch (relation) {
    case "at least":
    case "at most":
      return from === undefined || to === undefined
        ? "changed"
        : to > from === (relation === "at least")
          ? "kept"
          : "weakened";
    case "contains":
    case "starts":
    case "ends": {
      const [was, is] = [textOf(old), textOf(current)];
      return was === undefined || is === undefined ? "changed" : oriented(is.includes(was), was.includes(is));
    }
    case "one of":
    case "type": {
      const within = (inner: Term, outer: Term): boolean =>
        (itemsOf(inner) ?? [inner]).every((one) =>
          (itemsOf(outer) ?? [outer]).some(
            (other) => one.key === other.key || (relation === "type" && isNarrower(one, other, knowledge)),
          ),
        );
      return oriented(within(current, old), within(old, current));
    }
    case "matches":
      return (acceptsAnything(current) || offersAlternatives(current, old.parts[0]!)) && !negated
        ? "weakened"
        : "changed";
    case "custom":
      return old.parts[0]?.key === current.parts[0]?.key ? "changed" : "unknown";
    default:
      return negated && isNothing(old) && isNothing(current) ? "kept" : "changed";
  }
}

function isNarrower(type: Term, of: Term, knowledge: Knowledge): boolean {
  if (of.kind === "external")
    return (
      (ANY_ERROR.test(of.name) && type.name !== ":BaseException") ||
      BUILT_IN_PARENTS[of.name]?.test(type.name) === true ||
      knowledge.isSubtype(type, of)
    );
  return of.value === "object" || knowledge.isSubtype(type, of);
}

/** A pattern with no fixed text, such as `.*` or `\w+`. */
function acceptsAnything({ parts: [source] }: Term): boolean {
  return /^(\^|\$|\.|\\[wWsSdD]|[*+?()|]|\[[^\]]*\])*$/.test(textOf(source) ?? "a");
}

/** A pattern that accepts the old text or something else. */
function offersAlternatives({ parts: [source] }: Term, old: Term): boolean {
  return (
    textOf(old) !== undefined &&
    (textOf(source) ?? "").split(/[(|)]|\?:/).includes(textOf(old)!) &&
    textOf(source)!.includes("|")
  );
}
