import { byName } from "./by-name.ts";
import { exUnit } from "./elixir/ex-unit.ts";
import type { Framework } from "./framework.ts";
import { testify } from "./go/testify.ts";
import { testing } from "./go/testing.ts";
import { assertions as javaAssertions } from "./java/assertions.ts";
import { junit } from "./java/junit.ts";
import { mockito } from "./java/mockito.ts";
import { assertions as scriptAssertions } from "./javascript/assertions.ts";
import { mocks as scriptMocks } from "./javascript/mocks.ts";
import { registration } from "./javascript/registration.ts";
import { assertions as pythonAssertions } from "./python/assertions.ts";
import { collection } from "./python/collection.ts";
import { mocks as pythonMocks } from "./python/mocks.ts";
import { libtest } from "./rust/libtest.ts";

/** The frameworks of each language, by the language's name. The first that knows a call takes it. */
export const FRAMEWORKS: Readonly<Record<string, readonly Framework[]>> = {
  "TypeScript/JavaScript": [registration, scriptAssertions, scriptMocks, byName],
  Python: [collection, pythonAssertions, pythonMocks, byName],
  Go: [testing, testify, byName],
  Rust: [libtest, byName],
  Java: [junit, mockito, javaAssertions, byName],
  Elixir: [exUnit, byName],
};
