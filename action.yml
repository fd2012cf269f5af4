name: Holdfast
description: A deterministic gate for code changes. Stops weakened tests, broken references and broken architecture rules.
branding:
  icon: anchor
  color: blue
inputs:
  project:
    description: The project's folder.
    default: .
  base:
    description: The revision to compare with, instead of the one that the event gives.
    default: ""
  strict:
    description: Fail on warnings, and when something could not be checked.
    default: "false"
  report-only:
    description: Report findings, and never fail.
    default: "false"
  comment:
    description: Keep one comment on the pull request up to date.
    default: "true"
  allow-author-approval:
    description: Let a maintainer approve their own pull request, for a project of one person.
    default: "false"
  upload-sarif:
    description: Send the findings to code scanning. The job needs `security-events` write access.
    default: "false"
  token:
    description: Reads approvals and writes the comment.
    default: ${{ github.token }}
outputs:
  verdict:
    description: One of block, review, undecided and pass.
    value: ${{ steps.gate.outputs.verdict }}
  approval:
    description: The digest that accepts the findings, if there are any.
    value: ${{ steps.gate.outputs.approval }}
  reports:
    description: The folder that holds holdfast.json, holdfast.html and holdfast.sarif.
    value: ${{ steps.gate.outputs.reports }}
runs:
  using: composite
  steps:
    - name: Name this build
      id: build
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        key=$(find package.json package-lock.json scripts src -type f | LC_ALL=C sort | xargs cat | git hash-object --stdin)
        echo "key=$key" >>"$GITHUB_OUTPUT"
    - name: Restore the program
      id: program
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/holdfast/program
        key: holdfast-program-${{ runner.os }}-${{ runner.arch }}-${{ steps.build.outputs.key }}
    - name: Build the program
      if: steps.program.outputs.cache-hit != 'true'
      shell: bash
      run: |
        mkdir -p "$RUNNER_TEMP/holdfast/program"
        cd "$RUNNER_TEMP/holdfast/program"
        cp -R "$GITHUB_ACTION_PATH"/{package.json,package-lock.json,scripts,src} .
        npm ci --ignore-scripts --no-audit --no-fund --include=dev
        node scripts/build.js
        npm prune --omit=dev --ignore-scripts --no-audit --no-fund
    - name: Keep the program
      if: steps.program.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/holdfast/program
        key: ${{ steps.program.outputs.cache-primary-key }}
    - name: Restore the cache
      id: cache
      if: github.event_name != 'issue_comment'
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/holdfast/cache
        key: holdfast-cache-${{ steps.build.outputs.key }}-${{ github.sha }}
        restore-keys: holdfast-cache-${{ steps.build.outputs.key }}-
    - name: Gate the change
      id: gate
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        PROJECT: ${{ inputs.project }}
        BASE: ${{ inputs.base }}
        STRICT: ${{ inputs.strict }}
        REPORT_ONLY: ${{ inputs.report-only }}
        COMMENT: ${{ inputs.comment }}
        ALLOW_AUTHOR_APPROVAL: ${{ inputs.allow-author-approval }}
      run: |
        flags=(--project "$PROJECT" --reports "$(mktemp -d "$RUNNER_TEMP/holdfast/reports.XXXXXX")")
        [ -z "$BASE" ] || flags+=(--base "$BASE")
        [ "$STRICT" != true ] || flags+=(--strict)
        [ "$REPORT_ONLY" != true ] || flags+=(--report-only)
        [ "$COMMENT" != false ] || flags+=(--no-comment)
        [ "$ALLOW_AUTHOR_APPROVAL" != true ] || flags+=(--allow-author-approval)
        export HOLDFAST_CACHE_DIR="$RUNNER_TEMP/holdfast/cache"
        node "$RUNNER_TEMP/holdfast/program/dist/holdfast.js" ci github "${flags[@]}"
    - name: Keep the cache
      if: always() && steps.gate.outputs.verdict && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/holdfast/cache
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - name: Upload to code scanning
      if: always() && inputs.upload-sarif == 'true' && steps.gate.outputs.sarif
      continue-on-error: true
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.gate.outputs.sarif }}
        category: holdfast/${{ inputs.project }}
