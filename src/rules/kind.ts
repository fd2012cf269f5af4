/** What a kind of rule is, and what it finds. */
import type * as v from "valibot";
import type { CodeSymbol } from "../graph/graph.ts";
import type { Evidence } from "../report/finding.ts";
import type { CommonFields } from "./fields.ts";
import type { Scene } from "./scene.ts";

/** Says what a violation is about, without a position. Its paths and symbols are followed through moves. */
export type Key = readonly (string | CodeSymbol)[];

/** A line to show. It is of the head, unless its role is `before`. */
export interface Place extends Omit<Evidence, "text" | "role"> {
  role?: Evidence["role"];
}

export interface Description {
  /** In the violation's file, unless another is given. */
  file?: string;
  line: number;
  symbol?: string;
  message: string;
  /** All the files or folders of a cycle, as reports name them. */
  members?: string[];
  places: Place[];
  fix: string;
}

export interface Violation {
  file: string;
  /** It is new if one of its parts is. A part is old if the base had any of its keys; the first one names it. */
  parts: Key[][];
  /** A measure that must not grow. */
  amount?: number;
  /** Another violation says the same more exactly, so this one is neither shown nor counted. */
  implied?: boolean;
  /** Called only for a violation that is shown, with a test for the parts that are new. */
  describe(isNew: (part: number) => boolean): Description;
}

/** Something that could be a violation. */
export interface Doubt {
  file: string;
  line?: number;
  why: string;
}

export interface Outcome {
  violations: Violation[];
  doubts: Doubt[];
}

export type Settings<E extends v.ObjectEntries> = v.InferOutput<v.ObjectSchema<E, undefined>> & CommonFields;

export interface Kind<E extends v.ObjectEntries = v.ObjectEntries> {
  fields: E;
  /** Whether the rule is about a change, so that one revision can neither keep nor break it. */
  needsBase?(rule: Settings<E>): boolean;
  /** Whether the dependencies between files alone decide it, so that a change to none of them cannot alter it. */
  readsOnlyDependencies?: boolean;
  check(rule: Settings<E>, scene: Scene): Outcome | Promise<Outcome>;
}

export function defineKind<E extends v.ObjectEntries>(kind: Kind<E>): Kind<E> {
  return kind;
}

/** A violation by one symbol, shown at its declaration. */
export function violationAt(
  symbol: CodeSymbol,
  describe: () => Pick<Description, "message" | "fix"> & { places?: Place[] },
): Violation {
  const { file, line, index, qualifiedName } = symbol;
  return {
    file,
    parts: [[[index === 0 ? file : symbol]]],
    describe() {
      const { places = [], ...words } = describe();
      return { ...words, line, symbol: index === 0 ? undefined : qualifiedName, places: [{ file, line }, ...places] };
    },
  };
}
