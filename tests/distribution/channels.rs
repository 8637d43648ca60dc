//! A finding counts only where the repository ships through its channel.

use serde_json::{Value, json};

use crate::fixture::{audit, defects, marketplace, only_defect, repository, skill};
use crate::support::{Tree, assert_fits_schema};

const BY_PLUGIN: &str = "Run `/plugin marketplace add tea/shop`.\r\n";

/// Two plugins with a skill of one name, which only the installer minds.
fn namesakes() -> Tree {
    let tree = Tree::new();
    tree.skill("kettle", "start", "Boils water.").skill("oven", "start", "Bakes bread.");
    let entry = |name: &str| json!({ "name": name, "source": format!("./plugins/{name}") });
    marketplace(&tree, json!([entry("kettle"), entry("oven")]));
    tree
}

fn only(tree: &Tree, rule: &str) -> Value {
    let mut found = audit(tree).findings(rule);
    assert_eq!(found.len(), 1, "{found:#?}");
    found.remove(0)
}

#[test]
fn the_line_that_a_report_gives_once_makes_notes_of_the_installers_findings() {
    let tree = namesakes();
    skill(&tree, ".claude/skills/release", "release", "Cuts a version.");
    assert_eq!(defects(&audit(&tree)), ["duplicate-name", "leaked-skill"]);
    let finding = only(&tree, "leaked-skill");
    assert_eq!(finding["channels"], json!(["installer"]));
    assert!(finding["fix"].as_str().unwrap().ends_with("`channels = [\"plugins\"]`"), "{finding}");
    tree.run(&["check", "--format", "github"]).prints("channels = [\"plugins\"]");

    for command in ["check", "distribution"] {
        tree.write(".skillvet.toml", "");
        let printed = tree.run(&[command]).exits(1).stdout;
        let lines: Vec<&str> = printed.lines().filter(|line| line.contains("channels =")).collect();
        assert_eq!(lines.len(), 1, "{printed}");
        tree.write(".skillvet.toml", lines[0]);
        assert!(!tree.run(&[command]).exits(0).prints("note[leaked-skill]").stdout.contains("channels ="));
    }
    let report = audit(&tree).json();
    assert_fits_schema("distribution", &report);
    assert_eq!((&report["channels"], &report["channels_named"]), (&json!(["plugins"]), &json!(true)));
}

#[test]
fn a_repository_with_no_plugin_is_told_to_name_copies() {
    let tree = repository(&["", "skills/brew"]);
    only_defect(&tree, "hidden-by-root", &["`channels = [\"copy\"]`"]);
    audit(tree.write(".skillvet.toml", "channels = [\"copy\"]")).exits(0);
}

#[test]
fn a_readme_that_offers_other_ways_excuses_a_layout_and_not_a_mistake() {
    let tree = namesakes();
    audit(tree.write("README.md", "# Tea\n\nIt says nothing of installing.\n")).exits(1);
    audit(tree.write("README.md", BY_PLUGIN)).exits(0);
    assert_eq!(only(&tree, "duplicate-name")["severity"], "note");
    tree.run(&["distribution"]).prints("plugins (to judge by the README)");
    skill(&tree, ".claude/skills/release", "release", "Cuts a version.");
    only_defect(&tree, "leaked-skill", &["`release`"]);
}

#[test]
fn any_page_on_installing_can_offer_the_installer_and_the_config_has_the_last_word() {
    for (page, offer) in [
        ("README.md", "/plugin install oven@shop, or npx skills\nadd tea/shop"),
        ("INSTALLATION.md", "npx -y skills@latest add tea/shop"),
        ("docs/install.md", "\u{feff}bunx skills add tea/shop"),
    ] {
        let tree = namesakes();
        audit(tree.write("README.md", BY_PLUGIN).write(page, offer)).exits(1);
        audit(tree.write(".skillvet.toml", "channels = [\"plugins\"]")).exits(0);
    }
    let tree = namesakes();
    tree.write("README.md", BY_PLUGIN).write(".skillvet.toml", "channels = [\"installer\", \"plugins\"]");
    assert!(!only_defect(&tree, "duplicate-name", &[])["fix"].as_str().unwrap().contains("channels ="));
}

#[test]
fn a_rules_severity_goes_before_the_readme_and_after_the_named_channels() {
    let tree = namesakes();
    let strict = "[severity]\nduplicate-name = \"error\"\n";
    audit(tree.write("README.md", BY_PLUGIN).write(".skillvet.toml", strict)).exits(1);
    audit(tree.write(".skillvet.toml", format!("channels = [\"plugins\"]\n{strict}"))).exits(0);
}

#[test]
fn a_repository_that_ships_only_by_the_installer_is_not_failed_for_its_plugins() {
    let tree = repository(&["skills/tea/green", "skills/brew"]);
    marketplace(&tree, json!([{ "name": "p", "source": "./" }, { "name": "gone", "source": "./gone" }]));
    assert_eq!(defects(&audit(&tree)), ["manifest-path", "too-deep"]);
    tree.write(".skillvet.toml", "channels = [\"installer\"]").run(&["check"]).exits(0);
    tree.write(".claude-plugin/marketplace.json", "{")
        .run(&["check"])
        .exits(0)
        .prints("note[marketplace-refused]");
    tree.write("skills/brew/SKILL.md", "---\ndescription: Has no name.\n---\n");
    only_defect(&tree, "rejected-frontmatter", &[]);
}

#[test]
fn what_costs_a_channel_in_use_stays_an_error() {
    let tree = namesakes();
    tree.write(".skillvet.toml", "channels = [\"plugins\"]").skill("grill", "sear", "Sears steak.");
    let entry = r#"{ "name": "grill", "source": "./plugins/grill" }"#;
    only_defect(&tree, "unsearched-folder", &["Nobody can install `plugins/grill`", entry]);
    let mut listing = tree.json(".claude-plugin/marketplace.json");
    listing["plugins"].as_array_mut().unwrap().push(serde_json::from_str(entry).unwrap());
    audit(tree.write_json(".claude-plugin/marketplace.json", &listing)).exits(0);

    tree.write("plugins/grill/skills/sear/SKILL.md", "No frontmatter.\n");
    only_defect(&tree, "rejected-frontmatter", &[]);

    skill(&tree, "plugins/grill/skills/sear", "sear", "Sears steak.");
    skill(&tree, "plugins/grill/skills/char", "sear", "Chars peppers.");
    only_defect(&tree, "duplicate-name", &["`sear`"]);

    let copied = repository(&["skills/brew"]);
    skill(&copied, "skills/brew-2", "brew", "Makes more tea.");
    only_defect(copied.write(".skillvet.toml", "channels = [\"copy\"]"), "duplicate-name", &[]);
}

#[test]
fn an_acceptance_outlasts_naming_the_channels() {
    let tree = namesakes();
    tree.run(&["init"]).exits(0);
    tree.run(&["accept", "--rule", "duplicate-name", "--name", "start", "--reason", "Meant."]).exits(0);
    let report = audit(tree.write(".skillvet.toml", "channels = [\"plugins\"]")).exits(0).json();
    assert_eq!((&report["accepted"][0]["name"], &report["findings"]), (&json!("start"), &json!([])));
}

#[test]
fn init_writes_the_key_above_the_tables_and_follows_it_at_once() {
    let tree = namesakes();
    tree.write(".skillvet.toml", "# Ours.\r\n[severity]\r\ncuration = \"off\"\r\n");
    tree.run(&["init", "--channels", "plugins,copy", "--backlog"]).exits(0);
    let expected = "channels = [\"plugins\", \"copy\"]\r\n# Ours.\r\n[severity]\r\ncuration = \"off\"\r\n";
    assert_eq!(tree.read(".skillvet.toml"), expected);
    assert!(!tree.read("docs/native-surfaces/records.json").contains("duplicate-name"));
    tree.run(&["init", "--channels", "post"]).exits(2);
}

#[test]
fn a_wrong_key_is_refused_with_what_to_write() {
    let tree = namesakes();
    for (written, advice) in [
        ("channels = [\"npx\"]", "no channel `npx`; write \"plugins\", \"installer\""),
        ("channels = \"plugins\"", "a list in brackets"),
        ("channels = []", "one or more"),
        ("channels = [1]", "a name in quotes"),
        ("[severity]\nchannels = [\"plugins\"]", "above the first [table]"),
    ] {
        tree.write(".skillvet.toml", written).run(&["check"]).exits(1).says(".skillvet.toml").says(advice);
    }
}

#[cfg(unix)]
#[test]
fn a_readme_outside_the_repository_says_nothing() {
    let tree = namesakes();
    tree.write(tree.home.join("notes.md"), BY_PLUGIN).link("README.md", tree.home.join("notes.md"));
    audit(&tree).exits(1);
}

#[test]
fn loose_yaml_with_no_name_was_not_written_for_the_installer() {
    let tree = repository(&["skills/brew"]);
    let stir = |fields: &str| {
        tree.write("skills/stir/SKILL.md", format!("---\n{fields}description: Stirs: soup.\n---\n"))
    };
    tree.write("README.md", BY_PLUGIN);
    assert_eq!(only(stir("name: stir\n"), "rejected-frontmatter")["severity"], "error");
    let finding = only(stir(""), "rejected-frontmatter");
    assert_eq!(finding["severity"], "note");
    assert!(finding["fix"].as_str().unwrap().contains("Add `name` too."), "{finding}");
}
