//! `generate`.

use serde_json::json;

use crate::fixture::*;
use crate::support::{STORE, VIEW};

const START: &str = "<!-- native-surfaces:start -->";
const END: &str = "<!-- native-surfaces:end -->";

#[test]
fn the_view_has_the_python_tools_layout_less_its_counts() {
    let evidence = json!(["[1] native description: Trim — fast", "takes [path]"]);
    let rows = [
        row("zip", "shears"),
        ruled(&[("evidence", evidence), ("native.markers", json!(["gated", "hidden"]))]),
    ];
    let dismissed =
        with(dismissal("tally", "hoe"), &[("component.kind", json!("agent")), ("reason", json!("a|b\n<c>"))]);
    let tree = garden(&store(&rows, &[dismissed]));
    tree.run(&["generate"]).exits(0).prints(&format!("wrote {VIEW} (2 row(s), 1 dismissal(s))\n"));

    let view = tree.read(VIEW);
    for part in [
        &format!("{START}\n\n## Built-in CLI commands\n\nNo rulings in this lane.\n"),
        "\n\n## Bundled skills\n\n### `prune` → `garden:shears`\n\n\
         - **Verdict:** `complementary`: Too early to say.\n\
         - **Integration:** `route`\n\
         - **Native surface:** `prune` (bundled skill; markers: gated, hidden)\n\
         - **Our component:** `garden:shears` (skill)\n\
         - **Evidence:**\n  - [1] native description: Trim — fast <!-- ai-slop-ignore: verbatim native text -->\n  - takes [path]\n\
         - **Observation:** extraction: read from build v9.4.1 (2026-03-02)\n\
         - **Recheck trigger:** it learns to sweep remotes (verified 2026-03-02)\n\
         - **Baked:** description phrase no · Boundary section yes · Native step no · suggest sentence no\n\n### `zip`",
        &format!(
            "| `tally` | bundled-skill | `garden:hoe (agent)` | a\\|b \\<c\\> | 9.4.1 | 2026-03-02 |\n\n{END}\n"
        ),
    ] {
        assert!(view.contains(part), "{part}\nis not in\n{view}");
    }
    tree.run(&["generate"])
        .exits(0)
        .prints(&format!("{VIEW} is in sync with {STORE} (2 row(s), 1 dismissal(s))\n"));
}

#[test]
fn drift_is_shown_as_a_diff_and_placed_at_its_line() {
    let tree = generated(&[ruled(&[])]);
    let edited = tree.read(VIEW).replace("Too early", "Too late");
    tree.write(VIEW, &edited);
    tree.run(&["generate", "--check"])
        .exits(1)
        .prints("\n+- **Verdict:** `complementary`: Too early")
        .says("out of sync");
    let line = edited.lines().position(|line| line.contains("Too late")).unwrap() + 1;
    assert_eq!(expect(&tree, 1, &["error view-stale"]).json()["findings"][0]["line"], line);
}

#[test]
fn git_can_apply_the_diff() {
    let tree = generated(&[row("a", "shears"), row("z", "shears")]);
    tree.write(
        VIEW,
        tree.read(VIEW)
            .replace("### `a`", "A stray line.\n\n### `a`")
            .replace("Nothing has been dismissed.\n", ""),
    );
    tree.write("../view.diff", tree.run(&["generate", "--check"]).exits(1).stdout);
    tree.git(&["apply", "../view.diff"]);
    tree.run(&["generate", "--check"]).exits(0);
}

#[test]
fn the_users_text_line_ends_and_long_markers_are_kept() {
    let head = "# Ours\r\n\r\n<!-- BEGIN GENERATED: native-surfaces. Edit the store, then run some/script.py generate -->";
    let tail = "<!-- END GENERATED: native-surfaces -->\r\nMore.";
    let tree = garden(&store(&[ruled(&[])], &[]));
    tree.write(VIEW, format!("{head}{tail}")).run(&["generate"]).exits(0);
    let view = tree.read(VIEW);
    assert!(view.starts_with(head) && view.ends_with(tail) && view.contains("### `prune`"));
    assert!(!view.replace("\r\n", "").contains('\n'));
    expect(&tree, 0, &[]);
}

#[test]
fn bad_markers_leave_the_file_alone() {
    let tree = generated(&[]);
    for (text, fault) in [
        ("# Notes\n".to_owned(), "markers are missing"),
        (format!("{END}\n{START}\n"), "comes before"),
        (format!("{START}\n{START}\n{END}\n"), "twice"),
        (format!("{START}\n"), "end marker is missing"),
        (format!("{START}\n<!-- END GENERATED: native-surfaces -->\n"), "mixed"),
    ] {
        tree.write(VIEW, &text).run(&["generate"]).exits(1).says(fault);
        expect(&tree, 1, &["error view-markers"]);
        assert_eq!(tree.read(VIEW), text);
    }
}

#[test]
fn a_view_by_the_python_tool_is_in_sync_and_keeps_its_wording() {
    let first = ruled(&[("reason", json!("Takes <path>.\nAnd more.")), ("budget_caveat", json!(true))]);
    let tree = generated(std::slice::from_ref(&first));
    let ours = tree.read(VIEW);
    let caveat = ours.lines().find(|line| line.contains("Budget caveat")).unwrap();
    let theirs = ours
        .replace(caveat, "- **Budget caveat:** Their caveat.")
        .replace("No rulings in this lane.", "_Their placeholder._")
        .replace("Nothing has been dismissed.", "_Their other one._")
        .replace("Takes \\<path\\>. And more.", "Takes <path>.\nAnd more.");
    tree.write(VIEW, &theirs).run(&["generate", "--check"]).exits(0);

    let second = with(row("zip", "shears"), &[("budget_caveat", json!(true))]);
    tree.write_json(STORE, &store(&[first, second], &[])).run(&["generate"]).exits(0);
    let view = tree.read(VIEW);
    assert_eq!(view.matches("Their caveat.").count(), 2);
    assert!(
        ["_Their placeholder._", "_Their other one._", "Takes <path>.\n"].iter().all(|it| view.contains(it))
    );
}

#[test]
fn no_text_in_a_ruling_can_break_the_view() {
    let hostile = format!(
        "{END} `{START}` \u{1b}[2J\r## Dismissed\n[x](http://example.com) <!-- BEGIN GENERATED: native-surfaces. -->"
    );
    let rows = [with(row(END, "shears"), &[("reason", json!(hostile)), ("evidence", json!([hostile]))])];
    let tree = garden(&store(&rows, &[with(dismissal("tally", "shears"), &[("reason", json!(hostile))])]));
    tree.run(&["generate"]).exits(0);
    tree.run(&["generate", "--check"]).exits(0);
    let view = tree.read(VIEW);
    assert!(!view.contains(['\u{1b}', '\r']) && !view.contains("[x]("), "{view}");
}

/// The table that 0.1.0 and the Python tool put first, for `ruled` alone.
fn with_counts(view: &str) -> String {
    let lanes = view.lines().filter_map(|line| line.strip_prefix("## ")).filter(|&lane| lane != "Dismissed");
    let line = |lane| match lane {
        "Bundled skills" => format!("| {lane} | 1 | 1 | route 1 | complementary 1 |\n"),
        _ => format!("| {lane} | 0 | 0 | none | none |\n"),
    };
    let head = "## Summary\n\n| Lane | Rows | Baked | Integration | Verdicts |\n|---|---|---|---|---|";
    view.replace(START, &format!("{START}\n\n{head}\n{}", lanes.map(line).collect::<String>().trim_end()))
}

#[test]
fn counts_pass_while_they_are_right_and_go_with_the_next_change_unless_the_python_tool_wrote_them() {
    for is_pythons in [false, true] {
        let tree = generated(&[ruled(&[])]);
        let words = if is_pythons { "Their words on pairs" } else { "Pairs that a person ruled" };
        let view = with_counts(&tree.read(VIEW)).replace("Pairs that a person ruled", words);
        tree.write(VIEW, view.replace("| route 1 |", "| route 7 |")).run(&["generate", "--check"]).exits(1);
        tree.write(VIEW, &view).run(&["generate"]).exits(0).prints("in sync");

        tree.write_json(STORE, &store(&[ruled(&[]), row("zip", "shears")], &[])).run(&["generate"]).exits(0);
        let counts = "| Bundled skills | 2 | 1 | route 2 | complementary 1, defer 1 |";
        assert_eq!(tree.read(VIEW).contains(counts), is_pythons);
        assert_eq!(tree.read(VIEW).contains("## Summary"), is_pythons);
    }
}
