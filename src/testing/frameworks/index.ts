import { byName } from "./by-name.ts";
import type { Framework } from "./framework.ts";
import { assertions as scriptAssertions } from "./javascript/assertions.ts";
import { mocks as scriptMocks } from "./javascript/mocks.ts";
import { registration } from "./javascript/registration.ts";
import { assertions as pythonAssertions } from "./python/assertions.ts";
import { collection } from "./python/collection.ts";
import { mocks as pythonMocks } from "./python/mocks.ts";

/** The frameworks of each language, by the language's name. The first that knows a call takes it. */
export const FRAMEWORKS: Readonly<Record<string, readonly Framework[]>> = {
  "TypeScript/JavaScript": [registration, scriptAssertions, scriptMocks, byName],
  Python: [collection, pythonAssertions, pythonMocks, byName],
};
