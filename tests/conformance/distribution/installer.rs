//! Seeded random repositories, and what the real installer offers for each.

use fastrand::Rng;
use serde_json::{Value, json};

use super::{names, pick, predicted, really_offered};
use crate::support::Tree;

const LAYOUTS: u64 = 60;
#[rustfmt::skip]
const PLACES: [&str; 16] = [
    "skills", "skills", "skills/.curated", ".claude/skills", ".agents/skills", ".posit/assistant/skills",
    ".cursor/skills", "plugins/p", "plugins/p/skills", "plugins/q/skills", "plugins/plugins/p/skills", "lib",
    "plugins/p/lib", "docs", "node_modules", "a",
];
const FOLDERS: [&str; 9] = ["a", "a", "b", "B", "a-b", "_u", "dist", "skills", "my_tool"];
const PATHS: [&str; 9] = [
    "./lib/a",
    "./lib/a/b",
    "./lib/",
    "lib/b",
    "./",
    "./skills/a/b",
    "./../q/skills/a",
    "./dist/a",
    "./../../../x",
];

fn skill_text(rng: &mut Rng, number: usize) -> String {
    let name = if rng.u8(..4) == 0 {
        pick(rng, &["twin", "My Tool", "\" twin \""]).to_owned()
    } else {
        format!("s{number}")
    };
    let flaw = match rng.u8(..12) {
        0 => "hint: a: b\n",
        1 => "metadata:\n  internal: true\n",
        _ => "",
    };
    format!("---\nname: {name}\ndescription: Number {number}\n{flaw}---\n")
}

fn listed_skills(rng: &mut Rng) -> Value {
    match rng.u8(..8) {
        0 => json!(pick(rng, &PATHS)),
        1 => json!([pick(rng, &PATHS), 7]),
        2..5 => json!([pick(rng, &PATHS), pick(rng, &PATHS)]),
        _ => json!([]),
    }
}

fn add_manifests(tree: &Tree, rng: &mut Rng) {
    let entry = |rng: &mut Rng| {
        let source = pick(rng, &["./plugins/p", "./plugins/p", "./plugins/q", "./", "./p", ".", "p"]);
        if rng.u8(..15) == 0 {
            json!(null)
        } else {
            json!({ "name": "p", "source": source, "skills": listed_skills(rng) })
        }
    };
    if rng.u8(..3) > 0 {
        let mut listing = json!({ "plugins": [entry(rng), entry(rng), entry(rng)] });
        if rng.u8(..4) == 0 {
            listing["metadata"] = json!({ "pluginRoot": pick(rng, &["./plugins", "./plugins", "plugins"]) });
        }
        let mark = if rng.u8(..12) == 0 { "\u{feff}" } else { "" };
        tree.write(".claude-plugin/marketplace.json", format!("{mark}{listing}"));
    }
    if rng.u8(..3) == 0 {
        tree.write_json(
            ".claude-plugin/plugin.json",
            &json!({ "name": "root", "skills": listed_skills(rng) }),
        );
    }
    if rng.u8(..3) == 0 {
        tree.write_json(
            "skills-lock.json",
            &json!({ "version": rng.u8(..3), "skills": { "my-tool": {}, "a": {} } }),
        );
    }
}

fn layout(seed: u64) -> Tree {
    let (tree, mut rng) = (Tree::new(), Rng::with_seed(seed));
    // Few places make for the layouts in which the fallback runs.
    let places: Vec<&str> = (0..rng.usize(1..8)).map(|_| pick(&mut rng, &PLACES)).collect();
    for number in 0..rng.usize(3..25) {
        let mut folder = pick(&mut rng, &places).to_owned();
        for _ in 0..*rng.choice(&[0, 1, 1, 1, 2, 2, 3, 4]).unwrap() {
            folder = format!("{folder}/{}", pick(&mut rng, &FOLDERS));
        }
        tree.write(format!("{folder}/SKILL.md"), skill_text(&mut rng, number));
    }
    if rng.u8(..8) == 0 {
        tree.write("SKILL.md", skill_text(&mut rng, 99));
    }
    add_manifests(&tree, &mut rng);
    #[cfg(unix)]
    for (link, target) in [
        (".codex/skills", "../lib"),
        ("skills/link", "../lib/a"),
        ("skills/file/SKILL.md", "../../docs/a/SKILL.md"),
        ("p", "plugins/q"),
    ] {
        if rng.u8(..4) == 0 {
            tree.link(link, target);
        }
    }
    tree
}

#[test]
fn random_layouts_offer_what_the_real_installer_offers() {
    let mut modes_differ = 0;
    for seed in 0..LAYOUTS {
        let tree = layout(seed);
        let ours = predicted(&tree);
        let [default, full] = [&[][..], &["--full-depth"]].map(|flags| really_offered(&tree, flags));
        assert_eq!(names(&ours["cli"]["offered"]), default, "seed {seed}");
        assert_eq!(names(&ours["cli"]["offered_full_depth"]), full, "seed {seed}, --full-depth");
        modes_differ += u64::from(default != full);
    }
    assert!(modes_differ > LAYOUTS / 3, "only {modes_differ} layouts hide a skill");
}
