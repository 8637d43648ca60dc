//! Runs a generator's seeds on two threads, and reports every difference.

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use fastrand::Rng;
use serde_json::{Value, json};

use super::table::{Mutation, Table};
use crate::support::Tree;

const THREADS: usize = 2;
/// Counts the layouts that are not compared, because the report says that it cannot tell.
pub const NOT_MODELLED: &str = "skillvet names something that it does not model";

pub struct Generator {
    /// The text of its `fields.json`.
    pub table: &'static str,
    pub default_seeds: usize,
    /// A run of this many seeds has to try every value in the table.
    pub full_seeds: usize,
    /// What Claude Code has to be seen doing, chiefly refusing at each step, for a run to mean anything.
    pub counted: &'static [&'static str],
    pub compare: fn(&[&Mutation], &mut Rng, &mut Outcome),
}

/// What one seed showed.
#[derive(Default)]
pub struct Outcome {
    /// What sets the layout apart from the plain one.
    pub layout: Vec<Value>,
    differences: Vec<String>,
    counted: BTreeSet<&'static str>,
}

impl Outcome {
    pub fn differs(&mut self, kind: &str, ours: impl Debug, real: impl Debug) {
        self.differences.push(format!("{kind}\n    ours: {ours:?}\n    real: {real:?}"));
    }

    pub fn compare<T: PartialEq + Debug>(&mut self, kind: &str, ours: T, real: T) {
        if ours != real {
            self.differs(kind, ours, real);
        }
    }

    /// Shows only what one side has and the other lacks.
    pub fn compare_sets(&mut self, kind: &str, ours: &BTreeSet<String>, real: &BTreeSet<String>) {
        self.compare(&format!("{kind}, on one side only"), ours - real, real - ours);
    }

    pub fn count(&mut self, step: &'static str, happened: bool) {
        self.counted.extend(happened.then_some(step));
    }
}

/// With `SKILLVET_KEEP_LAYOUTS` set, leaves the files of a layout that differs, and says where.
pub fn keep_if_asked(tree: Tree, outcome: &mut Outcome) {
    if std::env::var_os("SKILLVET_KEEP_LAYOUTS").is_some() && !outcome.differences.is_empty() {
        outcome.layout.push(json!({ "kept": tree.top }));
        std::mem::forget(tree);
    }
}

fn run_seed(generator: &Generator, table: &Table, seed: usize) -> Outcome {
    let (mut rng, mut outcome) = (Rng::with_seed(seed as u64), Outcome::default());
    let mutations = table.draw(seed, &mut rng);
    if catch_unwind(AssertUnwindSafe(|| (generator.compare)(&mutations, &mut rng, &mut outcome))).is_err() {
        outcome.differences.push("the comparison stopped at the panic above".to_owned());
    }
    let layout = Value::from(outcome.layout.clone());
    for difference in &outcome.differences {
        println!("seed {seed}: {difference}\n    with: {layout}");
    }
    outcome
}

pub fn run(generator: &Generator) {
    let table = Table::parse(generator.table);
    assert!(table.len() <= generator.full_seeds, "a full run misses some of the {} values", table.len());
    let chosen = crate::outside::chosen_seeds();
    let is_default = chosen.is_none();
    let seeds = chosen.unwrap_or_else(|| (0..generator.default_seeds).collect());
    assert!(!seeds.is_empty(), "SKILLVET_LAYOUTS holds no seed");

    let (started, next) = (Instant::now(), AtomicUsize::new(0));
    let work = || {
        let queue = std::iter::from_fn(|| seeds.get(next.fetch_add(1, Ordering::Relaxed)));
        queue.map(|&seed| (seed, run_seed(generator, &table, seed))).collect::<Vec<_>>()
    };
    let outcomes: Vec<(usize, Outcome)> = std::thread::scope(|scope| {
        [(); THREADS].map(|()| scope.spawn(work)).into_iter().flat_map(|one| one.join().unwrap()).collect()
    });

    let differing: BTreeSet<usize> =
        outcomes.iter().filter(|(_, one)| !one.differences.is_empty()).map(|(seed, _)| *seed).collect();
    let (layouts, seconds) = (seeds.len(), started.elapsed().as_secs());
    println!("{layouts} layouts in {seconds} s, from {} values; {} differ", table.len(), differing.len());
    let total = |step: &str| outcomes.iter().filter(|(_, one)| one.counted.contains(step)).count();
    assert!(total(NOT_MODELLED) <= layouts / 3 + 1, "too many layouts were not compared");
    for step in generator.counted.iter().chain([&NOT_MODELLED]) {
        println!("  {step}: {}", total(step));
    }

    // A short range of the caller's choice can miss a step by chance.
    let never: Vec<_> = generator.counted.iter().filter(|step| total(step) == 0).collect();
    if is_default || layouts >= table.len() {
        assert!(never.is_empty(), "the run is vacuous: no layout had {never:?}");
    } else if layouts >= generator.default_seeds {
        assert!(never.len() * 2 < generator.counted.len(), "the run is vacuous: no layout had {never:?}");
    }
    let again: Vec<String> = differing.iter().map(usize::to_string).collect();
    assert!(again.is_empty(), "to see the differences again: SKILLVET_LAYOUTS={}", again.join(","));
}
