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
        ("Create `<root>/orders/today.md`.", "Read everything in `orders/`."),
        ("Outputs:\n\n- `ORDER.md`", "Generate a bill from `ORDER.md`."),
        ("```bash\nbrew > order.csv\n```", "`order.csv` is read at the start."),
    ] {
        assert_eq!(pairs(&report_for(write, read)), ["★★★ tea:brew cups:pour"], "{write}");
    }
}

#[test]
fn files_that_every_project_or_skill_has_are_no_evidence() {
    for path in [
        "README.md",
        "package.json",
        "CLAUDE.md",
        "src/",
        "references/guide.md",
        "SKILL_more.md",
        "state.json",
    ] {
        for second in ["Read", "Update"] {
            let report = report_for(&format!("Write `{path}` now."), &format!("{second} `{path}`."));
            assert_eq!(pairs(&report), NONE, "{second} {path}");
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
