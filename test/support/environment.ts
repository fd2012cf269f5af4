// Tests see neither the machine's git settings nor the variables of a CI host or a git hook.
import { devNull } from "node:os";

for (const name of Object.keys(process.env)) {
  if (/^(CI$|GIT_|GITHUB_|GITLAB_|HOLDFAST_|FORCE_COLOR$)/.test(name)) delete process.env[name];
}
Object.assign(process.env, {
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "Test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_AUTHOR_DATE: "2024-01-01T00:00:00Z",
  GIT_COMMITTER_NAME: "Test",
  GIT_COMMITTER_EMAIL: "test@example.com",
  GIT_COMMITTER_DATE: "2024-01-01T00:00:00Z",
});
