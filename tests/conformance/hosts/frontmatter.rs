//! Seeded frontmatter, some hundreds of files at a time.

use fastrand::Rng;

use super::real::{HOSTS, User};
use super::{assert_no_seed_differs, difference, differences, pick, predicted};
use crate::support::Tree;

const FILES: usize = 400;
/// `N` stands for the file's number, which keeps the names apart.
#[rustfmt::skip]
const NAMES: [&str; 24] = [
    "Has Space N", "\"two  gaps N\"", "\" padded N \"", "ns:sN", "a/sN", "café-N", "_sN", "s.N", "N", "N.5", "1_N", "0xN",
    "1N:30", "1N-01-01", "[sN]", "sN: x", "'sN'", "\"\"", "", "null", "sN # note", "s+N", "UPPER-N",
    "sN-xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
];
#[rustfmt::skip]
const TEXTS: [&str; 30] = [
    "Use when: asked", "Use when: asked\n  and later", "\"Quoted\" then more", "Fixes issue #12", "42", "true", "[a, b]",
    "[a] [b]", "{a: b}", "\"\"", "", ">\n  Folded\n  text", "|\n  Kept\n  lines", ">-\n  a: b", "ends in:", "@someone",
    "`code` first", "*.md files", "'it's'", "'it''s'", "\"one\ntwo\"", "one\n  two", "one\n  two: three", "!tag text",
    "\"\\ud83d\\ude00\"", "\"a\\qb\"", "a --- b", "Is it? Yes & no!", "2024-01-01", "<path: file>",
];
#[rustfmt::skip]
const OTHERS: [&str; 34] = [
    "allowed-tools: Read, Bash(git:*)", "allowed-tools: [Read, Grep]", "allowed-tools:\n  - Read", "allowed-tools:",
    "allowed-tools: [1]", "allowed-tools:\n\t- Read", "user-invocable: false", "user-invocable: \"false\"", "user-invocable: no",
    "disable-model-invocation: true", "disable-model-invocation: yes", "disable-model-invocation:", "metadata:",
    "metadata: text", "metadata: ~", "metadata:\n  short-description: Brief", "metadata:\n  short-description: [a]",
    "metadata:\n  note: a: b", "metadata: {a: 1, a: 2}", "version: 1.0", "version: 1\nversion: 2", "tags: [a,\nb]",
    "tags: [a", "tags: [*.md]", "base: &a x\ncopy: *a", "# a comment", "just some text", "note: a\u{1}b", "note: a\u{2028}b",
    "note: \"a\"#b", "note:\tx", "description: Again.", "name: again-N", "...",
];

fn file(rng: &mut Rng, number: usize) -> Vec<u8> {
    let long = |rng: &mut Rng| pick(rng, &["x", "é", "😀"]).repeat(pick(rng, &[512, 513, 1024, 1025]));
    let name = if rng.u8(..4) == 0 { pick(rng, &NAMES) } else { "sN" };
    let description = match rng.u8(..12) {
        0..3 => pick(rng, &TEXTS).to_owned(),
        3 => format!("{}{}", pick(rng, &["", ">\n  ", "|-\n  "]), long(rng)),
        _ => "Does the work.".to_owned(),
    };
    let mut lines = vec![format!("name: {name}"), format!("description: {description}")];
    lines.retain(|_| rng.u8(..16) > 0);
    for _ in 0..pick(rng, &[0, 0, 1, 1, 2]) {
        lines.push(match rng.u8(..3) {
            0 => format!("{}: {}", pick(rng, &["argument-hint", "when_to_use"]), pick(rng, &TEXTS)),
            _ => pick(rng, &OTHERS).to_owned(),
        });
    }
    rng.shuffle(&mut lines);
    let mut fence = |odd: &[&'static str]| if rng.u8(..12) == 0 { pick(rng, odd) } else { "---" };
    let (open, close) =
        (fence(&["--- ", " ---", "\n---", "---yaml", ""]), fence(&["--- ", "----", " ---", ""]));
    let text =
        format!("{open}\n{}\n{close}\nThe body.\n", lines.join("\n")).replace('N', &format!("{number:03}"));
    match rng.u8(..24) {
        0 | 1 => text.replace('\n', "\r\n").into(),
        2 => format!("\u{feff}{text}").into(),
        3 => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        4 => [text.as_bytes(), b"\xff"].concat(),
        _ => text.into(),
    }
}

fn write_files(tree: &Tree, rng: &mut Rng, folder: &str) {
    for number in 0..FILES {
        tree.write(format!("{folder}/f{number:03}/SKILL.md"), file(rng, number));
    }
    tree.commit();
}

/// In a host's own folder, where no installer has turned any away.
#[test]
fn random_frontmatter_loads_as_predicted() {
    assert_no_seed_differs(4, |tree, rng| {
        write_files(tree, rng, ".agents/skills");
        let ours = tree.run(&["collisions", "--host", "all", "--json"]).json()["hosts"].clone();
        let user = User { tree, folder: tree.repo.clone(), variables: Vec::new() };
        let compare = |host| {
            let real = user.names(host);
            assert!((FILES / 4..FILES * 9 / 10).contains(&real.len()), "{host} loads {}", real.len());
            difference(host, &ours[host], &real)
        };
        HOSTS.into_iter().filter_map(compare).collect()
    });
}

#[test]
fn after_fixing_random_frontmatter_every_host_loads_more_and_loses_nothing() {
    assert_no_seed_differs(1, |tree, rng| {
        write_files(tree, rng, "skills");
        let before = predicted(tree);
        tree.run(&["distribution", "--fix", "--yes"]).exits(0);
        let after = predicted(tree);
        for host in HOSTS {
            let [before, after] = [&before, &after].map(|it| it[host]["loaded"].as_array().unwrap());
            assert!(after.len() > before.len() && before.iter().all(|name| after.contains(name)), "{host}");
        }
        differences(tree)
    });
}
