//! Mangles a commands page at random. The same seeds run every time; `SKILLVET_FUZZ_SECONDS=600`
//! goes on to further seeds for that long.

use std::time::{Duration, Instant};

use fastrand::Rng;

use super::*;
use crate::native::Inventory;
use crate::native::docs::crosscheck;

const QUICK_SEEDS: u64 = 300;
const PAGE: &str = include_str!("../../../../tests/native/commands.md");
const SYNTAX: &[&str] = &[
    "|", "\\|", "`", "``", "```\n", "\\", "/", "`/", "{/*", "*/}", "**", "[", "]", "](", ")", "<", ">",
    "<br>", "<Note>", "> ", "- ", "# ", "&#27;", "&amp;", "`/clear`", "`/..`",
];
const CHARACTERS: &[&str] = &[
    "\n",
    "\r",
    "\r\n",
    "\n\n",
    " ",
    "\t",
    "\0",
    "\u{1b}[2J",
    "\u{202e}",
    "\u{feff}",
    "\u{a0}",
    "é",
    "茶",
    "🫖",
];
const OPENINGS: &[&str] = &["## All commands\n", "| Command | Purpose |\n|:-|:-|\n", "Skill.", "Workflow"];
const FATES: &[&str] = &["Alias: ", "Aliases: `/a`, ", "Alias for `/", "Also available as ", "Removed in v"];

fn mangled(rng: &mut Rng) -> String {
    let (mut page, pieces) = (PAGE.to_owned(), [SYNTAX, CHARACTERS, OPENINGS, FATES].concat());
    for _ in 0..rng.usize(1..24) {
        let start = page.floor_char_boundary(rng.usize(..=page.len()));
        let end = page.floor_char_boundary(start + rng.usize(..60));
        let replacement = match rng.u8(..8) {
            0 => String::new(),
            1 => page[start..end].repeat(rng.usize(2..12)),
            2 => rng.char(..).to_string(),
            3 => pieces[rng.usize(..pieces.len())].repeat(rng.usize(2..200)),
            _ => pieces[rng.usize(..pieces.len())].to_owned(),
        };
        page.replace_range(start..if rng.bool() { end } else { start }, &replacement);
    }
    page
}

/// Whether a table survived.
fn holds_for(seed: u64, catalogue: &Inventory) -> bool {
    let Ok(rows) = rows(&mangled(&mut Rng::with_seed(seed))) else { return false };
    for row in &rows {
        let plain = |name: &String| {
            !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_:.-".contains(c))
        };
        assert!(plain(&row.name) && row.aliases.iter().all(plain), "{row:?}");
        assert_eq!(rows.iter().filter(|other| other.name == row.name).count(), 1, "{row:?}");
        assert!(
            row.arguments.iter().chain([&row.purpose]).all(|words| !words.contains(char::is_control)),
            "{row:?}"
        );
    }
    // Folding an inventory costs a hundred times the reading.
    if seed.is_multiple_of(50) {
        let (inventory, check) = crosscheck(catalogue, &rows);
        assert_eq!(inventory.surfaces.len(), catalogue.surfaces.len() + check.added.len());
        assert!(crosscheck(&inventory, &rows).1.added.is_empty());
    }
    true
}

#[test]
fn a_mangled_page_gives_plain_rows_or_an_error() {
    let seconds = std::env::var("SKILLVET_FUZZ_SECONDS").map_or(0, |seconds| seconds.parse().unwrap());
    let (catalogue, end) = (Inventory::catalogue(), Instant::now() + Duration::from_secs(seconds));
    let (mut pages, mut tables) = (0, 0);
    for seed in (0..).take_while(|&seed| seed < QUICK_SEEDS || Instant::now() < end) {
        let outcome = std::panic::catch_unwind(|| holds_for(seed, &catalogue));
        tables += u64::from(
            outcome.unwrap_or_else(|_| panic!("seed {seed}: {:?}", mangled(&mut Rng::with_seed(seed)))),
        );
        pages += 1;
    }
    println!("{pages} pages, {tables} with a table");
    assert!(tables > pages / 4 && tables < pages, "the pages are too mangled, or not enough");
}
