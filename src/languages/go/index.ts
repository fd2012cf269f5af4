import type { Language } from "../language.ts";
import { folderOf } from "../paths.ts";
import { COMMON_RULES, oneOf } from "../rules.ts";
import { GoResolver } from "./resolver.ts";

const PRELUDE = `package prelude
type slice[T any] interface { element() T; key() int }
type dictionary[K any, V any] interface { element() V; key() K }
type channel[T any] interface { element() T; key() T }
func append[T any](items T, more ...any) T
func min[T any](first T, more ...any) T
func max[T any](first T, more ...any) T
func Clone[T any](items T) T
func Sorted[T any](items slice[T]) slice[T]
func Collect[T any](items slice[T]) slice[T]
func Values[T any](items slice[T]) slice[T]
type Seq[T any] = channel[T]
type Seq2[K any, V any] = dictionary[K, V]
`;

export const go: Language = {
  name: "Go",
  tier: 1,
  extensions: [".go"],
  load: async () => (await import("./parse.ts")).loadGo(),
  manifests: {
    matches: (path) => /(^|\/)go\.(mod|work)$/.test(path),
    load: async () => (await import("./manifests.ts")).readManifest,
  },
  resolver: (files) => new GoResolver(files),
  prelude: { path: "prelude.go", text: PRELUDE },
  rules: {
    ...COMMON_RULES,
    impliesInterfaces: true,
    opaqueExternals: true,
    isAmbient: oneOf(`any append bool byte cap clear close comparable complex complex64 complex128 copy delete error
      float32 float64 imag int int8 int16 int32 int64 iota len make max min new panic print println real recover rune
      string uint uint8 uint16 uint32 uint64 uintptr`),
    builtins: { ...COMMON_RULES.builtins, list: "slice", map: "dictionary", generator: "channel" },
    protocols: { call: ["(call)"], element: ["element"], index: ["element"], key: ["key"], enter: ["element"] },
    isPreludeModule: oneOf("iter maps slices"),
  },
  isTestFile: (path) => /_test\.go$|(^|\/)testdata\//.test(path),
  moduleOf: folderOf,
};
