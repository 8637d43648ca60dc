#!/usr/bin/env bash
# Puts a changed pin in a pull request, or in the one that is still open.
set -euo pipefail

readonly BOT='github-actions[bot]'
changes=$RUNNER_TEMP/skillvet-changes.md

cd -- "$INPUT_REPO"
git diff --quiet -- "$INPUT_PIN" && exit
gh auth setup-git
open=$(gh pr list --head "$INPUT_BRANCH" --json number --jq '.[0].number // empty')
if [[ -n $open ]]; then
    git fetch --quiet --depth 1 origin "refs/heads/$INPUT_BRANCH"
    git diff --quiet FETCH_HEAD -- "$INPUT_PIN" && exit
    if [[ $(git log -1 --format=%an FETCH_HEAD) != "$BOT" ]]; then
        echo "::notice::Pull request $open has a person's commits, so it was left alone"
        exit
    fi
fi
title="Pin Claude Code $(node -p 'require(process.argv[1]).integrity.cli_version' "$PWD/$INPUT_PIN")"
git -c "user.name=$BOT" -c "user.email=41898282+$BOT@users.noreply.github.com" commit --message "$title" -- "$INPUT_PIN"
git push --force origin "HEAD:refs/heads/$INPUT_BRANCH"
if [[ -n $open ]]; then
    gh pr edit "$open" --title "$title" --body-file "$changes"
else
    gh pr create --head "$INPUT_BRANCH" --title "$title" --body-file "$changes"
fi
