//! Descriptions that are copies of one another, give or take a word.
//!
//! This asks about wording, not meaning: skills that compete for a request are the collision audit's.

use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::wording::{at_field, files_of, names_of};
use crate::audit::distribution::{Delivery, rules};
use crate::bake;
use crate::model::Finding;

/// The share of their words that two descriptions have in common, from which they are near-identical.
const NEAR: f64 = 0.85;
/// A pair of words that this many groups use is boilerplate, and finds no more of them.
const COMMON: usize = 16;
/// The groups that one description is compared with, word by word.
const COMPARED: usize = 3;

struct Wording<'a> {
    skill: &'a Delivery,
    words: Vec<u64>,
    /// `words`, sorted and without repeats.
    vocabulary: Vec<u64>,
}

impl<'a> Wording<'a> {
    fn of(skill: &'a Delivery) -> Option<Wording<'a>> {
        let words = words(&bake::strip(&skill.document.as_ref()?.fields.text("description")?));
        let mut vocabulary = words.clone();
        vocabulary.sort_unstable();
        vocabulary.dedup();
        (!words.is_empty()).then_some(Wording { skill, words, vocabulary })
    }

    fn has(&self, word: &u64) -> bool {
        self.vocabulary.binary_search(word).is_ok()
    }

    /// Each pair of neighbouring words, and a lone word as a pair with itself.
    fn pairs(&self) -> impl Iterator<Item = (u64, u64)> {
        let next = self.words.iter().cycle().skip(1);
        self.words.iter().copied().zip(next.copied())
    }

    fn resembles(&self, other: &Wording) -> bool {
        let shared = self.vocabulary.iter().filter(|word| other.has(word)).count();
        let share = 2.0 * shared as f64 / (self.vocabulary.len() + other.vocabulary.len()) as f64;
        let is_apart = |one: &Wording, other| one.names_its_subject(other) || one.points_to(other);
        share >= NEAR && !is_apart(self, other) && !is_apart(other, self)
    }

    /// Whether it alone has the other's name, as in "For hedges, use trim-trees".
    fn points_to(&self, other: &Wording) -> bool {
        let name = words(&other.skill.name);
        let has_name = |one: &Wording| one.words.windows(name.len().max(1)).any(|run| run == name);
        has_name(self) && !has_name(other)
    }

    /// Whether a word that sets it apart is in its name, as in `jira-export` and `asana-export`.
    fn names_its_subject(&self, other: &Wording) -> bool {
        words(&self.skill.name).iter().any(|word| self.has(word) && !other.has(word))
    }
}

fn words(text: &str) -> Vec<u64> {
    let lower = text.to_lowercase();
    let mut words = Vec::new();
    for word in lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
        // Chinese and Japanese put no spaces between words, so each character stands for one.
        if word.contains(|c| ('\u{3040}'..='\u{9fff}').contains(&c)) {
            words.extend(word.chars().map(|c| FxBuildHasher.hash_one(c)));
        } else {
            words.push(FxBuildHasher.hash_one(word));
        }
    }
    words
}

pub fn check(skills: &[&Delivery]) -> Vec<Finding> {
    let mut names = FxHashSet::default();
    let shipped: Vec<&Delivery> =
        skills.iter().copied().filter(|skill| skill.ships() && names.insert(&skill.name)).collect();
    let wordings: Vec<Wording> = shipped.into_par_iter().filter_map(Wording::of).collect();
    cluster(&wordings).iter().filter(|group| group.len() > 1).map(|group| finding(group)).collect()
}

/// Puts each description with the first that it resembles, found through the pairs of words they share.
fn cluster<'a>(wordings: &'a [Wording<'a>]) -> Vec<Vec<&'a Wording<'a>>> {
    let mut groups: Vec<Vec<&Wording>> = Vec::new();
    let mut by_words: FxHashMap<&[u64], usize> = FxHashMap::default();
    let mut by_pair: FxHashMap<(u64, u64), Vec<u32>> = FxHashMap::default();
    by_pair.reserve(wordings.iter().map(|wording| wording.words.len()).sum());
    for wording in wordings {
        let near = || {
            let mut sharing: Vec<u32> =
                wording.pairs().filter_map(|pair| by_pair.get(&pair)).flatten().copied().collect();
            sharing.sort_unstable();
            let mut runs: Vec<&[u32]> = sharing.chunk_by(|a, b| a == b).collect();
            runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
            let mut likeliest = runs.iter().take(COMPARED).map(|run| run[0] as usize);
            likeliest.find(|&index| wording.resembles(groups[index][0]))
        };
        let index = by_words.get(wording.words.as_slice()).copied().or_else(near).unwrap_or(groups.len());
        by_words.insert(&wording.words, index);
        if index == groups.len() {
            groups.push(Vec::new());
            for pair in wording.pairs() {
                let users = by_pair.entry(pair).or_default();
                users.extend((users.len() < COMMON).then_some(index as u32));
            }
        }
        groups[index].push(wording);
    }
    groups
}

fn finding(group: &[&Wording]) -> Finding {
    let skills: Vec<&Delivery> = group.iter().map(|wording| wording.skill).collect();
    let identical = group.iter().all(|wording| wording.words == group[0].words);
    let how = if identical { "identical" } else { "near-identical" };
    let detail = format!(
        "{} have {how} descriptions, so neither the model nor a person installing can choose between them.",
        names_of(&skills)
    );
    let finding = Finding::new(&rules::ALIKE_DESCRIPTIONS, &skills[0].name, files_of(&skills), detail);
    at_field(finding, &skills, "description")
}
