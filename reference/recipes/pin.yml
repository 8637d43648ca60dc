# Pins the newest Claude Code each weekday, and keeps one pull request open that says what changed.
# Copy to .github/workflows/skillvet-pin.yml and fill in the two REPLACE_WITH values.
#
# Add a secret SKILLVET_PIN_TOKEN that may write contents and pull requests. Without it the workflow's
# own token is used, which has to be allowed to open pull requests, and starts no check on them.
name: skillvet-pin

on:
  schedule:
    - cron: "17 5 * * 1-5"
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write

concurrency: skillvet-pin

env:
  SKILLVET_GIT: REPLACE_WITH_THE_GIT_ADDRESS_OF_SKILLVET
  SKILLVET_REV: REPLACE_WITH_A_COMMIT_OF_SKILLVET
  PIN: docs/native-surfaces/inventory.json
  BRANCH: skillvet/pin

jobs:
  pin:
    runs-on: ubuntu-latest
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
      - name: Download the newest Claude Code
        working-directory: ${{ runner.temp }}
        run: tar -xzf "$(npm pack --loglevel error @anthropic-ai/claude-code-linux-x64@latest)"
      # A failed capture exits 3, which fails the job where it can be seen.
      - name: Pin it
        run: |
          skillvet inventory --claude "$RUNNER_TEMP/package/claude" --pin \
            --diff "$PIN" --format markdown --out "$RUNNER_TEMP/changes.md"
      - name: Open or update the pull request
        env:
          GH_TOKEN: ${{ secrets.SKILLVET_PIN_TOKEN || github.token }}
        run: |
          git diff --quiet -- "$PIN" && exit
          gh auth setup-git
          open=$(gh pr list --head "$BRANCH" --json number --jq '.[0].number // empty')
          if [[ -n $open ]]; then
            git fetch --quiet --depth 1 origin "$BRANCH"
            git diff --quiet FETCH_HEAD -- "$PIN" && exit
            if [[ $(git log -1 --format=%an FETCH_HEAD) != 'github-actions[bot]' ]]; then
              echo "::notice::Pull request $open has a person's commits, so it was left alone"
              exit
            fi
          fi
          title="Pin Claude Code $(node -p 'require(process.argv[1]).integrity.cli_version' "$PWD/$PIN")"
          git -c 'user.name=github-actions[bot]' -c 'user.email=41898282+github-actions[bot]@users.noreply.github.com' \
            commit --message "$title" -- "$PIN"
          git push --force origin "HEAD:refs/heads/$BRANCH"
          if [[ -n $open ]]; then
            gh pr edit "$open" --title "$title" --body-file "$RUNNER_TEMP/changes.md"
          else
            gh pr create --head "$BRANCH" --title "$title" --body-file "$RUNNER_TEMP/changes.md"
          fi
