import type { Language } from "../language.ts";
import { folderOf, isWithin } from "../paths.ts";
import { COMMON_RULES, oneOf } from "../rules.ts";
import { PRELUDE } from "./prelude.ts";
import { RustResolver } from "./resolver.ts";

const isImplicit =
  oneOf(`AsMut AsRef AsyncFn AsyncFnMut AsyncFnOnce Box Clone Copy Debug Default DoubleEndedIterator Drop
  Eq Err ExactSizeIterator Extend Fn FnMut FnOnce From FromIterator Future Hash Into IntoFuture IntoIterator Iterator None
  Ok Option Ord PartialEq PartialOrd Result Send Sized Some String Sync ToOwned ToString TryFrom TryInto Unpin Vec
  align_of drop size_of size_of_val bool char f32 f64 i8 i16 i32 i64 i128 isize str u8 u16 u32 u64 u128 usize
  assert! assert_eq! assert_ne! cfg! column! compile_error! concat! dbg! debug_assert! debug_assert_eq! debug_assert_ne!
  env! eprint! eprintln! file! format! format_args! include! include_bytes! include_str! line! matches! module_path!
  option_env! panic! print! println! stringify! thread_local! todo! unimplemented! unreachable! vec! write! writeln!`);

export const rust: Language = {
  name: "Rust",
  tier: 1,
  extensions: [".rs"],
  load: async () => (await import("./parse.ts")).loadRust(),
  manifests: {
    matches: (path) => /(^|\/)Cargo\.toml$/.test(path),
    load: async () => (await import("./manifests.ts")).readManifest,
  },
  resolver: (files) => new RustResolver(files),
  prelude: { path: "prelude.rs", text: PRELUDE },
  rules: {
    ...COMMON_RULES,
    oneNamespace: false,
    overloads: true,
    opaqueExternals: true,
    macroSuffix: "!",
    isAmbient: isImplicit,
    builtins: { ...COMMON_RULES.builtins, list: "Vec" },
    protocols: { element: ["into_iter", "next", "unwrap"], index: ["index"], enter: ["unwrap"], deref: ["deref"] },
    // What `derive`, `Pin` and the standard library's blanket implementations give.
    isUniversalMember:
      oneOf(`as_mut as_ref borrow borrow_mut clamp clone clone_from cmp default deserialize eq fmt from ge gt
      get_mut get_ref get_unchecked_mut
      hash into le lt max min ne partial_cmp serialize to_owned to_string try_from try_into type_id`),
    isPreludeModule: (path) => /^(std|core|alloc)(:[a-z_.]+)?$/.test(path),
  },
  isTestFile: (path) => /(^|\/)(tests|benches)\/|(^|[/_])tests?\.rs$/.test(path),
  // A module at the top of its crate, with all that is under it.
  moduleOf: (path) => /^(.*\/)?src\/(?!bin\/)[^/.]+/.exec(path)?.[0] ?? path,
  encloses: (path, other) => /(^|\/)(lib|main|mod)\.rs$/.test(path) && isWithin(other, folderOf(path)),
};
