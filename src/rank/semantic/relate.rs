//! Makes `assets/ranking/related.txt`, from a folder with a pack of skills in each subfolder:
//!
//! `SKILLVET_PACKS=DIR SKILLVET_TEST_MODEL=DIR cargo test --bin skillvet related_words -- --ignored`
//!
//! Two words are related where the model puts them close, and where components that use the one tend to have
//! the other in their description. Either alone gives many more strays than both.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env, fs, iter};

use rayon::prelude::*;
use walkdir::WalkDir;

use super::encoder::Encoder;
use super::passage::{ModelPassage, dot, mean, unit};
use crate::rank::words::{Term, tokens};
use crate::repo::frontmatter;
use crate::sys::text_file;

const HEADING: &str = "# For a word of a request, the words that a description may have instead, the closest first.\n\
    # Made by src/rank/semantic/relate.rs, from a sentence model and word counts. Not to be edited.\n";
/// A word that fewer packs use is somebody's jargon.
const LEAST_PACKS: usize = 3;
const BODY_BYTES: usize = 8000;
/// The weight of occurring together, beside the model's cosine.
const TOGETHER: f32 = 2.0;
const MOST_RELATED: usize = 10;

/// Where one term occurs. Components go by their numbers.
#[derive(Default)]
struct Occurrences {
    spellings: BTreeMap<String, usize>,
    packs: BTreeSet<PathBuf>,
    anywhere: BTreeSet<usize>,
    descriptions: BTreeSet<usize>,
}

impl Occurrences {
    fn word(&self) -> &str {
        self.spellings.iter().max_by_key(|(_, count)| **count).map_or("", |(word, _)| word)
    }
}

/// The words of enough packs in alphabetical order, and how many components were read.
fn read(packs: &Path) -> (Vec<Occurrences>, usize) {
    let (mut terms, mut seen) = (BTreeMap::<Term, Occurrences>::new(), BTreeSet::new());
    let files = WalkDir::new(packs).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "md")) {
        let document = frontmatter::parse(text_file::decode(&fs::read(&file).unwrap()));
        let Some(description) = document.fields.text("description") else { continue };
        if !seen.insert(description.clone()) {
            continue;
        }
        let pack = file.strip_prefix(packs).unwrap().iter().next().unwrap();
        let body = &document.body()[..document.body().floor_char_boundary(BODY_BYTES)];
        let text = format!("{description}\n{body}").to_ascii_lowercase();
        for token in tokens(&text) {
            let (term, word) = (terms.entry(token.term).or_default(), &text[token.bytes.clone()]);
            if word.starts_with(char::is_alphabetic) && word.bytes().all(|byte| byte.is_ascii_alphanumeric())
            {
                *term.spellings.entry(word.to_owned()).or_default() += 1;
            }
            term.packs.insert(pack.into());
            term.anywhere.insert(seen.len());
            term.descriptions.extend((token.bytes.start < description.len()).then_some(seen.len()));
        }
    }
    let known = |term: &Occurrences| term.packs.len() >= LEAST_PACKS && !term.spellings.is_empty();
    let mut words = Vec::from_iter(terms.into_values().filter(known));
    words.sort_by(|a, b| a.word().cmp(b.word()));
    (words, seen.len())
}

/// How much more often than by chance `other` describes the components that use `word`. Once is not counted.
fn together(word: &Occurrences, other: &Occurrences, components: usize) -> f32 {
    let both = word.anywhere.intersection(&other.descriptions).count() as f32;
    let (uses, describes) = (word.anywhere.len() as f32, other.descriptions.len() as f32);
    (both - 1.0 - uses * describes / components as f32).max(0.0) / ((uses + 2.0) * (describes + 2.0)).sqrt()
}

#[test]
#[ignore = "rewrites an asset, from packs of skills and the sentence model"]
fn related_words() {
    let folder = |name| PathBuf::from(env::var_os(name).unwrap_or_else(|| panic!("set {name} to a folder")));
    let (words, components) = read(&folder("SKILLVET_PACKS"));
    let passages = Vec::from_iter(words.iter().map(|word| ModelPassage::verbatim(word.word())));
    let encoder = Encoder::load(&folder("SKILLVET_TEST_MODEL")).unwrap();
    let encodings = encoder.encode(&Vec::from_iter(&passages), &|_| {}).unwrap();
    let describing = Vec::from_iter((0..words.len()).filter(|&at| words[at].descriptions.len() > 1));
    let centre = mean(describing.iter().map(|&at| &encodings[at].whole));
    let centred = |whole| unit(iter::zip(whole, &centre).map(|(x, centre)| x - centre).collect());
    let directions = Vec::from_iter(encodings.iter().map(|encoding| centred(&encoding.whole)));
    let line = |at: usize| {
        let closeness = |other: usize| {
            dot(&directions[at], &directions[other])
                + TOGETHER * together(&words[at], &words[other], components)
        };
        let others = describing.iter().filter(|&&other| other != at);
        let mut others = Vec::from_iter(others.map(|&other| (closeness(other), words[other].word())));
        others.sort_by(|a, b| b.0.total_cmp(&a.0));
        let closest = Vec::from_iter(others.into_iter().take(MOST_RELATED).map(|(_, word)| word));
        format!("{}: {}\n", words[at].word(), closest.join(" "))
    };
    let lines: String = (0..words.len()).into_par_iter().map(line).collect();
    assert!(!lines.is_empty(), "no word is in {LEAST_PACKS} packs");
    let table = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/ranking/related.txt");
    fs::write(table, format!("{HEADING}\n{lines}")).unwrap();
}
