#!/usr/bin/env bash
# Where `check` would stop for want of the sentence model, gives the outputs to cache it by.
# shellcheck source-path=SCRIPTDIR source=common.sh
source "$GITHUB_ACTION_PATH/common.sh"

# skillvet is asked, since its config and its flags can both choose the scorer.
said=$(check --format json 2>&1 >/dev/null) && exit
[[ $said == *'error: '*'skillvet model fetch'* ]] || exit 0

case $RUNNER_OS in
    Windows) cache=${LOCALAPPDATA//\\//}/skillvet/cache ;;
    macOS) cache=$HOME/Library/Caches/skillvet ;;
    *) cache=${XDG_CACHE_HOME:-$HOME/.cache}/skillvet ;;
esac
output folder "$cache/models"
output key "skillvet-model-$RUNNER_OS-$version"
