//! Seeded layouts with valid, mistyped and missing fields, given to both skillvet and real Claude Code.
//!
//! `SKILLVET_LAYOUTS` picks the seeds, as `0..1200` or `7,31`. A seed's first mutation is taken in turn from
//! a table of fields (`table`), so a long enough range tries every value. Editing a table renumbers the seeds.
//! `SKILLVET_KEEP_LAYOUTS=1` keeps the files of those that differ.

mod machines;
mod marketplaces;
mod runner;
mod table;

use fastrand::Rng;

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

#[test]
fn marketplaces() {
    runner::run(&marketplaces::GENERATOR);
}

#[test]
fn machines() {
    runner::run(&machines::GENERATOR);
}
