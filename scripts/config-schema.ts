import { toJsonSchema } from "@valibot/to-json-schema";
import * as v from "valibot";
import { SETTINGS } from "../src/config/settings.ts";
import { POLICY_TABLES } from "../src/gate/policy/policy.ts";
import { QualityTable, TestTable } from "../src/harness/settings.ts";
import { KIND_NAMES, schemaOf } from "../src/rules/definition.ts";

const described = (schema: v.GenericSchema, description: string): v.GenericSchema =>
  v.optional(v.pipe(schema, v.description(description)));

/** The JSON Schema of `holdfast.toml`. What only code can check, such as a glob's syntax, is left out. */
export function configSchema(): object {
  const config = v.strictObject({
    ...SETTINGS,
    ...POLICY_TABLES,
    rule: v.optional(v.pipe(v.array(v.union(KIND_NAMES.map(schemaOf))), v.description("Architecture rules."))),
    quality: described(QualityTable, "The thresholds of the quality gate."),
    test: described(TestTable, "How tests are run."),
  });
  return toJsonSchema(v.pipe(config, v.title("holdfast.toml")), { typeMode: "input", ignoreActions: ["check"] });
}
