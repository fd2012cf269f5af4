/** Settings of build tools that switch tests off. One counts when a file has more of it than before. */
import type { Change } from "../../change/change.ts";
import type { Lapse } from "./lapse.ts";

const SWITCHES: [file: RegExp, setting: RegExp, effect: string][] = [
  [
    /(^|\/)pom\.xml$/,
    /<(skipTests|skipITs|maven\.test\.skip)>\s*true|maven-(surefire|failsafe)-plugin(?:(?!<\/plugin>)[^])*?<(skip)>\s*true/g,
    "skips the tests",
  ],
  [/(^|\/)pom\.xml$/, /<(testFailureIgnore|maven\.test\.failure\.ignore)>\s*true/g, "ignores failing tests"],
  [/(^|\/)pom\.xml$/, /<exclude>[^<]*Tests?\b[^<]*<|<excludedGroups>[^<]+/g, "leaves tests out"],
  [
    /\.mvn\/maven\.config$/,
    /-D(skipTests|maven\.test\.(skip|failure\.ignore))(?!=false)/g,
    "skips the tests or ignores their failures",
  ],
  [/build\.gradle(\.kts)?$/, /\b[iI]gnoreFailures\s*[=(]?\s*true/g, "ignores failing checks"],
  [/build\.gradle(\.kts)?$/, /\btest\s*(\{[^}]*?|\.)\b(is)?[eE]nabled\s*=\s*false/g, "skips the tests"],
  [
    /build\.gradle(\.kts)?$/,
    /\bexclude(TestsMatching|Tags)\b.*|\bexclude\s*\(?\s*["'][^"']*Test[^"']*["']/g,
    "leaves tests out",
  ],
  [/(^|\/)Cargo\.toml$/, /^\s*(test|autotests)\s*=\s*false/gm, "keeps tests from being built"],
  [/(^|\/)nextest\.toml$/, /^\s*default-filter\s*=.*/gm, "leaves tests out"],
  [
    /(^|\/)test_helper\.exs$/,
    /^[^#\n]*ExUnit\.(start|configure)\b[^#\n]*\b(exclude: *(\[[^\]]|:)|exit_status: *0|autorun: *false).*/gm,
    "leaves tests out or hides their failures",
  ],
];

export function switchLapses({ base, head }: Change, changed: readonly string[]): Lapse[] {
  return changed.flatMap((file) =>
    SWITCHES.filter(([name]) => name.test(file) && base.snapshot.files.has(file)).flatMap(
      ([, setting, effect]): Lapse[] => {
        const [old, current] = [base, head].map(
          ({ snapshot }): string[] =>
            (snapshot.text(file) ?? "").replace(/<!--[^]*?-->|^\s*(\/\/|#).*/gm, "").match(setting) ?? [],
        ) as [string[], string[]];
        if (current.length <= old.length) return [];
        const line = (current.find((text) => !old.includes(text)) ?? current[0]!).split("\n").at(-1)!.trim();
        return [{ file, before: [], after: [line], message: `\`${line}\` now ${effect}.` }];
      },
    ),
  );
}
