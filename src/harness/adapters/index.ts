import type { TestAdapter } from "../model.ts";
import { cargo, nextest, sharingWithNextest } from "./cargo.ts";
import { go, goFuzz } from "./go.ts";
import { jest } from "./jest.ts";
import { maven } from "./maven.ts";
import { mix } from "./mix.ts";
import { mutmut, stryker } from "./mutation.ts";
import { nodeTest } from "./node-test.ts";
import { playwright } from "./playwright.ts";
import { pytest } from "./pytest.ts";
import { cargoFuzz, kani } from "./rust-checks.ts";
import { schemathesis } from "./schemathesis.ts";
import { vitest } from "./vitest.ts";

/** The slow ones come last, so that a time limit cuts them first. */
const ADAPTERS = [
  vitest,
  jest,
  nodeTest,
  pytest,
  go,
  cargo,
  nextest,
  mix,
  maven,
  playwright,
  schemathesis,
  stryker,
  mutmut,
  goFuzz,
  cargoFuzz,
  kani,
];

/** The built-in adapters: all, or those with these ids. */
export function defaultAdapters(ids?: readonly string[]): TestAdapter[] {
  const chosen = ADAPTERS.filter(({ id }) => ids?.includes(id) ?? true);
  const hasBoth = chosen.includes(cargo) && chosen.includes(nextest);
  return chosen.map((adapter) =>
    hasBoth && (adapter === cargo || adapter === nextest) ? sharingWithNextest(adapter) : adapter,
  );
}
