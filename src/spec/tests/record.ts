/** What the spec check keeps of a test file. It is plain JSON, so that the cache can hold it. */
import type { Site } from "../../testing/model.ts";

/** A production function that a test calls. */
export interface Call extends Site {
  /** The symbol's id. */
  id: string;
  /** The helper or fixture that makes the call. */
  via?: string;
  /** The call may lead to another declaration. */
  uncertain?: boolean;
}

export interface Unresolved extends Site {
  name: string;
  /** It could run any function, and not only one of this name. */
  open: boolean;
}

/** A call to a function that a macro writes into one of the project's modules. */
export interface Generated extends Site {
  name: string;
  /** The ids of the project's macros that may write it. With none, a dependency does. */
  macros: string[];
}

export interface TestRecord extends Site {
  name: string;
  /** Its name and occurrence, which no other test of the file shares. */
  key: string;
  ids: string[];
  /** Whether it runs, at least on some platform. */
  live: boolean;
  calls: Call[];
  unresolved: Unresolved[];
  generated: Generated[];
}

export interface FileRecord {
  tests: TestRecord[];
  /** The tags that attach nothing. */
  idle: { line: number; why: string }[];
  /** Why its tests could not be followed. */
  problem?: string;
}
