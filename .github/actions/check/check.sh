#!/usr/bin/env bash
# Runs `check` for annotations, a job summary and SARIF, and exits as it does.
# shellcheck source-path=SCRIPTDIR source=common.sh
source "$GITHUB_ACTION_PATH/common.sh"

# GitHub drops the whole of a summary that is over 1 MiB.
readonly SUMMARY_BYTES=1000000

reports=$(mktemp -d "$temp/skillvet-reports.XXXXXX")

fits() {
    (($(wc -c <"$1") <= SUMMARY_BYTES))
}

# The report in Markdown. One that is too long loses its notes, and then its last findings.
summary() {
    local whole=$reports/summary.md short=$reports/short.md
    if ! [[ -s $whole ]]; then
        printf '# skillvet check\n\nIt stopped before it had a report:\n\n'
        sed 's/^/    /' "$reports/said"
    elif fits "$whole"; then
        cat "$whole"
    else
        awk '!/^  / { is_note = /^- \*\*note\*\*/ } !is_note' "$whole" >"$short"
        if fits "$short"; then
            cat "$short"
        else
            head -c "$SUMMARY_BYTES" "$short" | LC_ALL=C sed -e '$d' -e '/^## Result$/,$d'
            echo
            sed -n '/^## Result$/,$p' "$short"
        fi
        printf '\nThis report was cut to fit a job summary, notes first. Run skillvet check for all of it.\n'
    fi
}

# Gives the outputs that the upload needs, unless it is to be skipped.
prepare_upload() {
    if [[ -n $HEAD_REPOSITORY && $HEAD_REPOSITORY != "$GITHUB_REPOSITORY" ]]; then
        echo "The SARIF is not uploaded from a fork's pull request."
    elif [[ $GITHUB_EVENT_NAME == push && $GITHUB_ACTOR == 'dependabot[bot]' ]]; then
        echo "The SARIF is not uploaded from Dependabot's push, whose token may not write."
    else
        # Each folder has a category of its own, or its upload would close the alerts of another.
        local folder
        folder=$(git -C "$INPUT_REPO" rev-parse --show-prefix 2>/dev/null) || folder=
        output category "skillvet${folder:+/${folder%/}}"
        # upload-sarif hashes the line of each result whose file it finds, and warns wherever that is not the
        # result's own hash. In git's folder it finds the commit, and none of the files.
        output git-folder "$(git -C "$INPUT_REPO" rev-parse --absolute-git-dir 2>/dev/null || echo "$reports")"
    fi
}

wants_upload=false
if is_on upload "$INPUT_UPLOAD"; then wants_upload=true; fi

code=0
check --format github || code=$?
output exit-code "$code"

check --format markdown >"$reports/summary.md" 2>"$reports/said" || true
summary >>"$GITHUB_STEP_SUMMARY"

check --format sarif >"$reports/skillvet.sarif" 2>"$reports/said" || true
# The first run has said everything else.
grep '^warning: the SARIF' "$reports/said" || true
if [[ -s $reports/skillvet.sarif ]]; then
    output sarif "$reports/skillvet.sarif"
    if $wants_upload; then prepare_upload; fi
fi
exit "$code"
