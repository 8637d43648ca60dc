# Runs every skillvet audit on each pull request, with findings as annotations and in code scanning.
# Copy to .github/workflows/skillvet.yml and fill in the two REPLACE_WITH values.
name: skillvet

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  SKILLVET_GIT: REPLACE_WITH_THE_GIT_ADDRESS_OF_SKILLVET
  SKILLVET_REV: REPLACE_WITH_A_COMMIT_OF_SKILLVET

jobs:
  check:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/cache@v5
        id: cache
        with:
          path: ~/.cargo/bin/skillvet
          key: skillvet-lexical-${{ runner.os }}-${{ runner.arch }}-${{ env.SKILLVET_REV }}
      - name: Install skillvet
        if: steps.cache.outputs.cache-hit != 'true'
        # Outside the checkout, whose Cargo settings have no business in this build.
        working-directory: ${{ runner.temp }}
        run: cargo install --locked --no-default-features --git "$SKILLVET_GIT" --rev "$SKILLVET_REV" skillvet
      - name: Check
        run: skillvet check --format github

      # Delete these two steps where code scanning is off. A fork's pull request may not upload.
      - name: Write SARIF
        id: sarif
        if: ${{ !cancelled() && !github.event.pull_request.head.repo.fork }}
        run: skillvet check --format sarif --out "$RUNNER_TEMP/skillvet.sarif" || test -s "$RUNNER_TEMP/skillvet.sarif"
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && steps.sarif.outcome == 'success' }}
        with:
          sarif_file: ${{ runner.temp }}/skillvet.sarif
          category: skillvet
