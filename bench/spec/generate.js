// A TypeScript project with a spec workspace. At scale 1 it has 216 subjects, 2,086 requirements and 750 test files.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const FENCE = "```";
const range = (length) => Array.from({ length }, (_, index) => index);
/** The share of `total` that falls to one of `parts`. */
const share = (total, parts, index) => Math.floor(total / parts) + (index < total % parts ? 1 : 0);
const block = (name, body) => `${FENCE}yaml spec-${name}\n${body}\n${FENCE}\n`;

function spec(subject, ids) {
  const requirements = ids.map(
    (id, rule) => `- id: ${id}
  statement: >-
    When an order is priced in area ${subject}, the till shall add the fee of rule ${rule}
    and round the result to whole cents.
  priority: must
  stability: stable`,
  );
  const scenarios = ids.slice(0, 3).map(
    (id, rule) => `- id: ${id}.example
  covers: [${id}]
  given:
    - an order of 100
  when:
    - \`price${rule}\` is called
  then:
    - the fee is added`,
  );
  return [
    `# Area ${subject}\n`,
    block("meta", `id: area${subject}\nkind: module\nstatus: active`),
    block("requirements", requirements.join("\n")),
    block("scenarios", scenarios.join("\n")),
    block("verification", `- kind: tagged_tests\n  covers: [${ids.join(", ")}]`),
  ].join("\n");
}

function source(rules) {
  const functions = rules.map(
    (rule) => `export function price${rule}(amount: number): number {
  if (amount < 0) throw new RangeError("negative");
  return round(withFee(amount, ${rule}));
}
`,
  );
  return `import { round } from "./money";

const FEE = 2;

function withFee(amount: number, rule: number): number {
  return amount + FEE * rule;
}

${functions.join("\n")}`;
}

function tests(subject, rules) {
  const cases = rules.map(
    (rule) => `  // @spec area${subject}.rule${rule}
  it("adds the fee of rule ${rule}", () => {
    expect(price${rule}(order(100))).toBe(${100 + 2 * rule});
    expect(() => price${rule}(order(-1))).toThrow(RangeError);
  });
`,
  );
  return `import { describe, expect, it } from "vitest";
import { ${rules.map((rule) => `price${rule}`).join(", ")} } from "../src/area${subject}";
import { order } from "./support";

describe("area ${subject}", () => {
${cases.join("\n")}});
`;
}

export function generate(root, scale = 1) {
  const write = (path, text) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  const [subjects, requirements, testFiles] = [216, 2086, 750].map((size) => Math.round(size * scale));
  write(
    "src/money.ts",
    "export function round(amount: number): number {\n  return Math.round(amount * 100) / 100;\n}\n",
  );
  write("test/support.ts", "export function order(amount: number): number {\n  return amount;\n}\n");
  for (const subject of range(subjects)) {
    const rules = range(share(requirements, subjects, subject));
    const files = share(testFiles, subjects, subject);
    write(
      `.spec/specs/area${subject}.spec.md`,
      spec(
        subject,
        rules.map((rule) => `area${subject}.rule${rule}`),
      ),
    );
    write(`src/area${subject}.ts`, source(rules));
    for (const file of range(files))
      write(
        `test/area${subject}-${file}.test.ts`,
        tests(
          subject,
          rules.filter((rule) => rule % files === file),
        ),
      );
  }
  return { subjects, requirements, testFiles };
}
