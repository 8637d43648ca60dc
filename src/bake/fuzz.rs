//! Seeded fuzzing of the frontmatter reader and editor.
//!
//! Each test runs a fixed number of cases, then goes on for `SKILLVET_FUZZ_SECONDS`. A failure
//! prints its seed and input; keep that input in `KEPT`.

use std::panic;
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::json;

use super::draft::SkillDraft;
use super::phrase::strip;
use super::reference::References;
use super::task::{Extent, Renewal, RowTask};
use super::wording::Templates;
use super::{baked_text, skill, unbaked};
use crate::model::{Document, Reading, Row};
use crate::sys::{text, text_file};

const CASES: u64 = 150;

/// Files on which an earlier editor went wrong.
const KEPT: &[&str] = &[
    "---\ndescription: a\n---\n\nIntro.\n\n```\nnever closed\n",
    // Not YAML until a phrase is put in front.
    "---\ndescription: `a` \"b\"\n---\n",
    "---\r\ndescription: do c:\\d trim  \r\nnam: e: x\r\n---\r\n",
    "---\ndescription: a\n---\n\n## Boundary\r```\n\nText\n",
    // YAML counts a lone carriage return as a line.
    "---\r\ndescription:\r\n    a\r b\r c\r\n---\r\n\r\nText\r\n",
];

const WORDS: &[&str] =
    &["trim", "Notes.", "é", "日本語", "😀", "a,b", "it's", "x\"y", "c:\\d", "50%", "a#b", "[x]", "e.g."];
/// What a person may type into a routing split.
const AWKWARD: &[&str] =
    &["a: b", "#12", "\"q\"", "'", "\\", "---", "{x}", "*", "`code`", "<b>", "end.", "\n", "\t", ":"];
const SPLINTERS: &[&str] = &[
    "---",
    "\n---\n",
    "\n",
    "\r\n",
    "\r",
    "\t",
    " ",
    "  ",
    ": ",
    ":",
    " #",
    "\"",
    "'",
    "\\",
    "|",
    ">",
    ">-",
    "|2",
    "&a ",
    "*a",
    "!!str ",
    "[",
    "]",
    "{",
    "}",
    "- ",
    "? ",
    "%",
    "...",
    "\u{feff}",
    "\u{85}",
    "\u{a0}",
    "\u{2028}",
    "\0",
    "description: ",
    "argument-hint: ",
    "```",
    "<!--",
    "\n## ",
];
const HINTS: &[&str] = &[
    "",
    "argument-hint:\n",
    "argument-hint: \"\"\n",
    "argument-hint: <file>\n",
    "argument-hint: [file]\n",
    "argument-hint: '[a] [b]' # why\n",
    "argument-hint: [a] [b]\n",
    "argument-hint: >-\n  [a]\n  [b]\n",
];
const BODIES: &[&str] = &[
    "",
    "\n# Title\n\nIntro.\n\n## Steps\n\nWork.\n",
    "## First\nno final line end",
    "\nText.  \n\n\n",
    "\n```md\n## Boundary\n```\n",
    "\nIntro.\n\n```\nnever closed\n",
    "\n## Boundary\n\nNo network.\n\n## Next\n",
];

fn fuzz(make: fn(&mut Rng) -> Vec<u8>, check: fn(&[u8], &mut Rng)) {
    let seconds = std::env::var("SKILLVET_FUZZ_SECONDS").map_or(0, |seconds| seconds.parse().unwrap());
    let until = Instant::now() + Duration::from_secs(seconds);
    let seeds = (0..).take_while(|&seed| seed < CASES || Instant::now() < until);
    let run = |&seed: &u64| {
        let bytes = make(&mut Rng::with_seed(seed));
        let passed = panic::catch_unwind(|| check(&bytes, &mut Rng::with_seed(!seed))).is_ok();
        assert!(passed, "seed {seed}: {:?}", String::from_utf8_lossy(&bytes));
    };
    println!("{} cases", seeds.inspect(run).count());
}

fn pick<'a>(rng: &mut Rng, from: &[&'a str]) -> &'a str {
    from[rng.usize(..from.len())]
}

fn words(rng: &mut Rng, from: &[&str]) -> String {
    (0..rng.usize(1..5)).fold("do".to_owned(), |line, _| line + " " + pick(rng, from))
}

/// A file as people write them, in any scalar style.
fn skill(rng: &mut Rng) -> Vec<u8> {
    let (one, two) = (words(rng, WORDS), words(rng, WORDS));
    let hint = pick(rng, HINTS);
    // Claude Code's second try mends only one-line values.
    let value = match rng.usize(..if hint.contains("t: [a] [b]") { 3 } else { 11 }) {
        0 => format!(" {one}"),
        1 => format!(" {}", json!(one)),
        2 => format!(" '{}'", one.replace('\'', "''")),
        3 => format!("   {one} # why"),
        4 => format!(" {one}\n  {two}"),
        5 => format!("\n    {one}\n\n    {two}"),
        6 => format!(" {}\n  {one}\n  {two}", pick(rng, &[">", ">-", "|", "|-", "|+", ">2", "> # why"])),
        7 => format!(" |\n\n  {one}\n    {two}\n"),
        8 => format!(" \"first\n  {}", &json!(one).to_string()[1..]),
        9 => format!("\n  '{}'  # why", one.replace('\'', "''")),
        _ => format!(" {one}  "),
    };
    let mut fields = [
        "name: x\n",
        &format!("description:{value}\n"),
        hint,
        pick(rng, &["", "# note\n", "metadata:\n  description: inner\n"]),
    ]
    .map(str::to_owned);
    rng.shuffle(&mut fields);
    let file =
        format!("{}---\n{}---\n{}", pick(rng, &["", "", "\u{feff}"]), fields.concat(), pick(rng, BODIES));
    file.replace('\n', pick(rng, &["\n", "\n", "\r\n"])).into_bytes()
}

fn damaged(rng: &mut Rng) -> Vec<u8> {
    let mut bytes = skill(rng);
    for _ in 0..rng.usize(1..6) {
        let at = rng.usize(..=bytes.len());
        let end = (at + rng.usize(..8)).min(bytes.len());
        match rng.usize(..10) {
            0 => drop(bytes.drain(at..end)),
            1 => bytes.insert(at, rng.u8(..)),
            2 => drop(bytes.splice(at..at, bytes[at..end].repeat(rng.usize(..200)))),
            _ => drop(bytes.splice(at..at, pick(rng, SPLINTERS).bytes())),
        }
    }
    bytes
}

fn read(bytes: &[u8]) -> Document {
    crate::repo::frontmatter::parse(text_file::decode(bytes))
}

fn row(name: &str, rng: &mut Rng) -> Row {
    let vocabulary = if rng.bool() { WORDS } else { AWKWARD };
    serde_json::from_value(json!({
        "native": { "name": name, "class": "bundled-skill" },
        "component": { "plugin": "garden", "skill": "x" },
        "verdict": "complementary", "reason": "r", "integration": "wrap", "evidence": [],
        "observation": { "class": "extraction", "detail": "d", "date": "2026-01-01" },
        "recheck": { "trigger": "t", "verified": "2026-01-01" },
        "baked": {}, "budget_caveat": false,
        "routing": { "theirs": words(rng, vocabulary), "ours": words(rng, vocabulary) },
    }))
    .unwrap()
}

/// Takes the rows from `first` on to `extent`. `false` where the editor refused any part.
fn bake(draft: &mut SkillDraft, rows: &mut [Row], first: usize, extent: Extent) -> bool {
    let task = |(index, old): (usize, &Row)| {
        let (new, extent) = match index < first {
            true => (old.clone(), Extent::AsItIs),
            false => {
                (Row { baked: Default::default(), baked_text: Default::default(), ..old.clone() }, extent)
            }
        };
        RowTask { old: old.clone(), new, is_deleted: false, extent, renewal: Renewal::Missing }
    };
    let mut tasks: Vec<RowTask> = rows.iter().enumerate().map(task).collect();
    let templates: Templates = toml::from_str("link = ''").unwrap();
    let mut references = References::new("no-such-folder".as_ref(), &draft.path);
    let skipped =
        skill::follow(draft, &mut references, &mut tasks, &templates).ok().expect("ours can go again");
    rows.iter_mut().zip(tasks).for_each(|(row, task)| *row = task.new);
    draft.finish(rows);
    skipped.iter().all(|skipped| skipped.why.is_note())
}

/// Bakes two rows, checks what every reader then sees, and takes them out in either order.
fn round_trip(bytes: &[u8], rng: &mut Rng) -> Option<()> {
    let original = read(bytes);
    let mut draft = SkillDraft::new("SKILL.md".into(), original.clone(), false, [].into_iter());
    let mut rows = [row("prune", rng), row("tidy", rng)];
    bake(&mut draft, &mut rows[..1], 0, Extent::Everything).then_some(())?;
    bake(&mut draft, &mut rows, 1, Extent::Everything).then_some(())?;

    let baked = read(draft.document.text.as_bytes());
    assert!(text::collapse(&baked.description()).starts_with(&text::collapse(&original.description())));
    assert_eq!(strip(&baked.description()), original.description());
    assert_eq!(unbaked(&baked).body(), unbaked(&original).body());
    assert!(baked.strict.is_ok() || original.strict.is_err());
    assert_eq!(baked.fields.get("argument-hint"), original.fields.get("argument-hint"));
    assert_eq!(baked.fields.get("name"), original.fields.get("name"));
    for content in [baked_text::parse(&baked), baked_text::parse_literal(&baked)] {
        assert!(content.phrases.len() == 1 && rows.iter().all(|row| content.phrase(row).is_some()));
        assert!(content.boundary("prune").is_some() && content.step("tidy").is_some());
    }

    rng.shuffle(&mut rows);
    bake(&mut draft, &mut rows, 1, Extent::Nothing);
    bake(&mut draft, &mut rows, 0, Extent::Nothing);
    assert_eq!(draft.edited, []);
    assert_eq!(draft.document.text, original.text);
    Some(())
}

#[test]
fn the_reader_takes_any_bytes() {
    fuzz(damaged, |bytes, _| {
        let document = read(bytes);
        let lines = document.text.split('\n').count() + document.text.matches('\r').count();
        assert!(document.text.ends_with(document.body()));
        assert!(document.fields.0.iter().all(|field| (2..=lines).contains(&field.line)));
        assert!(document.strict.as_ref().err().is_none_or(|flaw| flaw.line() <= lines + 1));
        assert!(
            document.fields.0.is_empty() || matches!(document.reading, Reading::Parsed | Reading::Recovered)
        );
        assert_eq!(document.description().trim(), document.description());
        assert_eq!(read(bytes), document);
        assert!(baked_text::parse(&document).boundaries.iter().all(|section| section.line <= lines));
    });
}

#[test]
fn every_scalar_style_is_edited_and_restored() {
    fuzz(skill, |bytes, rng| round_trip(bytes, rng).unwrap());
}

#[test]
fn the_editor_refuses_a_damaged_file_or_gets_it_right() {
    for (seed, file) in (0..20).flat_map(|seed| KEPT.iter().map(move |file| (seed, file))) {
        let _refused = round_trip(file.as_bytes(), &mut Rng::with_seed(seed));
    }
    fuzz(damaged, |bytes, rng| _ = round_trip(bytes, rng));
}
