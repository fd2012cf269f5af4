/** What languages, libraries and runners do that no reference in the source shows. */

const words = (text: string): ReadonlySet<string> => new Set(text.split(" "));

/** Members that the platform calls on an object that it is handed. */
const PROTOCOL_MEMBERS = words(
  "constructor toString toJSON valueOf toLocaleString then next return throw handleEvent " +
    "read read1 readinto readline readlines write writelines flush close closed seek tell fileno isatty " +
    "readable writable seekable detach encoding errors keys " +
    "String Error Unwrap Read Write Close Len Less Swap ServeHTTP MarshalJSON UnmarshalJSON " +
    "equals hashCode compareTo iterator run call drop fmt eq cmp partial_cmp hash clone deref from default",
);

export function isCalledImplicitly(name: string): boolean {
  return PROTOCOL_MEMBERS.has(name) || /^__.+__$|^[^\p{L}_$#]|^$/u.test(name);
}

/** Functions that run when their file is loaded, or around every test beside them. */
export const RUNS_ON_LOAD =
  /^(init|TestMain|__getattr__|(setup|teardown)_(module|function)|(setUp|tearDown)Module|pytest_\w+)$/;
/** Runs when a subclass is declared. */
export const SUBCLASS_HOOK = "__init_subclass__";

/** Files that are loaded before any other file of their language in or below their folder. */
export const FOLDER_PRELUDES = ["__init__.py"];
/** The same, for test files alone. */
export const TEST_PRELUDES = ["conftest.py", "test_helper.exs"];

/** Decorators and annotations that do not hand the function to anything that might call it. */
export const PLAIN_DECORATOR =
  /^(typing|typing_extensions|abc|functools|contextlib|dataclasses|pytest|unittest|java\.lang)[:.]|^:|^(setter|getter|deleter)$/;

/** Base classes of libraries that call nothing of their subclasses. */
export const PLAIN_BASE = /^(typing|abc)[:.]|^:(object|\w*(Error|Exception|Warning))$/;
/** Files whose type annotations are removed before they run, and those whose annotations only libraries read. */
export const ERASED_TYPES = /\.([cm]?[jt]sx?|vue|svelte|astro)$/;
export const READABLE_TYPES = /\.pyi?$/;

/** Calls by which a test can run any code of the project: another process, a browser, or a module named at run time. */
export const RUNS_ANYTHING =
  /^((node:)?(child_process|worker_threads)|execa|tinyexec|cross-spawn|zx|shelljs|@playwright\/test|playwright(-core)?|puppeteer|cypress|selenium|subprocess|pexpect|runpy|os\/exec|assert_cmd)[:.]|^os:(system|popen|exec|spawn)|process[:.]+Command|ProcessBuilder|System[:.]cmd/;
export const LOADS_BY_NAME =
  /^importlib[:.](import_module|reload|util|machinery)|^pkgutil:|^:__import__$|import\.meta\.glob/;
export const READS_MEMBER_BY_NAME = /^:(getattr|Reflect\.get)$|^operator:(attrgetter|methodcaller)|^inspect:getmembers/;

/** Files whose markup uses imports without naming them in code, and the modules that compiled markup calls. */
export const MARKUP = /\.([jt]sx|vue|svelte|astro)$/;
export const MARKUP_RUNTIME = /(^|\/)jsx-(dev-)?runtime(\/index)?\.\w+$/;

export const TEST_NAME =
  /(^|[/._-])(test|spec|test-d|cy)\.[cm]?[jt]sx?$|(^|\/)test_[^/]*\.py$|_(test|spec)\.\w+$|(Tests?|IT)\.\w+$/;
export const SUPPORT_FOLDER = /(^|\/)_*(fixtures?|testdata|mocks?|support|helpers?|utils?|data|typing)_*\//;

/** Code that lies beside the product, which never loads it. */
export const ASIDE_FOLDER = /(^|\/)(examples?|benchmarks?|docs?)\//;

/** Files that decide what is installed, how it is built, or how tests are run. */
export const LOCK_FILE =
  /\.lockb?$|(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.(work\.)?sum|pylock\.toml)$/;
export const BUILD_FILE =
  /(^|\/)(go\.(mod|work)|Cargo\.toml|build\.rs|pom\.xml|[\w.-]+\.gradle(\.kts)?|mix\.exs|config\/\w+\.exs|setup\.py|noxfile\.py|Pipfile|[\w-]*(requirements|constraints)[\w./-]*\.(txt|in)|\.babelrc[\w.]*|\.swcrc|(babel|webpack|rollup|karma|cypress)\.conf[\w.]+|bunfig\.toml|deno\.jsonc?|\.env[\w.]*|\.nvmrc|\.python-version)$/;
/** Files that no test reads, unless some code names them. */
export const PROSE =
  /\.(md|mdx|rst|adoc)$|(^|\/)(LICEN[CS]E|NOTICE|AUTHORS|CHANGES|CHANGELOG|CODEOWNERS)[^/]*$|(^|\/)(\.git(ignore|attributes)|\.editorconfig|\.(prettier|eslint|oxlint|oxfmt)[\w.]+|holdfast\.toml)$|(^|\/)\.(github|vscode|idea|spec|changeset|claude|cursor)\/|^docs?\//;
export const SNAPSHOT = /^(.*?)(?:__snapshots__\/)?([^/]+?)\.(?:snap|snapshot|ambr)$/;
