#!/usr/bin/env bash
# Installs the release of the ref that the workflow names. Where there is none, it gives the output
# `build-key`, under which a build of this action's own source is cached.
# shellcheck source-path=SCRIPTDIR source=common.sh
source "$GITHUB_ACTION_PATH/common.sh"

tag=v$version
downloads=$(mktemp -d "$temp/skillvet-release.XXXXXX")
if command -v sha256sum >/dev/null; then sha256=(sha256sum); else sha256=(shasum -a 256); fi

# build_instead WHY: ends this script.
build_instead() {
    echo "skillvet will be built, or taken from the cache: $1."
    local digest
    digest=$(
        cd "$source_folder"
        {
            find Cargo.toml Cargo.lock assets reference src -type f -print0 | LC_ALL=C sort -z | xargs -0 "${sha256[@]}"
            # A build does not start on an older C library than its own.
            getconf GNU_LIBC_VERSION 2>/dev/null || true
        } | "${sha256[@]}"
    )
    output build-key "skillvet-$RUNNER_OS-$RUNNER_ARCH-${digest:0:32}"
    exit 0
}

# get PATH TYPE FILE: saves an answer of the API in the downloads. False if there is no such thing.
get() {
    local status
    # The token comes on standard input, where no list of processes shows it. curl keeps it from other hosts.
    status=$(
        { [[ -z $INPUT_TOKEN ]] || echo "Authorization: Bearer $INPUT_TOKEN"; } |
            curl --silent --show-error --location --retry 3 --connect-timeout 30 --max-time 300 \
                --header @- --header "Accept: application/$2" --output "$downloads/$3" --write-out '%{http_code}' \
                "$GITHUB_API_URL/repos/$repository/$1"
    ) || fail "could not fetch $1 of $repository; run the job again, or set from-source"
    case $status in
        200) return 0 ;;
        404 | 422) return 1 ;;
        *) fail "GitHub answered $status for $1 of $repository; check the input token, or set from-source" ;;
    esac
}

# Whether the ref is the commit that was released. The version alone does not say: later commits have it too.
is_released() {
    [[ $ref == "$tag" ]] && return
    get "commits/tags/$tag" vnd.github.sha released || return
    [[ $ref == "$(<"$downloads/released")" ]] && return
    [[ $ref =~ ^[A-Za-z0-9._/-]+$ ]] && get "commits/$ref" vnd.github.sha pinned &&
        [[ $(<"$downloads/pinned") == "$(<"$downloads/released")" ]]
}

# asset_id NAME: nothing if the release has no such file. Each asset gives its address, then its name.
asset_id() {
    grep -oE '"(url|name)": *"[^"]*"' "$downloads/release.json" | awk -F '"' -v name="$1" '
        $2 == "url" && $4 ~ /\/releases\/assets\/[0-9]+$/ { id = $4; sub(/.*\//, "", id) }
        $2 == "name" && $4 == name && id != "" { print id; id = "" }'
}

rm -rf "$install_folder"
mkdir -p "$install_folder/bin"
echo "$install_folder/bin" >>"$GITHUB_PATH"
output folder "$install_folder"

if is_on from-source "$INPUT_FROM_SOURCE"; then build_instead "from-source is set"; fi

# The runner unpacks an action in _actions/OWNER/REPOSITORY/REF. Inside a composite action,
# github.action_repository and github.action_ref may be empty, or another action's.
layout='.*/_actions/([^/]+/[^/]+)/(.+)/\.github/actions/[^/]+$'
[[ $action =~ $layout ]] || build_instead "the action is a local folder"
repository=${BASH_REMATCH[1]} ref=${BASH_REMATCH[2]}

program=skillvet kind=tar.gz
case $RUNNER_OS-$RUNNER_ARCH in
    Linux-X64) target=x86_64-unknown-linux-gnu ;;
    Linux-ARM64) target=aarch64-unknown-linux-gnu ;;
    macOS-X64) target=x86_64-apple-darwin ;;
    macOS-ARM64) target=aarch64-apple-darwin ;;
    Windows-X64) target=x86_64-pc-windows-msvc program=skillvet.exe kind=zip ;;
    *) build_instead "no release is made for $RUNNER_OS on $RUNNER_ARCH" ;;
esac
name=skillvet-$tag-$target
archive=$name.$kind

get "releases/tags/$tag" vnd.github+json release.json ||
    build_instead "$repository has no release $tag that the token may read"
is_released || build_instead "$ref is not the commit of $tag"
archive_id=$(asset_id "$archive")
[[ -n $archive_id ]] || build_instead "$tag has no $archive"

# From here on a fault ends the job: a build would hide that the release has been tampered with.
sums_id=$(asset_id SHA256SUMS)
[[ -n $sums_id ]] || fail "$tag of $repository has no SHA256SUMS, so $archive was not used"
get "releases/assets/$sums_id" octet-stream SHA256SUMS || fail "the SHA256SUMS of $tag is gone; run the job again"
get "releases/assets/$archive_id" octet-stream "$archive" || fail "$archive is gone; run the job again"

cd "$downloads"
expected=$(tr -d '\r' <SHA256SUMS | awk -v name="$archive" '$2 == name || $2 == "*" name { print tolower($1) }')
[[ -n $expected ]] || fail "the SHA256SUMS of $tag does not list $archive, so it was not used"
actual=$("${sha256[@]}" <"$archive")
[[ ${actual:0:64} == "$expected" ]] || fail "$archive does not match its checksum, so it was not used"

if [[ $kind == zip ]]; then unzip -q "$archive" "$name/$program"; else tar -xzf "$archive" "$name/$program"; fi ||
    fail "$archive does not hold $name/$program; set from-source"
chmod +x "$name/$program"
said=$("$name/$program" --version) || build_instead "the release does not start on this system"
[[ $said == "skillvet $version" ]] || fail "$archive holds another version than $version; set from-source"
mv "$name/$program" "$install_folder/bin"
echo "Installed $archive of $repository, and its checksum is right."
