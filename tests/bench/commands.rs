//! Whole commands: the median wall time of several runs, and peak memory.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::support::{BINARY, Run, Tree};
use crate::{milliseconds, outside, percentile, row};

const ROUNDS: usize = 11;

struct Job<'a>(&'a Tree, &'a Path, &'a [&'a str]);

impl Job<'_> {
    fn command(&self) -> Command {
        let Job(tree, program, args) = *self;
        // Only the installer reaches for the network, so only it pays for a namespace.
        if program.ends_with("skills") {
            outside::offline(tree, program, args)
        } else {
            tree.start(program, args)
        }
    }

    fn megabytes(&self) -> f64 {
        let Job(tree, program, args) = self;
        let timed = [&["--format=%M", program.to_str().unwrap()], *args].concat();
        let run = Run::of(&mut Job(tree, Path::new("/usr/bin/time"), &timed).command());
        run.stderr.lines().last().unwrap().parse::<f64>().unwrap() / 1024.0
    }
}

/// The jobs take turns, so that a busy moment falls on all of them.
fn medians<const N: usize>(jobs: [&Job; N]) -> [f64; N] {
    let mut samples = [const { Vec::new() }; N];
    for _ in 0..ROUNDS {
        for (job, samples) in jobs.iter().zip(&mut samples) {
            let mut command = job.command();
            command.stdout(Stdio::null()).stderr(Stdio::null());
            samples.push(milliseconds(|| assert!(matches!(command.status().unwrap().code(), Some(0 | 1)))));
        }
    }
    samples.map(|samples| percentile(samples, 0.5))
}

fn skillvet<'a>(tree: &'a Tree, args: &'a [&'a str]) -> Job<'a> {
    Job(tree, Path::new(BINARY), args)
}

pub fn against_peers(tree: &Tree) {
    let (agnix, skills) = (outside::path("AGNIX"), outside::path("SKILLS"));
    tree.run(&["check"]).exits(0);
    let (check, lint) = (skillvet(tree, &["check"]), Job(tree, &agnix, &["."]));
    let [ours, theirs] = medians([&check, &lint]);
    let measured = format!("{ours:.0} ms, agnix {theirs:.0} ms: {:.1} times as fast", theirs / ours);
    row("`check` on `wshobson-agents`, with all four other hosts on", &measured);
    let (ours, theirs) = (check.megabytes(), lint.megabytes());
    row("Its memory", &format!("{ours:.0} MB, agnix {theirs:.0} MB"));

    let [ours, theirs] =
        medians([&skillvet(tree, &["distribution"]), &Job(tree, &skills, &["add", ".", "--list"])]);
    let measured =
        format!("{ours:.0} ms, `skills add --list` {theirs:.0} ms: {:.1} times as fast", theirs / ours);
    row("`distribution` on `wshobson-agents`", &measured);
}

pub fn other_hosts() {
    for fleet in ["wshobson-agents", "sickn33-antigravity-awesome-skills"] {
        let tree = outside::fleet(fleet);
        tree.commit();
        let [plain, all] = medians([
            &skillvet(&tree, &["distribution"]),
            &skillvet(&tree, &["distribution", "--host", "all"]),
        ]);
        let measured = format!("{all:.0} ms, without it {plain:.0} ms: {:.2} times", all / plain);
        row(&format!("`distribution --host all` on `{fleet}`"), &measured);
    }
}

pub fn at_scale(small: &Tree, large: &Tree) {
    let check = skillvet(large, &["check"]);
    let synergy = skillvet(small, &["synergy", "--repo", ".", "--scorer", "lexical"]);
    let [few, many, paired] = medians([&skillvet(small, &["check"]), &check, &synergy]);
    let memory = check.megabytes();
    row("`check` on 10,000 components", &format!("{many:.0} ms, {memory:.0} MB"));
    row("The same against 1,000", &format!("{:.1} times {few:.0} ms", many / few));
    row("`synergy` on 1,000 components", &format!("{paired:.0} ms"));
}

pub fn installed(tree: &Tree) {
    let args = ["collisions", "--home", tree.home.to_str().unwrap(), "--scorer", "lexical"];
    let [time] = medians([&skillvet(tree, &args)]);
    row("`collisions` on 5,000 installed skills", &format!("{time:.0} ms"));
}
