/** Converts the quality gate of `.ananke/quality.yaml`. */
import { stringify } from "smol-toml";
import { readValue } from "../../config/document.ts";
import { isMap, parseYaml } from "../../config/yaml.ts";
import { QualityTable } from "../../harness/settings.ts";
import { HoldfastError } from "../../report/error.ts";

export const ANANKE_FILE = ".ananke/quality.yaml";

export function convertQuality(text: string, notes: string[]): string {
  const yaml = parseYaml(text);
  if (yaml.problem !== undefined) throw new HoldfastError(`${ANANKE_FILE}:${yaml.line}: ${yaml.problem}`);
  const path = isMap(yaml.value) && "quality_gate" in yaml.value ? ["quality_gate"] : [];
  const given = (path[0] ? (yaml.value as Record<string, unknown>)[path[0]] : yaml.value) ?? {};
  if (!isMap(given)) throw new HoldfastError(`${ANANKE_FILE} must hold keys and values.`);
  const unknown = Object.keys(given).filter((key) => !Object.hasOwn(QualityTable.entries, key));
  const quality = Object.fromEntries(
    Object.entries(given).filter(([key, value]) => value !== null && !unknown.includes(key)),
  );
  readValue(
    { name: ANANKE_FILE, text, data: quality, lineOf: (keys) => yaml.lineOf([...path, ...keys]) },
    [],
    QualityTable,
  );
  notes.push(
    `${ANANKE_FILE} became [quality] in holdfast.toml.${unknown.length > 0 ? ` Unknown keys were left out: ${unknown.join(", ")}.` : ""}`,
  );
  return stringify({ quality }).trim();
}
