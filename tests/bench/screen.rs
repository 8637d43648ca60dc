//! The screen in a real pseudo-terminal. Each time includes reading the frame back.

use std::time::Duration;

use serde_json::{Value, json};

use crate::pty::{CTRL_S, Screen};
use crate::support::{STORE, Tree};
use crate::{milliseconds, percentile, row};

const RULINGS: usize = 5_000;
const CANDIDATES: usize = 10_000;
const KEYS: usize = 1_000;

pub fn first_frame(tree: &Tree) {
    let open = |_| {
        let mut screen = None;
        milliseconds(|| {
            screen.insert(Screen::open(tree, &["review", "--scorer", "lexical"])).sees(" 1/").process_id()
        })
    };
    let time = percentile((0..11).map(open).collect(), 0.5);
    row(
        "First frame with the queue in it, on `wshobson-agents`",
        &format!("{time:.0} ms"),
        "under 100 ms",
        time < 100.0,
    );
}

pub fn under_load(tree: &Tree) {
    fill_store(tree);
    // As a flag, the threshold would also be the gate's, whose every pair joins the queue.
    tree.write(tree.home.join(".config/skillvet/config.toml"), "threshold = 0.1\ntop_k = 55\n");
    let mut screen = Screen::open(tree, &["review", "--scorer", "lexical"]);
    let waiting = queue_length(screen.sees(" 1/").press("m").sees("by kind").is_idle());
    assert!(waiting >= CANDIDATES, "{waiting} candidates");
    screen.press("m").lacks("by kind").press("g").sees(" 1/").is_idle();

    let move_to = |at| {
        milliseconds(|| {
            screen.press("j").until("the cursor", |screen| screen.head().contains(&format!(" {at}/")))
        })
    };
    let time = percentile((2..2 + KEYS).map(move_to).collect(), 0.99);
    let work = "Key to frame, 99th percentile, with over 10,000 candidates and 5,000 rulings";
    row(work, &format!("{time:.1} ms"), "under 5 ms", time < 5.0);

    let before = cpu_ticks(&screen);
    std::thread::sleep(Duration::from_secs(2));
    let ticks = cpu_ticks(&screen) - before;
    row("CPU in two idle seconds", &format!("{} ms", ticks * 10), "none", ticks == 0);

    let rule = |_| {
        screen.is_idle().press("3A reason.").press(CTRL_S).sees("nothing is done yet");
        // The queue shows behind the preview, so only the preview's going says that the ruling is written.
        milliseconds(|| {
            screen.press("y").lacks("nothing is done yet").sees("undoes it");
        })
    };
    let time = percentile((0..11).map(rule).collect(), 0.5);
    screen.is_idle().sees("undoes it");
    row(
        "Committing one ruling to that store, from `y` to the next frame",
        &format!("{time:.0} ms"),
        "under 100 ms",
        time < 100.0,
    );
}

fn queue_length(screen: &Screen) -> usize {
    let head = screen.head();
    let count = head.split_whitespace().skip_while(|&word| word != "Queue").nth(1);
    count.and_then(|count| count.replace(',', "").parse().ok()).unwrap_or(usize::MAX)
}

fn cpu_ticks(screen: &Screen) -> u64 {
    let stat = std::fs::read_to_string(format!("/proc/{}/stat", screen.process_id())).unwrap();
    stat.split_whitespace().skip(13).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum()
}

/// One real row and one real dismissal, then copies of them for other components.
fn fill_store(tree: &Tree) {
    let found =
        tree.run(&["detect", "--scorer", "lexical", "--threshold", "0", "--top-k", "25"]).exits(0).json();
    let candidates = &found["candidates"].as_array().unwrap()[..RULINGS];
    let reason = "The two look alike, and each has a job that the other does not do. ".repeat(4);
    let [first, second] = [0, 1].map(|index| candidates[index]["path"].as_str().unwrap());
    let pair = |path| ["--native", "simplify", "--component", path, "--reason", reason.trim()];
    tree.run(
        &[&["rule", "--verdict", "defer", "--trigger", "a release changes it"], &pair(first)[..]].concat(),
    )
    .exits(0);
    tree.run(&[&["dismiss"], &pair(second)[..]].concat()).exits(0);

    let mut store = tree.json(STORE);
    for (list, candidates) in ["rows", "dismissals"].into_iter().zip(candidates.chunks(RULINGS / 2)) {
        let model = store[list][0].clone();
        let copy = |candidate: &Value| {
            let mut ruling = model.clone();
            ruling["component"] = candidate["component"].clone();
            for key in ["name", "class"] {
                ruling["native"][key] = candidate["native"][key].clone();
            }
            ruling
        };
        // The Python tool's lists cannot hold a name that two classes share.
        let mut seen = std::collections::HashSet::new();
        let fits =
            |one: &&Value| seen.insert((one["native"]["name"].to_string(), one["component"].to_string()));
        store[list] = json!(candidates.iter().filter(fits).map(copy).collect::<Vec<_>>());
    }
    tree.write_json(STORE, &store).run(&["generate"]).exits(0);
}
