//! Keys that work over a whole store or queue, at three sizes.

use serde_json::{Value, json};

use crate::pty::{CTRL_R, ESC, Screen, TAB};
use crate::support::{PAIRS, STORE, Tree};
use crate::{milliseconds, row};

/// 50,000 rows are past the size limit of a store.
const SIZES: [usize; 3] = [200, 2_000, 20_000];
const SKILLS: usize = 5_000;
const PER_PLUGIN: usize = 20;
const NATIVES: [&str; 10] =
    ["batch", "claude-api", "code-review", "dataviz", "debug", "doctor", "loop", "run", "simplify", "verify"];
const DIFF: &str = "nothing is done yet";

/// Times in milliseconds.
#[derive(Default)]
struct Stopwatch {
    longest_silence: f64,
}

impl Stopwatch {
    /// Presses `key`, and returns the time until `outcome` shows.
    fn press(&mut self, screen: &mut Screen, key: &str, outcome: &str) -> f64 {
        let before = screen.is_idle().text();
        let silence =
            milliseconds(|| screen.press(key).until("any change", |screen| screen.text() != before));
        self.longest_silence = self.longest_silence.max(silence);
        silence + milliseconds(|| screen.sees(outcome))
    }
}

pub fn keys() {
    let (tree, mut stopwatch) = (Tree::new(), Stopwatch::default());
    for index in 0..SKILLS {
        tree.skill(
            &format!("pack{}", index / PER_PLUGIN),
            &format!("bed-{index}"),
            &format!("Tends bed {index}."),
        );
    }
    tree.write(".skillvet.toml", "threshold = 0.999\n").run(&["init"]).exits(0);
    let rule = ["rule", "--native", "simplify", "--component", "pack0:bed-0", "--verdict", "defer"];
    tree.run(&[&rule[..], &["--reason", "Too new.", "--trigger", "a release changes it"]].concat()).exits(0);
    let model = tree.json(STORE)["rows"][0].take();

    let reverify = SIZES.map(|size| {
        let mut screen = open(&tree, copies(&model, size), Vec::new());
        for (key, outcome) in [
            (TAB, "by name"),
            ("S", "by verdict"),
            ("/", "keep"),
            ("7", "hidden"),
            (ESC, "quit"),
            ("*", "marked"),
        ] {
            stopwatch.press(&mut screen, key, outcome);
        }
        let time = stopwatch.press(&mut screen, "v", DIFF);
        // The commit, undo and redo are of one row in a large store.
        screen.press(ESC).sees("marked").press(ESC).lacks("marked");
        let keys =
            [("v", DIFF), ("y", "undoes it"), ("u", "Undone"), (CTRL_R, "Redone"), ("R", "Read again")];
        for (key, outcome) in keys {
            stopwatch.press(&mut screen, key, outcome);
        }
        time
    });
    growth("Re-verifying", reverify);

    let seed = json!({ "native": { "class": "bundled-skill" } });
    let dismiss = SIZES.map(|size| {
        let mut screen = open(&tree, Vec::new(), copies(&seed, size));
        let keys = [("*", "marked"), ("d", "why is it no overlap"), ("1", DIFF)];
        keys.into_iter().map(|(key, outcome)| stopwatch.press(&mut screen, key, outcome)).sum()
    });
    growth("Dismissing", dismiss);

    let time = stopwatch.longest_silence;
    let work = "Longest time from a key to its frame or to progress, over those keys, tabs, sort, filter, undo and reload";
    row(work, &format!("{time:.0} ms"), "under 100 ms", time < 100.0);
}

fn growth(doing: &str, [small, medium, large]: [f64; 3]) {
    let (first, second) = (medium / small, large / medium);
    row(
        &format!("{doing} 200, 2,000 and 20,000 pairs at once, from the key to the diff"),
        &format!("{small:.0}, {medium:.0} and {large:.0} ms: {first:.1} and {second:.1} times"),
        "at most 13 times",
        first.max(second) <= 13.0,
    );
}

/// `model` for this many different pairs.
fn copies(model: &Value, count: usize) -> Vec<Value> {
    let copy = |index: usize| {
        let (mut copy, skill) = (model.clone(), index % SKILLS);
        copy["native"]["name"] = NATIVES[index / SKILLS].into();
        copy["component"] = json!({ "plugin": format!("pack{}", skill / PER_PLUGIN), "skill": format!("bed-{skill}"), "kind": "skill" });
        copy.as_object_mut().unwrap().shift_remove("ruled_on");
        copy
    };
    (0..count).map(copy).collect()
}

fn open(tree: &Tree, rows: Vec<Value>, seeds: Vec<Value>) -> Screen {
    tree.write_json(PAIRS, &json!({ "schema": 1, "pairs": seeds }));
    tree.write_json(STORE, &json!({ "schema": 1, "rows": rows, "dismissals": [] }))
        .run(&["generate"])
        .exits(0);
    let mut screen = Screen::open(tree, &["review", "--scorer", "lexical"]);
    screen.sees(" to go");
    screen
}
