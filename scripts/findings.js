// Writes docs/findings.md from what `holdfast explain` knows. Build first.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";

export function findingsPage() {
  const { codes } = JSON.parse(execFileSync(process.execPath, ["dist/holdfast.js", "explain", "--json"]));
  const sections = codes.map(({ code, severity, meaning, example, blindSpots }) =>
    [
      `## \`${code}\``,
      `Level: ${severity}. ${meaning}`,
      ["```diff", ...example, "```"].join("\n"),
      `Blind spots: ${blindSpots}`,
    ].join("\n\n"),
  );
  const opening =
    "Every code that a gate can raise, as `holdfast explain CODE` prints it. `node scripts/findings.js` writes this page.";
  return `${["# Finding codes", opening, ...sections].join("\n\n")}\n`;
}

if (process.argv[1] === import.meta.filename) writeFileSync("docs/findings.md", findingsPage());
