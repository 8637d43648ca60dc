//! What `disable` and `enable` say will happen, against what real Claude Code then does.

use std::fs::{self, File};
use std::path::Path;

use serde_json::{Value, json};

use crate::collisions::add_marketplace;
use crate::marks::{MARK, typed};
use crate::outside;
use crate::support::{Run, Tree, skill_text};

const DESCRIPTION: &str = "Does one small job, which takes a good many more words to describe than to name.";
/// A name alone takes fewer tokens than this, and any description in these tests more.
const NAME_TOKENS: u64 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Offer {
    Described,
    NameOnly,
    UserOnly,
    Nothing,
}

/// What Claude Code, started in `folder`, offers of each of `names`.
fn offers<const N: usize>(tree: &Tree, folder: &str, names: [&str; N]) -> [Offer; N] {
    let ask = |subtype| json!({ "type": "control_request", "request_id": subtype, "request": { "subtype": subtype } });
    let input = tree.top.join("questions.jsonl");
    fs::write(&input, format!("{}\n{}\n", ask("initialize"), ask("get_context_usage"))).unwrap();
    let flags =
        "-p --input-format stream-json --output-format stream-json --verbose --no-session-persistence";
    let mut claude = outside::offline(tree, &outside::path("CLAUDE"), &Vec::from_iter(flags.split(' ')));
    let run = Run::of(claude.current_dir(tree.path(folder)).stdin(File::open(input).unwrap()));
    let lines: Vec<Value> = run.stdout.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
    let list = |pointer| {
        let found = lines.iter().find_map(|line| line["response"]["response"].pointer(pointer)?.as_array());
        found.unwrap_or_else(|| panic!("no {pointer}{run}"))
    };
    names.map(|name| {
        let is_typed = list("/commands").iter().any(|one| one["name"] == name);
        let listed = list("/skills/skillFrontmatter").iter().find(|one| one["name"] == name);
        match (is_typed, listed.and_then(|one| one["tokens"].as_u64())) {
            (true, Some(NAME_TOKENS..)) => Offer::Described,
            (true, Some(_)) => Offer::NameOnly,
            (true, None) => Offer::UserOnly,
            (false, None) => Offer::Nothing,
            (false, Some(_)) => panic!("{name} is listed and cannot be typed"),
        }
    })
}

fn switch(tree: &Tree, folder: &str, line: &str) -> Run {
    let words = Vec::from_iter(line.split_whitespace().chain(["--yes"]));
    Run::of(tree.command(&words).current_dir(tree.path(folder))).exits(0)
}

fn skill(tree: &Tree, base: &Path, folder: &str, name: &str) {
    tree.write(base.join("skills").join(folder).join("SKILL.md"), skill_text(name, DESCRIPTION));
}

#[test]
fn each_setting_has_its_effect_on_every_kind_of_skill() {
    let tree = Tree::new();
    let [personal, project] = [&tree.home, &tree.repo].map(|base| base.join(".claude"));
    skill(&tree, &personal, "tidy", "tidy");
    skill(&tree, &personal, "folder", "front");
    skill(&tree, &personal, "bystander", "bystander");
    skill(&tree, &project, "deploy", "deploy");
    // One key reaches these two and the bundled skill that they hide.
    skill(&tree, &personal, "loop", "loop");
    skill(&tree, &project, "loop", "loop");
    tree.write(personal.join("commands/git/sync.md"), format!("---\ndescription: {DESCRIPTION}\n---\nGo.\n"));
    let meta = json!({ "name": "flow", "description": DESCRIPTION });
    tree.write(personal.join("workflows/flow.js"), format!("export const meta = {meta}\n"));
    tree.write("web/src/main.js", "").commit();

    let names = [
        "tidy",
        "front",
        "deploy",
        "loop",
        "git:sync",
        "flow",
        "simplify",
        "init",
        "security-review",
        "bystander",
    ];
    assert_eq!(offers(&tree, "web/src", names), [Offer::Described; 10]);
    for (line, offer) in [
        ("disable", Offer::Nothing),
        ("disable --name-only", Offer::NameOnly),
        ("disable --user-only", Offer::UserOnly),
        ("enable", Offer::Described),
    ] {
        names[..9].iter().for_each(|name| _ = switch(&tree, "web/src", &format!("{line} {name}")));
        let expected = names.map(|name| if name == "bystander" { Offer::Described } else { offer });
        assert_eq!(offers(&tree, "web/src", names), expected, "{line}");
        assert_eq!(offers(&tree, "", names), expected, "{line}, from the top");
    }
    assert_eq!(tree.git(&["status", "--porcelain"]), "");
}

#[test]
fn built_ins_that_are_only_typed_have_a_switch_if_they_are_prompts() {
    let tree = Tree::new();
    let names = ["insights", "team-onboarding", "deep-research", "compact"];
    assert_eq!(offers(&tree, "", names), [Offer::UserOnly; 4]);
    tree.run(&["disable", "compact", "--yes"]).exits(2);
    tree.write_json(".claude/settings.json", &json!({ "skillOverrides": { "compact": "off" } }));
    names[..3].iter().for_each(|name| _ = switch(&tree, "", &format!("disable {name}")));
    assert_eq!(offers(&tree, "", names), [Offer::Nothing, Offer::Nothing, Offer::Nothing, Offer::UserOnly]);
}

#[test]
fn a_skill_that_is_off_keeps_its_spellings() {
    let tree = Tree::new();
    let personal = tree.home.join(".claude");
    for (folder, name) in [("usage", "usage"), ("review", "review"), ("folder", "front"), ("mine", "theirs")]
    {
        skill(&tree, &personal, folder, name);
    }
    tree.write(
        personal.join("skills/theirs/SKILL.md"),
        format!("---\ndescription: Theirs.\n---\nbody-{MARK}1\n"),
    );
    for name in ["usage", "review", "front"] {
        switch(&tree, "", &format!("disable {name}")).prints(&format!("`/{name}` then runs nothing"));
        outside::claude(&tree, &["-p", &format!("/{name}")]).prints("disabled via skillOverrides");
    }
    skill(&tree, &personal, "again", "proactive");
    switch(&tree, "", "disable again")
        .prints("`/proactive` then runs nothing, not even the bundled skill `/loop`");
    outside::claude(&tree, &["-p", "/proactive"]).prints("disabled via skillOverrides");
    switch(&tree, "", "disable mine").prints("`/theirs` still runs the personal skill `theirs`");
    assert_eq!(typed(&tree, "theirs"), Some(format!("{MARK}1")));
}

#[test]
fn a_plugin_goes_and_comes_with_those_that_need_it() {
    let tree = Tree::new();
    let shop = tree.commit().top.join("shop");
    for (name, needs) in [("base", json!([])), ("top", json!(["base"])), ("team", json!([]))] {
        let manifest = json!({ "name": name, "version": "1.0.0", "dependencies": needs });
        tree.write_json(shop.join(name).join(".claude-plugin/plugin.json"), &manifest);
        skill(&tree, &shop.join(name), "sweep", "sweep");
    }
    add_marketplace(&tree, &shop, &["base", "top", "team"]);
    for (id, scope) in [("base@shop", "user"), ("top@shop", "user"), ("team@shop", "project")] {
        outside::claude(&tree, &["plugin", "install", id, "--scope", scope]).exits(0);
    }
    let kit = tree.home.join(".claude/skills/kit");
    tree.write_json(kit.join(".claude-plugin/plugin.json"), &json!({ "name": "kit" }));
    skill(&tree, &kit, "sweep", "sweep");
    let names = ["base:sweep", "top:sweep", "team:sweep", "kit:sweep"];
    let settings = || (tree.read(tree.home.join(".claude/settings.json")), tree.files());
    let before = settings();
    assert_eq!(offers(&tree, "", names), [Offer::Described; 4]);

    switch(&tree, "", "disable base").prints("`top@shop` needs it, and goes too");
    switch(&tree, "", "disable team").prints("settings.local.json");
    switch(&tree, "", "disable kit").prints("kit:sweep");
    assert_eq!(offers(&tree, "", names), [Offer::Nothing; 4]);

    ["base", "team", "kit"].iter().for_each(|name| _ = switch(&tree, "", &format!("enable {name}")));
    assert_eq!(settings(), before);
    assert_eq!(offers(&tree, "", names), [Offer::Described; 4]);
}

#[test]
fn a_project_inside_a_repository_of_dotfiles_has_its_own_local_settings() {
    let tree = Tree::new();
    tree.git(&["init", "--quiet", tree.home.to_str().unwrap()]);
    skill(&tree, &tree.home.join("notes/.claude"), "jot", "jot");
    assert_eq!(offers(&tree, "../home/notes", ["jot"]), [Offer::Described]);
    switch(&tree, "../home/notes", "disable jot");
    assert_eq!(offers(&tree, "../home/notes", ["jot"]), [Offer::Nothing]);
}

#[test]
fn the_deny_rule_that_a_refusal_names_hides_a_built_in_agent() {
    let tree = Tree::new();
    let is_offered = || {
        let transcripts = tree.home.join(".claude/projects");
        let _ = fs::remove_dir_all(&transcripts);
        outside::claude(&tree, &["-p", "Hello"]);
        let mut files = walkdir::WalkDir::new(transcripts).into_iter().flatten();
        files.any(|file| fs::read_to_string(file.path()).is_ok_and(|text| text.contains("- Explore:")))
    };
    assert!(is_offered());
    tree.run(&["disable", "Explore"]).exits(2).says("`Agent(Explore)` to `permissions.deny`");
    tree.write_json(".claude/settings.json", &json!({ "permissions": { "deny": ["Agent(Explore)"] } }));
    assert!(!is_offered());
}
