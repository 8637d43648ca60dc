//! Keys that work over a whole store or queue, at three sizes.

use serde_json::{Value, json};

use crate::pty::Screen;
use crate::row;
use crate::stopwatch::{DIFF, Stopwatch};
use crate::support::{PAIRS, STORE, Tree};

/// 50,000 rows are past the size limit of a store.
const SIZES: [usize; 3] = [200, 2_000, 20_000];
const SKILLS: usize = 5_000;
const PER_PLUGIN: usize = 20;
const NATIVES: [&str; 10] =
    ["batch", "claude-api", "code-review", "dataviz", "debug", "doctor", "loop", "run", "simplify", "verify"];

pub fn keys() {
    let (tree, mut presses) = (Tree::new(), Vec::new());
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
        let mut watch = open(&tree, copies(&model, size), Vec::new());
        watch.until("next-tab", "by name").until("sort", "by verdict").until("filter", "keep").types("7");
        let time =
            watch.until("back", "quit").until("mark-all", "marked").until("reverify", DIFF).last_result();
        // The commit, undo and redo are of one row in a large store.
        watch.press("back").press("back").until("reverify", DIFF).until("yes", "undoes it");
        watch.until("undo", "Undone").until("redo", "Redone").until("reload", "Read again");
        presses.extend(watch.presses);
        time
    });
    growth("Re-verifying", reverify);

    let seed = json!({ "native": { "class": "bundled-skill" } });
    let dismiss = SIZES.map(|size| {
        let mut watch = open(&tree, Vec::new(), copies(&seed, size));
        watch.until("mark-all", "marked").until("dismiss", "why is it no overlap").picks('1', DIFF);
        let time = watch.presses.iter().map(|press| press.result).sum();
        presses.extend(watch.presses);
        time
    });
    growth("Dismissing", dismiss);

    let time = presses.iter().map(|press| press.frame).fold(0.0, f64::max);
    let work =
        "Longest time from a key to the next frame, over those keys, tabs, sort, filter, undo and reload";
    row(work, &format!("{time:.0} ms"));
}

fn growth(doing: &str, [small, medium, large]: [f64; 3]) {
    let (first, second) = (medium / small, large / medium);
    row(
        &format!("{doing} 200, 2,000 and 20,000 pairs at once, from the key to the diff"),
        &format!("{small:.0}, {medium:.0} and {large:.0} ms: {first:.1} and {second:.1} times"),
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

fn open(tree: &Tree, rows: Vec<Value>, seeds: Vec<Value>) -> Stopwatch {
    tree.write_json(PAIRS, &json!({ "schema": 1, "pairs": seeds }));
    tree.write_json(STORE, &json!({ "schema": 1, "rows": rows, "dismissals": [] }))
        .run(&["generate"])
        .exits(0);
    let mut screen = Screen::open(tree, &["review", "--scorer", "lexical"]);
    screen.sees(" to go").is_idle();
    Stopwatch::on(screen, "a large store")
}
