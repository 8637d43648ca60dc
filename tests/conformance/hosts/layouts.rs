//! Seeded repositories, installed by the real installer.

use fastrand::Rng;
use serde_json::json;

use super::{assert_no_seed_differs, differences, pick, predicted};
use crate::support::{Tree, skill_text};

const INSIDE: [&str; 9] =
    ["a", "a", "B", "a-b", "examples", ".hidden", "node_modules", "__pycache__", "dist"];
const SHARED_NAMES: [&str; 6] = ["twin", "twin", "My Tool", "My-Tool", "ns:x", "ns-x"];

/// Skills up to eight folders below `base`, some inside others and some of one name.
pub fn scatter(tree: &Tree, rng: &mut Rng, base: &str, count: usize) {
    for _ in 0..count {
        let mut folder = format!("{base}/{}", pick(rng, &["one", "two", "Three", "four-4", "group"]));
        for _ in 0..pick(rng, &[0, 0, 0, 1, 1, 2, 4, 5, 6, 7]) {
            folder = format!("{folder}/{}", pick(rng, &INSIDE));
        }
        let name =
            if rng.u8(..4) == 0 { pick(rng, &SHARED_NAMES).to_owned() } else { format!("s{}", rng.u32(..)) };
        tree.write(format!("{folder}/SKILL.md"), skill_text(&name, &format!("Lies in {folder}.")));
    }
}

pub fn add_links(tree: &Tree, rng: &mut Rng, base: &str) {
    let (shelf, number) = (tree.path("shelf/books"), rng.u32(..));
    for (link, target) in
        [("one/linked", format!("folder{number}")), ("two/file/SKILL.md", format!("file{number}/SKILL.md"))]
    {
        let link = tree.path(base).join(link);
        if rng.bool() && !link.exists() {
            let name = target.trim_end_matches("/SKILL.md");
            tree.write(shelf.join(name).join("SKILL.md"), skill_text(name, "Is linked."));
            tree.link(&link, pathdiff::diff_paths(shelf.join(target), link.parent().unwrap()).unwrap());
        }
    }
}

#[test]
fn random_layouts_load_as_predicted() {
    let mut outcomes = String::new();
    assert_no_seed_differs(8, |tree, rng| {
        tree.write("skills/sure/SKILL.md", skill_text("sure", "Is always offered."));
        scatter(tree, rng, "skills", 40);
        add_links(tree, rng, "skills");
        let manifest = pick(rng, &[".claude-plugin", ".codex-plugin", ".cursor-plugin", ".plugin"]);
        let says = if rng.bool() { json!({ "name": "kit" }) } else { json!({}) };
        tree.write_json(
            format!("skills/{}/{manifest}/plugin.json", pick(rng, &["one", "two/a", "group"])),
            &says,
        );
        if rng.u8(..5) == 0 {
            tree.write("SKILL.md", skill_text("everything", "Holds the others."));
        }
        tree.commit();
        outcomes += &predicted(tree).to_string();
        differences(tree)
    });
    for outcome in ["\"neither\"", "\"varies\"", "\"kit:"] {
        assert!(outcomes.contains(outcome), "no layout had {outcome}");
    }
}

#[test]
fn codex_stops_searching_where_it_is_predicted_to() {
    for (skills, files) in [(700, 0), (300, 80)] {
        let tree = Tree::new();
        for number in 0..skills {
            tree.write(format!("skills/s{number}/SKILL.md"), skill_text(&format!("s{number}"), "Outer."));
            tree.write(format!("skills/s{number}/a/b/SKILL.md"), skill_text(&format!("n{number}"), "Inner."));
            (0..files).for_each(|file| _ = tree.write(format!("skills/s{number}/f{file}"), ""));
        }
        let (ours, user) = (predicted(&tree), super::User::in_empty_project(&tree, "project"));
        user.add_skills(&["--agent", "codex"]);
        assert_eq!(ours["codex"]["cut_short"], true);
        assert_eq!(super::difference("codex", &ours["codex"], &user.names("codex")), None);
    }
}
