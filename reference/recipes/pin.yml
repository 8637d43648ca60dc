# Pins the newest Claude Code each weekday, and keeps one pull request open that says what changed.
# Copy to .github/workflows/skillvet-pin.yml. For OWNER/REPOSITORY and REF, put skillvet's repository and a tag or commit of it.
#
# Add a secret SKILLVET_PIN_TOKEN that may write contents and pull requests. Without it the workflow's own token is
# used: Actions has to be allowed to create pull requests, and their checks wait until a person approves the runs.
name: skillvet-pin

on:
  schedule:
    - cron: "17 5 * * 1-5"
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write

concurrency: skillvet-pin

jobs:
  pin:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: OWNER/REPOSITORY/.github/actions/check@REF
        with:
          install-only: true
      - uses: OWNER/REPOSITORY/.github/actions/pin@REF
        with:
          token: ${{ secrets.SKILLVET_PIN_TOKEN || github.token }}
