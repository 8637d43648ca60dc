//! Baking never changes a score or a finding, whatever the skills look like and whoever chose the words.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::garden::*;
use crate::support::{STORE, Tree};
use crate::templates::TEMPLATES;

const NATIVES: [&str; 3] = ["prune", "mulch", "tally"];
const SKILLS: [(&str, &str); 6] = [
    ("garden", "hedge"),
    ("garden", "prune"),
    ("garden", "beds"),
    ("park", "lawn"),
    ("park", "plan"),
    ("park", "review"),
];
const WORDS: &str =
    "trim dead branches cover the soil count things hedge lawn beds review plan session skill reasons";

/// All that the audits make of the skills, were there no rulings. Baking may move lines and lengthen descriptions.
pub fn of(tree: &Tree, scorer: &str) -> Value {
    fn without_text(value: &mut Value) {
        match value {
            Value::Object(map) => {
                map.retain(|key, _| {
                    !["line", "description", "fingerprints", "component_fingerprint"].contains(&key.as_str())
                });
                map.values_mut().for_each(without_text);
            }
            Value::Array(items) => items.iter_mut().for_each(without_text),
            _ => {}
        }
    }
    let run = |line: &str| tree.run(&line.split(' ').chain(["--repo", "."]).collect::<Vec<_>>()).json();
    let detected = run(&format!("detect --scorer {scorer} --threshold 0.01 --top-k 50 --store none.json"));
    let scores = detected["candidates"].as_array().unwrap().iter();
    let scores: Vec<Value> =
        scores.map(|it| json!([it["native"]["name"], it["component"]["skill"], it["score"]])).collect();
    assert!(scores.iter().any(|it| it[2].is_f64()), "{detected}");
    let mut all = json!([
        scores,
        run(&format!("collisions --json --scorer {scorer} --overlap 0.2")),
        run(&format!("synergy --json --all --scorer {scorer}")),
        run("distribution --json")["findings"],
    ]);
    without_text(&mut all);
    all
}

fn words(rng: &mut Rng, most: usize) -> String {
    let all: Vec<&str> = WORDS.split(' ').collect();
    Vec::from_iter((0..rng.usize(1..=most)).map(|_| all[rng.usize(..all.len())])).join(" ")
}

fn skill(rng: &mut Rng, name: &str) -> String {
    let most = if rng.bool() { 4 } else { 12 };
    let description = words(rng, most) + rng.choice(["", ".", "!", ". (kit)", " \"now.\""]).unwrap();
    let description = match rng.usize(..7) {
        0 => String::new(),
        1 | 2 => format!("description: |\n  {description}\n"),
        _ => format!("description: {description}\n"),
    };
    let (one, two) = (words(rng, 9), words(rng, 9));
    let body = match rng.usize(..5) {
        0 => format!("# Title\n\n## Steps\n\n{one}.\n"),
        1 => format!("# Title\n\n{one}.\n\n## Steps\n\nThen run /lawn to {two}.\n"),
        2 => format!("# Title\n\n- {one}\n- {two}"),
        3 => "# Title\n".to_owned(),
        _ => format!("# Title\n\n## Steps\n\n{one}\n\n```\nnever closed\n"),
    };
    format!("---\nname: {name}\n{description}---\n\n{body}")
        .replace('\n', rng.choice(["\n", "\n", "\r\n"]).unwrap())
}

#[test]
fn no_ruling_moves_a_score_or_raises_a_finding() {
    let seeds = std::env::var("SKILLVET_SEEDS").map_or(6, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        let (tree, rng) = (garden(), &mut Rng::with_seed(seed));
        for (plugin, name) in SKILLS {
            tree.write(format!("plugins/{plugin}/skills/{name}/SKILL.md"), skill(rng, name));
        }
        // Copies that no ruling is about, in another plugin and for another agent.
        tree.write("plugins/park/skills/hedge/SKILL.md", tree.read(SKILL));
        tree.write(".agents/skills/beds/SKILL.md", tree.read("plugins/garden/skills/beds/SKILL.md"));
        tree.write_json("plugins/park/.claude-plugin/plugin.json", &json!({ "name": "park" }));
        tree.write(CONFIG, if seed % 2 == 0 { "" } else { TEMPLATES });
        let before = of(&tree, "lexical");

        for (plugin, name) in SKILLS {
            let natives = NATIVES.into_iter().filter(|_| rng.u8(..3) > 0).flat_map(|it| ["--native", it]);
            let mut more: Vec<&str> = natives.chain(["--native", "prune"]).skip(1).collect();
            let split = [format!("what /review and `lawn` {}", words(rng, 5)), words(rng, 5)];
            if rng.u8(..4) > 0 {
                more.extend(["--theirs", &split[0], "--ours", &split[1]]);
            }
            if more[0] == "prune" && !more.contains(&"mulch") && !more.contains(&"tally") {
                more.extend(["--integration", "wrap"]);
            }
            let verdict = rng.choice(["prefer-native", "prefer-ours", "complementary"]).unwrap();
            try_rule(&tree, more[0], &format!("{plugin}:{name}"), verdict, &more[1..]).exits(0);
        }
        assert_eq!(of(&tree, "lexical"), before, "seed {seed}, after ruling");
        ["garden", "park"].iter().for_each(|plugin| _ = tree.run(&["apply", plugin, "--yes"]).exits(0));
        assert!(tree.read(STORE).contains("\"description_phrase\": true"));
        assert_eq!(of(&tree, "lexical"), before, "seed {seed}, after apply");
    }
}
