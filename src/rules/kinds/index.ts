import type { Kind } from "../kind.ts";
import type { KindName } from "../codes.ts";
import { forbidDependency } from "./forbid-dependency.ts";
import { forbidReference } from "./forbid-reference.ts";
import { independence } from "./independence.ts";
import { layers } from "./layers.ts";
import { maxFanIn } from "./max-fan-in.ts";
import { maxFanOut } from "./max-fan-out.ts";
import { namingConvention } from "./naming-convention.ts";
import { noCycles } from "./no-cycles.ts";
import { noFieldRemoval } from "./no-field-removal.ts";
import { noOrphans } from "./no-orphans.ts";
import { onlyImporters } from "./only-importers.ts";
import { requiresDependency } from "./requires-dependency.ts";
import { requiresTest } from "./requires-test.ts";
import { stableApi } from "./stable-api.ts";

export const KINDS = {
  layers,
  independence,
  "forbid-dependency": forbidDependency,
  "forbid-reference": forbidReference,
  "only-importers": onlyImporters,
  "requires-dependency": requiresDependency,
  "no-cycles": noCycles,
  "no-field-removal": noFieldRemoval,
  "stable-api": stableApi,
  "max-fan-in": maxFanIn,
  "max-fan-out": maxFanOut,
  "requires-test": requiresTest,
  "no-orphans": noOrphans,
  "naming-convention": namingConvention,
} as unknown as Record<KindName, Kind>;
