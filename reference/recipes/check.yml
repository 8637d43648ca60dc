# Runs `skillvet check` on each pull request, with annotations, a job summary and code scanning.
# Copy to .github/workflows/skillvet.yml. For OWNER/REPOSITORY and REF, put skillvet's repository and a tag or commit of it.
name: skillvet

on:
  push:
    branches: [main]
  pull_request:

# Where code scanning is off, keep only the first, and give the action `upload: false`.
permissions:
  contents: read
  actions: read
  security-events: write

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: OWNER/REPOSITORY/.github/actions/check@REF
