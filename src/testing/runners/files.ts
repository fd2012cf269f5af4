/** The files that say how checks are run. This alone is on the warm path. */

export const WORKFLOW = /(^|\/)\.github\/(workflows\/[^/]+|actions\/.+\/action)\.ya?ml$/;
export const PIPELINE = /(^|\/)\.gitlab(-ci\.yml|\/.+\.ya?ml)$/;
export const MAKEFILE = /(^|\/)(GNUm|M|m)akefile$/;
export const SHELL_SCRIPT = /\.(sh|bash)$|(^|\/)(\.husky|\.githooks|\.ci|ci|scripts?)\/[^/.]+$/;
export const SETTINGS =
  /(^|\/)(package\.json|(vite(st)?|jest|playwright|ava|stryker)(\.[\w-]+)*\.(config|conf|workspace)(\.[\w-]+)*\.([cm]?[jt]s|json)|\.(mocharc|nycrc|c8rc)(\.\w+)?|\.?pytest\.(ini|toml)|pyproject\.toml|setup\.cfg|tox\.ini|\.coveragerc|conftest\.py|\.?codecov\.ya?ml)$/;

/** Build files that are only searched for a few settings. */
export const BUILD_FILE =
  /(^|\/)(pom\.xml|maven\.config|build\.gradle(\.kts)?|Cargo\.toml|nextest\.toml|test_helper\.exs|mix\.exs)$/;

export function steersChecks(path: string): boolean {
  return (
    [WORKFLOW, PIPELINE, MAKEFILE, SHELL_SCRIPT, SETTINGS, BUILD_FILE].some((pattern) => pattern.test(path)) &&
    !path.includes("node_modules/")
  );
}
