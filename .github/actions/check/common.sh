# shellcheck shell=bash
# What the scripts of this action share. They keep to bash 3.2, which is what macOS has.
set -euo pipefail

# Windows takes forward slashes too, and Git Bash's tools take nothing else.
action=${GITHUB_ACTION_PATH//\\//}
action=${action%/}
temp=${RUNNER_TEMP//\\//}
source_folder=$action/../../..
install_folder=$temp/skillvet-installed
version=$(sed -n 's/^version = "\(.*\)".*/\1/p' "$source_folder/Cargo.toml" | sed -n 1p)
export source_folder install_folder version

fail() {
    echo "::error title=skillvet::$*" >&2
    exit 1
}

output() {
    echo "$1=$2" >>"$GITHUB_OUTPUT"
}

# is_on NAME VALUE: whether that input is true. A mistyped value is not taken for false.
is_on() {
    case $2 in
        true) return 0 ;;
        false) return 1 ;;
        *) fail "the input $1 is '$2'; write true or false" ;;
    esac
}

# check FLAG...: `skillvet check` as the inputs ask for it.
check() {
    local words
    read -r -d '' -a words <<<"$INPUT_ARGS" || true
    skillvet check --repo="$INPUT_REPO" ${words[@]+"${words[@]}"} "$@"
}
