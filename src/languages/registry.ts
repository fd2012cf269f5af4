import { elixir } from "./elixir/index.ts";
import { go } from "./go/index.ts";
import { java } from "./java/index.ts";
import type { Language } from "./language.ts";
import { extensionOf } from "./paths.ts";
import { python } from "./python/index.ts";
import { rust } from "./rust/index.ts";
import { TAGGED } from "./tags/index.ts";
import { typescript } from "./typescript/index.ts";

export const LANGUAGES: readonly Language[] = [typescript, python, go, rust, java, elixir, ...TAGGED];

const BY_EXTENSION = new Map(
  LANGUAGES.flatMap((language) => language.extensions.map((extension) => [extension, language])),
);

/** Source code that Holdfast cannot read, so that a change to it is never passed in silence. */
const UNSUPPORTED_EXTENSIONS = new Set(
  "clj cljs coffee cr d dart elm erl fs groovy hs jl kt kts lua m ml mm nim pl pm pyx r scala sol swift v vb zig"
    .split(" ")
    .map((extension) => `.${extension}`),
);

export function languageOf(path: string): Language | undefined {
  return BY_EXTENSION.get(extensionOf(path));
}

/** The language whose module resolution this file steers. */
export function manifestLanguageOf(path: string): Language | undefined {
  return LANGUAGES.find((language) => language.manifests?.matches(path));
}

export function isUnsupportedSource(path: string): boolean {
  return !languageOf(path) && UNSUPPORTED_EXTENSIONS.has(extensionOf(path));
}

export function isTestFile(path: string): boolean {
  return languageOf(path)?.isTestFile(path) ?? false;
}
