- id: holdfast
  name: holdfast
  description: Gates the staged change against HEAD.
  entry: scripts/pre-commit
  language: script
  pass_filenames: false
  always_run: true
  # Findings to review are printed, though they do not refuse the commit.
  verbose: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
