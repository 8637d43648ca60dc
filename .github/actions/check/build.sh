#!/usr/bin/env bash
# Builds the source that the runner fetched with this action, which takes no address and no token.
# shellcheck source-path=SCRIPTDIR source=common.sh
source "$GITHUB_ACTION_PATH/common.sh"

command -v cargo >/dev/null || fail "skillvet has to be built, and there is no cargo on PATH; install Rust in an earlier step"
# Outside the checkout, whose Cargo settings and toolchain have no business in this build.
cd "$source_folder"
cargo install --locked --no-track --path . --root "$install_folder" --target-dir "$temp/skillvet-target"
