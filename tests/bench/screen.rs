//! The screen in a real pseudo-terminal: its first frame, and every key with 5,000 rulings.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::machine::Machine;
use crate::pty::{PATIENCE, Screen};
use crate::stopwatch::{self, DIFF, Press, Stopwatch};
use crate::support::{Run, STORE, Tree};
use crate::transcript::Transcript;
use crate::{bulk, outside, percentile, row, tour};

const RULINGS: usize = 5_000;
const CANDIDATES: usize = 10_000;
const CONVERSATIONS: usize = 200;
const REQUESTS: usize = 10;
/// A sixtieth of a second, in milliseconds.
const FRAME: f64 = 16.0;
const REVIEW: &[&str] = &["review", "--scorer", "lexical"];
const INSTALLED: &[&str] = &["--installed"];

/// Each fleet is a generated one, which these fill with rulings.
pub fn rows(fleet: &Tree) {
    let real = outside::fleet("wshobson-agents");
    real.run(&["init", "--backlog"]).exits(0);
    first_frame(real.commit(), &[], "on `wshobson-agents`");
    install(&real);
    first_frame(&real, INSTALLED, &format!("with that installed, and {CONVERSATIONS} transcripts"));

    fill_store(&real, INSTALLED, &real.home.join(".local/share/skillvet/rulings.json"));
    let mut installed = open(&real, INSTALLED, "installed", 0.03);
    tour::of_what_is_installed(&mut installed);
    drop(installed.screen);

    tour::add_findings(fleet);
    let mut repository = open_ruled(fleet, 0.03);
    idle_cpu(repository.screen.is_idle());
    tour::of_a_repository(&mut repository);
    drop(repository.screen);

    every_key(&[repository.presses, installed.presses].concat());
    bulk::keys();
}

/// The audits of so large a fleet are still running, unseen, while these keys are pressed.
pub fn at_scale(large: &Tree) {
    let mut watch = open_ruled(large, 0.1);
    let time = percentile((0..300).map(|_| watch.press("down").last_result()).collect(), 0.99);
    let work = "`j` to its result, 99th percentile, with 10,000 components and 5,000 rulings";
    row(work, &format!("{time:.1} ms"));

    watch.press("bottom");
    let rule = |_| {
        watch.until("dismiss", "why is it no overlap").picks('1', DIFF);
        watch.until("yes", "undoes it").last_result()
    };
    let time = percentile((0..7).map(rule).collect(), 0.5);
    let work = "Committing one ruling there, from `y` to the next case";
    row(work, &format!("{time:.0} ms"));
}

/// `threshold` is low enough to fill the queue of this fleet.
fn open_ruled(tree: &Tree, threshold: f64) -> Stopwatch {
    fill_store(tree, &[], Path::new(STORE));
    tree.run(&["generate"]).exits(0);
    let mut watch = open(tree, &[], "repository", threshold);
    let waiting = queue_length(watch.screen.press("m").sees("by kind"));
    assert!(waiting >= CANDIDATES, "{waiting} candidates");
    watch.screen.press("m").lacks("by kind").press("g").sees(" 1/");
    watch
}

fn first_frame(tree: &Tree, mode: &[&str], on: &str) {
    let open = |_| {
        let (command, started) = (Screen::command(tree, &[REVIEW, mode].concat()), Instant::now());
        let mut screen = Screen::start(command, 140, 40);
        loop {
            let arrived = screen.next_frame(PATIENCE).expect("the queue did not show");
            if screen.head().contains(" 1/") {
                screen.is_idle();
                return stopwatch::between(started, arrived);
            }
        }
    };
    let time = percentile((0..11).map(open).collect(), 0.5);
    let work = format!("First frame with the queue in it, {on}");
    row(&work, &format!("{time:.0} ms"));
}

/// Installs each plugin of the tree's repository in its home, and writes a history of their use.
fn install(tree: &Tree) {
    let folders = |path: &Path| {
        let entries = std::fs::read_dir(path).into_iter().flatten();
        let mut names =
            Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
        names.sort();
        names
    };
    tree.personal("debug", "Plan dinners.");
    let mut skills = Vec::new();
    for plugin in folders(&tree.path("plugins")) {
        let (source, copy) = (tree.path("plugins").join(&plugin), tree.install(&format!("{plugin}@agents")));
        Run::of(Command::new("cp").arg("-R").arg(source.join(".")).arg(&copy)).exits(0);
        let named = |skill| (format!("{plugin}:{skill}"), copy.join("skills").join(skill));
        skills.extend(folders(&copy.join("skills")).into_iter().map(named));
    }
    let (mut random, code) = (fastrand::Rng::with_seed(3), json!({ "content": include_str!("screen.rs") }));
    for _ in 0..CONVERSATIONS {
        let (described, name_only): (Vec<&str>, _) =
            skills.iter().map(|(name, _)| name.as_str()).partition(|_| random.bool());
        let mut transcript = Transcript::new(&tree.repo).listing(&described, &name_only);
        for _ in 0..REQUESTS {
            let (name, folder) = &skills[random.usize(..skills.len())];
            transcript =
                transcript.request(&format!("Please review this as {name} would")).call(name, Some(folder));
            transcript = transcript.tool("Read", json!({ "file_path": "main.rs" }), code.clone(), json!({}));
        }
        transcript.save(tree);
    }
}

fn open(tree: &Tree, mode: &[&str], name: &'static str, threshold: f64) -> Stopwatch {
    // As a flag, the threshold would also be the gate's, whose every pair joins the queue.
    tree.write(
        tree.home.join(".config/skillvet/config.toml"),
        format!("threshold = {threshold}\ntop_k = 55\n"),
    );
    let mut screen = Screen::open(tree, &[REVIEW, mode].concat());
    screen.sees(" 1/");
    Stopwatch::on(screen, name)
}

fn idle_cpu(screen: &Screen) {
    let before = cpu_ticks(screen);
    std::thread::sleep(Duration::from_secs(2));
    let ticks = cpu_ticks(screen) - before;
    row("CPU in two idle seconds", &format!("{} ms", ticks * 10));
}

fn every_key(presses: &[Press]) {
    stopwatch::assert_every_action_is_among(presses);
    let mut keys: BTreeMap<(&str, &str), Vec<&Press>> = BTreeMap::new();
    presses.iter().for_each(|press| keys.entry((&press.place, press.action)).or_default().push(press));

    let time = percentile(presses.iter().map(|press| press.frame).collect(), 0.99);
    let slowest = presses.iter().max_by(|a, b| a.frame.total_cmp(&b.frame)).unwrap();
    let (count, places) = (presses.len(), keys.len());
    row(
        &format!("Key to next frame with 5,000 rulings, 99th percentile of {count} presses of {places} keys"),
        &format!("{time:.1} ms; slowest {:.1} ms, `{}` in {}", slowest.frame, slowest.action, slowest.place),
    );

    // By action, the place where its result takes longest.
    let mut waits: BTreeMap<&str, f64> = BTreeMap::new();
    let (mut quick, mut slow) = (Vec::new(), 0);
    for ((place, action), own) in keys {
        let [frame, result] = [|it: &&Press| it.frame, |it: &&Press| it.result]
            .map(|time: fn(&&Press) -> f64| percentile(own.iter().map(time).collect(), 0.5));
        eprintln!("{frame:7.1} ms to a frame, {result:7.1} ms to its result: {action} in {place}");
        if result < FRAME {
            quick.extend(own.iter().map(|press| press.result));
        } else {
            slow += 1;
            waits.entry(action).and_modify(|longest| *longest = longest.max(result)).or_insert(result);
        }
    }
    let [usual, time] = [0.5, 0.99].map(|share| percentile(quick.clone(), share));
    row(
        &format!("The {} of them whose result usually comes within 16 ms, to that result", places - slow),
        &format!("median {usual:.1} ms, 99th percentile {time:.1} ms"),
    );
    let mut waits = Vec::from_iter(waits);
    waits.sort_by(|a, b| b.1.total_cmp(&a.1));
    let waits = Vec::from_iter(waits.iter().map(|(action, time)| format!("`{action}` {time:.0}")));
    row(
        &format!("The other {slow}, to their result, where each takes longest"),
        &format!("{} ms", waits.join(", ")),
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
fn fill_store(tree: &Tree, mode: &[&str], path: &Path) {
    let run = |args: &[&str]| tree.run(&[args, mode].concat()).exits(0);
    let found = run(&["detect", "--scorer", "lexical", "--threshold", "0", "--top-k", "90"]).json();
    // The Python tool's lists cannot hold a command, nor a name that two classes share.
    let mut seen = std::collections::HashSet::new();
    let fits = |one: &&Value| {
        one["component"]["kind"] != "command"
            && seen.insert((one["native"]["name"].to_string(), one["component"].to_string()))
    };
    let candidates =
        Vec::from_iter(found["candidates"].as_array().unwrap().iter().filter(fits).take(RULINGS));
    assert_eq!(candidates.len(), RULINGS);
    let reason = "The two look alike, and each has a job that the other does not do. ".repeat(4);
    let [first, second] = [0, 1].map(|index| candidates[index]["path"].as_str().unwrap());
    let pair = |path| ["--native", "simplify", "--component", path, "--reason", reason.trim()];
    run(&[&["rule", "--verdict", "defer", "--trigger", "a release changes it"], &pair(first)[..]].concat());
    run(&[&["dismiss"], &pair(second)[..]].concat());

    let mut store = tree.json(path);
    for (list, candidates) in ["rows", "dismissals"].into_iter().zip(candidates.chunks(RULINGS / 2)) {
        let model = store[list][0].clone();
        let copy = |candidate: &&Value| {
            let mut ruling = model.clone();
            ruling["component"] = candidate["component"].clone();
            for key in ["name", "class"] {
                ruling["native"][key] = candidate["native"][key].clone();
            }
            ruling
        };
        store[list] = candidates.iter().map(copy).collect();
    }
    tree.write_json(path, &store);
}
