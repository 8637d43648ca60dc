use crate::harness::*;
use crate::shipping::repository;
use crate::support::{Tree, skill_text};

/// `check` leaves some of these to the distribution audit.
const AUDIT: &str = "detect";
const BAD: &str = "skills/pour/SKILL.md";
const CONFIG: &str = ".skillvet.toml";

fn with_file(path: &str, content: impl AsRef<[u8]>) -> Tree {
    changed(repository(&["skills/brew"]), |tree| tree.write(path, content))
}

fn pour() -> String {
    skill_text("pour", "Fill mugs.")
}

cases!(
    #[rule = "unreadable-file"]
    fn a_manifest_is_repaired(rule: Rule) {
        let manifest = ".claude-plugin/plugin.json";
        rule.found(with_file(manifest, r#"{ "name": "x", }"#), AUDIT)
            .replace("Repair it", manifest, ", }", " }")
            .works();
    }

    #[rule = "unreadable-file"]
    fn an_unreadable_file_is_ignored(rule: Rule) {
        rule.found(changed(repository(&["skills/brew"]), |tree| tree.link(BAD, "SKILL.md")), AUDIT)
            .write("add it to `ignore` in .skillvet.toml", CONFIG, &format!("ignore = ['{BAD}']"))
            .works();
    }

    #[rule = "unreadable-file"]
    fn an_unreadable_file_on_a_machine_is_removed(rule: Rule) {
        let file = "../home/.claude/settings.json";
        rule.found(with_file(file, "{,}"), MACHINE).delete("remove it", file).works();
    }

    #[rule = "outside-repository"]
    fn linked_files_are_copied_in(rule: Rule) {
        let tree =
            changed(with_file("../pour/SKILL.md", pour()), |tree| tree.link("skills/pour", "../../pour"));
        rule.found(tree, AUDIT)
            .delete("Copy the files", "skills/pour")
            .write("into the repository", BAD, &pour())
            .works();
    }

    #[rule = "file-encoding"]
    fn utf16_is_saved_as_utf8(rule: Rule) {
        let bytes = Vec::from_iter(format!("\u{feff}{}", pour()).encode_utf16().flat_map(u16::to_le_bytes));
        rule.found(with_file(BAD, bytes), AUDIT).write("as UTF-8", BAD, &pour()).works();
    }

    #[rule = "file-encoding"]
    fn bare_carriage_returns_become_crlf(rule: Rule) {
        rule.found(with_file(BAD, pour().replace('\n', "\r")), AUDIT)
            .replace("CRLF", BAD, "\r", "\r\n")
            .works();
    }

    #[rule = "conflict-markers"]
    fn one_side_of_a_conflict_is_kept(rule: Rule) {
        let conflict = "<<<<<<< HEAD\nSlowly.\n=======\nQuickly.\n>>>>>>> other\n";
        rule.found(with_file(BAD, pour() + conflict), AUDIT)
            .replace("delete the marker lines", BAD, conflict, "Slowly.\n")
            .works();
    }

    #[rule = "no-components"]
    fn too_wide_an_ignore_is_taken_back(rule: Rule) {
        rule.found(with_file(CONFIG, "ignore = ['skills']"), AUDIT)
            .write("`ignore` in .skillvet.toml", CONFIG, "")
            .works();
    }
);
