#!/usr/bin/env bash
# Pins the newest Claude Code, and writes what changed for propose.sh.
set -euo pipefail

if ! command -v skillvet >/dev/null; then
    echo "::error title=skillvet::skillvet is not on PATH; run the check action first, with install-only" >&2
    exit 1
fi

download=$(mktemp -d "$RUNNER_TEMP/claude.XXXXXX")
(
    cd "$download"
    archive=$(npm pack --loglevel error "@anthropic-ai/claude-code-linux-$(node -p process.arch)@latest")
    tar -xzf "$archive"
)
cd -- "$INPUT_REPO"
# A failed capture exits 3, which fails the job where it can be seen.
skillvet inventory --claude "$download/package/claude" --pin \
    --diff="$INPUT_PIN" --format markdown --out "$RUNNER_TEMP/skillvet-changes.md"
