use crate::fixture::{Fixture, NONE, evidence, findings, pairs};
use crate::support::Tree;

fn report_for(first: &str, second: &str) -> serde_json::Value {
    let tree = Tree::new();
    tree.put("tea:brew", "Steep loose leaves.", first).put("cups:pour", "Fill mugs.", second);
    tree.scan_repository()
}

#[test]
fn a_file_written_by_one_and_read_by_the_other_cites_both() {
    let report = report_for("Write the order to `out/order.json`.", "Hello.\n\nRead ./out/order.json first.");
    assert_eq!(pairs(&report), ["★★★ tea:brew cups:pour"]);
    assert_eq!(
        evidence(&report),
        ["file plugins/tea/skills/brew/SKILL.md:5", "file plugins/cups/skills/pour/SKILL.md:7"]
    );
}

#[test]
fn the_same_place_is_known_however_it_is_written() {
    for (write, read) in [
        ("Save it as `docs/orders/YYYY-MM-DD-<table>.md`.", "Load the newest of `docs/orders/*.md`."),
        ("Create `.orders/today.md`.", "Read everything in `.orders/`."),
        ("Outputs:\n\n- `ORDER.md`", "Generate a bill from `ORDER.md`."),
        ("```bash\nbrew > till/order.csv\n```", "`till/order.csv` is read at the start."),
    ] {
        assert_eq!(pairs(&report_for(write, read)), ["★★★ tea:brew cups:pour"], "{write}");
    }
}

#[test]
fn common_files_bare_extensions_and_paths_under_a_variable_are_no_evidence() {
    for path in [
        "README.md",
        "package.json",
        "CLAUDE.md",
        "src/",
        "references/guide.md",
        "SKILL_more.md",
        "state.json",
        "report.md",
        ".md",
        "*.xlsx",
        "results/",
        "$BUNDLE/till/order.md",
        "{baseDir}/till/order.md",
        "<root>/till/order.md",
        "$(mktemp -d)/till/order.md",
        "manners/SKILL.md",
    ] {
        for second in ["Read", "Update"] {
            let report = report_for(&format!("Write `{path}` now."), &format!("{second} `{path}`."));
            assert_eq!((pairs(&report), findings(&report)), (vec![], vec![]), "{second} {path}");
        }
    }
}

#[test]
fn two_readers_and_a_forbidden_write_are_no_pair() {
    assert_eq!(pairs(&report_for("Read `menu.md` now.", "Read `menu.md`.")), NONE);
    assert_eq!(pairs(&report_for("Never write to `menu.md`.", "Read `menu.md`.")), NONE);
}

#[test]
fn two_writers_of_one_place_are_a_risk_with_a_way_out() {
    let report =
        report_for("Write `notes/order.md`. Then invoke `cups:pour`.", "Save it to `notes/order.md`.");
    assert_eq!(pairs(&report), ["⚠★ tea:brew cups:pour"]);
    assert_eq!(findings(&report), ["warning pair-shared-write cups:pour + tea:brew"]);
    assert!(report["pairs"][0]["avoid"][0].as_str().unwrap().contains("another path than `notes/order.md`"));
}

#[test]
fn a_noun_a_pointer_and_an_examples_output_name_are_no_write() {
    for first in [
        "All output passes the tasting (see `till/order.md`).",
        "The output format is that of `till/order.md`.",
        "Write neatly, as described in `till/order.md`.",
        "```bash\nbrew --output till/order.md\n```",
        "Run `brew -o till/order.md`.",
        "Save it somewhere, for example `till/order.md`.",
        "## Example\n\nWrite `till/order.md`.",
    ] {
        for second in ["Read `till/order.md`.", "Write `till/order.md`."] {
            let report = report_for(first, second);
            assert_eq!((pairs(&report), findings(&report)), (vec![], vec![]), "{first}");
        }
    }
}

#[test]
fn a_plugins_own_working_files_are_no_hand_over() {
    assert_eq!(pairs(&report_for("Write `order.md`.", "Keep it in `$RUN/order.md`. Read `order.md`.")), NONE);
    assert_eq!(pairs(&report_for("Write `order.md`.", "Create `order.md`. Later, read `order.md`.")), NONE);
}

#[test]
fn one_file_is_one_risk_however_many_write_it_and_no_pair() {
    let tree = Tree::new();
    for label in ["tea:brew", "cups:pour", "cake:bake"] {
        tree.put(label, label, "Write `till/order.md`.");
    }
    let report = tree.scan_repository();
    assert_eq!(findings(&report), ["warning pair-shared-write cake:bake + cups:pour + tea:brew"]);
    assert_eq!(pairs(&report), NONE);
}

#[test]
fn a_shared_file_is_a_note_unless_both_write_it_whole() {
    for second in
        ["Append a line to `order.md`.", "Read `order.md`. Then write `order.md`.", "Delete `order.md`."]
    {
        let found = findings(&report_for("Write `order.md`.", second));
        assert_eq!(found, ["note pair-shared-write cups:pour + tea:brew"], "{second}");
    }
    let in_one_folder = "Write `docs/orders/<date>.md`.";
    assert_eq!(findings(&report_for(in_one_folder, in_one_folder)), NONE);
}

#[test]
fn a_write_that_spares_what_is_there_overwrites_nothing() {
    for (body, severity) in [
        ("Create `docs/MENU.md`.", "warning"),
        ("Create `docs/MENU.md` if it does not exist.", "note"),
        ("Write a new entry at the end of `docs/MENU.md`.", "note"),
    ] {
        let tree = Tree::new();
        let report = tree.put("tea:brew", "Steep.", body).put("cups:pour", "Fill.", body).scan_repository();
        assert_eq!(
            findings(&report),
            [format!("{severity} pair-shared-write cups:pour + tea:brew")],
            "{body}"
        );
    }
}
